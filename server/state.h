// The server's whole state. Its own files and tests include this; others see only server.h.
#pragma once

#include "protocol/tick_log.h"
#include "server/admin/bans.h"
#include "server/net/admission.h"
#include "server/net/chat.h"
#include "server/net/download_server.h"
#include "server/net/peers.h"
#include "server/players/seats.h"
#include "server/save/saves.h"
#include "server/script/scripts.h"
#include "server/server.h"
#include "server/travel/travel.h"
#include "server/travel/travel_tickets.h"
#include "shared/base/pacing.h"
#include "shared/stats/stats.h"

struct Server {
    ServerDesc desc;
    Log log; // What desc.log points to: a copy of its own, which an admin's command redirects.
    const Log *given_log;
    StartUrl start_url;
    bool interrupted; // The run is stopping, but the host has not ended the match.
    Pacer pacer;
    Rate rate;
    int64_t now_us;    // When this pass began.
    bool console_held; // In this pass, so commands may be waiting.

    World *world;
    uint64_t checked_hash; // Of the last tick that is checked.
    TickInput tick_input;
    Events events; // Of the last step.
    TickLog *history;

    Seats seats;
    Peers peers;
    DownloadServer downloads;
    Travel travel;
    TravelTickets tickets;
    Admission admission;
    Bans bans;
    ChatRoom chat;
    Scripts *scripts;
    Saves *saves;

    Stats *stats;
    uint32_t late_ticks;
    int64_t worst_pass_us;
    int64_t dropped_us, dropped_logged_us; // Time given up and not yet logged; when it last was.
};
