// What the menus know of the connection, and of recent servers and those on the LAN.
#pragma once

#include "protocol/discovery.h"
#include "protocol/identity.h"
#include "protocol/info.h"

enum { RECENTS_MAX = 5, LAN_SERVERS_MAX = 32, SERVER_ADDRESS_SIZE = 264 };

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
    AddressText address; // With its port.
    Advert advert;
    uint32_t ping_ms;
} LanServer;

typedef struct {
    uint8_t count;
    LanServer items[LAN_SERVERS_MAX]; // In the order in which they were found.
} LanList;

typedef enum {
    FAILURE_TO_CONNECT,
    FAILURE_LOST,
    FAILURE_SHUTDOWN,
    FAILURE_KICKED,
    FAILURE_BANNED,
    FAILURE_COUNT
} Failure;

// The last server that was refused because its key had changed.
typedef struct {
    uint32_t serial; // Counts such refusals.
    char server[SERVER_ADDRESS_SIZE];
    KeyText key;
} KeyChange;

typedef struct {
    Failure failure; // The latest failure.
    KeyChange key_change;
    bool travelling;     // A client travel is under way, which Esc cancels.
    bool wants_password; // The last attempt was refused for its password.
    bool gave_password;
    bool in_browser;
    bool alone;     // In a game that nobody else can join, which a menu therefore pauses.
    bool has_teams; // In a match of teams, where the player may choose one.
    bool recording, replaying;
    uint16_t hosted_port; // 0 unless others can join this machine's game.
    char server[SERVER_ADDRESS_SIZE];
    AddressList hosted_addresses; // Where others can join this machine's game.
    KeyText hosted_key;
    AddressText web_link; // Empty unless browsers can join this machine's game.
    RecentList recents;
    LanList lan;
} Lobby;
