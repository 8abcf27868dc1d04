// The server's whole state. Only server.c, the two dispatchers (net/receive.c and admin/commands.c)
// and tests include this. Every other module is handed the parts that it needs.
#pragma once

#include "protocol/tick_log.h"
#include "server/admin/bans.h"
#include "server/desc.h"
#include "server/net/admission.h"
#include "server/net/chat.h"
#include "server/net/download_server.h"
#include "server/net/handshake.h"
#include "server/net/peers.h"
#include "server/players/seats.h"
#include "server/save/saves.h"
#include "server/script/scripts.h"
#include "server/travel/tickets.h"
#include "server/travel/travel.h"
#include "shared/base/pacing.h"
#include "shared/record/recorder.h"
#include "shared/stats/stats.h"

struct Server {
    ServerDesc desc;
    Log log; // desc.log points to this copy, which an admin's command redirects.
    const Log *given_log;
    bool interrupted; // The run is stopping, but the host has not ended the match.
    Pacer pacer;
    Rate rate;
    int64_t now_us;  // When this pass began.
    int64_t read_us; // When the last pass finished reading packets.
    // Until then passes follow quickly, so that a join or a download does not wait for each tick.
    int64_t hurry_until_us;
    bool console_held; // This pass ran no commands, so some may be waiting.
    bool saving;       // Pongs tell clients to show that the match is being saved.

    World *world;
    uint64_t checked_hash; // Of the last tick that is checked.
    TickInput tick_input;
    Events events; // Of the last step.
    TickLog *history;

    Seats seats;
    Peers peers;
    DownloadServer downloads;
    Travel travel;
    Tickets tickets;
    Handshake handshake;
    Admission admission;
    Bans bans;
    ChatRoom chat;
    Scripts *scripts;
    Saves *saves;
    RecorderSlot recorder;

    Stats *stats;
    uint32_t late_ticks;
    int64_t worst_pass_us;
    int64_t dropped_us, dropped_logged_us; // Dropped time not yet logged; when it last was.
};
