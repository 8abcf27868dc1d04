// The server's whole state. Only server.c, the two dispatchers (receive.c and commands.c) and tests
// include this. Every other module is handed the parts that it needs.
#pragma once

#include "protocol/tick_log.h"
#include "server/desc.h"
#include "server/net/admission.h"
#include "server/net/chat.h"
#include "server/net/download_server.h"
#include "server/net/handshake.h"
#include "server/net/peers.h"
#include "server/players/bans.h"
#include "server/players/seats.h"
#include "server/players/tickets.h"
#include "server/save/saves.h"
#include "server/script/scripts.h"
#include "server/travel/travel.h"
#include "shared/base/pacing.h"
#include "shared/record/recorder.h"
#include "shared/stats/stats.h"

struct Server {
    ServerDesc desc;
    Log log;              // desc.log points to this copy, which an admin's command redirects.
    const Log *given_log; // The caller's, for server_restart().
    bool interrupted;     // The run is stopping, but the host has not ended the match.
    Pacer pacer;
    Rate rate;
    int64_t now_us;  // When this pass began.
    int64_t read_us; // When the last pass finished reading packets.
    // Until this time a pass runs every millisecond, so that joins and downloads wait for no tick.
    int64_t hurry_until_us;
    bool console_held; // This pass ran no commands, so some may be waiting.

    World *world;
    uint64_t checked_hash; // Of the world at the last tick for which tick_is_checked().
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
    int64_t dropped_us;        // Time that was dropped after a stall, and has yet to be logged.
    int64_t dropped_logged_us; // When dropped time was last logged.
};
