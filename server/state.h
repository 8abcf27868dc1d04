// The server's whole state. Its own files and tests include this; others see only server.h.
#pragma once

#include "protocol/frame_log.h"
#include "server/bans.h"
#include "server/border.h"
#include "server/net/chat.h"
#include "server/net/gate.h"
#include "server/net/peers.h"
#include "server/net/supply.h"
#include "server/save/saves.h"
#include "server/script/scripts.h"
#include "server/seats/seats.h"
#include "server/server.h"
#include "server/travel.h"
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
    Frame frame;
    WorldEvents events; // Of the last step.
    FrameLog *history;

    Seats seats;
    Peers peers;
    Supply supply;
    Travel travel;
    Border border;
    Gate gate;
    Bans bans;
    ChatRoom chat;
    Scripts *scripts;
    Saves *saves;

    Stats *stats;
    uint32_t late_ticks;
    int64_t worst_pass_us;
    int64_t dropped_us, dropped_logged_us; // Time given up and not yet logged; when it last was.
};
