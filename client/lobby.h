// What the menus know of the connection and of recent servers.
#pragma once

#include "protocol/info.h"

enum { RECENTS_MAX = 5, SERVER_ADDRESS_SIZE = 264 };

typedef enum { RECENT_SILENT, RECENT_ASKING, RECENT_ANSWERED } RecentState;

typedef struct {
    char address[SERVER_ADDRESS_SIZE]; // host:port, and never an option.
    RecentState state;
    Info info;
    uint32_t ping_ms;
} RecentServer;

typedef struct {
    uint8_t count;
    RecentServer items[RECENTS_MAX]; // The latest first.
} RecentList;

typedef struct {
    bool travelling;     // Esc then cancels that.
    bool wants_password; // Which is why the last attempt failed.
    bool gave_password;
    bool alone;           // In a game that nobody else can join, which a menu therefore pauses.
    uint16_t hosted_port; // 0 unless others can join this machine's game.
    char server[SERVER_ADDRESS_SIZE];
    RecentList recents;
} Lobby;
