// Every message on the wire. docs/protocol.md gives the sequence.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/chat_line.h"
#include "protocol/info.h"
#include "protocol/input_codec.h"
#include "protocol/ticket.h"
#include "shared/base/wire.h"
#include "shared/level/level.h"
#include "shared/sim/tick_input.h"

enum {
    PROTOCOL_VERSION = 3,
    PART_SIZE = 1088,                     // Of a tick input's parts, and of bulk chunks.
    TICK_INPUT_SIZE_MAX = 32 * PART_SIZE, // Holds the largest inputs of PLAYERS_MAX players.
    REPEATS_MAX = 15,
    USES_PER_LOGIN = 64,
    REQUEST_RANGES_MAX = 32,
    REQUEST_CHUNKS_MAX = 64, // In one range.
    INPUT_TICK_SPAN = 1 << 14,
    EARLY_MAX_TICKS = 63,
    DRAW_MAX_TICKS = TICKS_PER_SECOND, // The slowest drawing that leaves play unchanged.
    PONG_RTTS_MAX = 12,
    RTT_MAX_MS = 999,
};

typedef enum {
    // In clear. Hello's first two fields and Refuse's text never change their layout, so a client
    // of any version can show why a server of any other has refused it.
    MESSAGE_HELLO,
    MESSAGE_REFUSE, // Encrypted, once there are keys.
    MESSAGE_CHALLENGE,
    // Encrypted.
    MESSAGE_LOGIN,
    MESSAGE_WELCOME,
    MESSAGE_USE,
    MESSAGE_JOIN,
    MESSAGE_PING,
    MESSAGE_PONG,
    MESSAGE_INPUTS,
    MESSAGE_TICKS,
    MESSAGE_CHUNK_REQUEST,
    MESSAGE_CHUNK,
    MESSAGE_NOT_FOUND,
    MESSAGE_QUIT,
    MESSAGE_REDIRECT,
    MESSAGE_TICKET_ASK,
    MESSAGE_TICKET_GRANT,
    MESSAGE_ADMIN,
    MESSAGE_ADMIN_REPLY,
    MESSAGE_SAY,
    MESSAGE_SAY_REPLY,
    MESSAGE_CHAT,
    MESSAGE_CHAT_ASK,
    // In clear, in place of a handshake.
    MESSAGE_QUERY,
    MESSAGE_INFO,
    MESSAGE_KIND_COUNT
} MessageKind;

static inline bool message_is_clear(MessageKind kind) {
    return kind <= MESSAGE_CHALLENGE || kind == MESSAGE_QUERY || kind == MESSAGE_INFO;
}

// The client's first message. `rules` is the engine's fingerprint.
typedef struct {
    uint16_t version;
    uint64_t rules;
    PublicKey exchange_key;
} Hello;

// Why the server ends a connection.
typedef enum {
    REFUSE_NONE, // Never sent. It stands for a failure that was not a Refuse.
    // The client has another protocol version, or sent a packet that the server could not read.
    // This Refuse is sent as its text alone, which is the form that every version can read.
    REFUSE_INCOMPATIBLE,
    REFUSE_OTHER_RULES,
    REFUSE_BAD_MESSAGE, // An invalid key or proof, or a message that only a server may send.
    REFUSE_CROWDED,     // Too many are joining from this address. The client tries again.
    REFUSE_WRONG_PASSWORD,
    REFUSE_LOCKED_OUT, // The address has given too many wrong passwords.
    REFUSE_FULL,       // There is no seat, or no spectator's place.
    REFUSE_ADDRESS_LIMIT,
    REFUSE_BAD_TICKET,
    REFUSE_KICKED,
    REFUSE_BANNED,
    REFUSE_REPLACED, // The same player has joined from another program.
    REFUSE_SHUTDOWN,
    REFUSE_RESTART, // The server has stopped and may come back. The client waits for it.
    REFUSE_REASON_COUNT
} RefuseReason;

enum { REFUSE_TEXT_SIZE = 200 };

typedef struct {
    RefuseReason reason;         // Programs act on this.
    char text[REFUSE_TEXT_SIZE]; // People read this.
} Refuse;

#define CROWDED_TEXT "too many are joining from this address at once"

typedef struct {
    uint32_t stamp;
    uint8_t page;
} Query;

// The answer to Hello. It completes the key exchange, and proves the server's identity.
typedef struct {
    PublicKey exchange_key, identity;
    Signature proof;
} Challenge;

// The first encrypted message. It proves the player's identity and the password.
typedef struct {
    PublicKey identity;
    Signature proof;
    uint64_t instance;  // Random for each client process: tells a reconnect from a second copy.
    uint16_t first_use; // The first package whose Use has not arrived.
    char name[NAME_SIZE];
    SecretProof password;
    bool returning;  // The client is reconnecting by itself.
    bool spectating; // It needs no seat, so a full server may let it in.
} Login;

// The answer to Login. It names the game and the map.
typedef struct {
    uint64_t run_id; // Random for each start of the server. Ticks of two runs are unrelated.
    uint32_t tick;
    uint16_t players_max, package_count;
    char map[LEVEL_NAME_SIZE], game[GAME_NAME_SIZE];
    uint32_t epoch;
    uint64_t game_rules; // The game's fingerprint. The engine's is in Hello.
} Welcome;

// One follows Welcome for each of the map's packages, which the client must have to join.
typedef struct {
    uint16_t index;
    uint32_t size;
    Hash hash;
    char name[PACKAGE_NAME_SIZE];
    uint32_t epoch;
} Use;

// How far a client has got with what the server asked of it.
typedef struct {
    uint32_t ready_epoch; // The newest map that it has loaded.
    uint8_t flush_serial, redirect_serial;
    uint16_t stepped_tick; // Its low 16 bits. The server computes the lag from it.
    uint32_t desync_tick;  // For a while after a desync, its first bad tick. Otherwise 0.
} Readiness;

// A stamp is the low bits of the asker's clock in microseconds, which the answer echoes.
typedef struct {
    uint32_t stamp;
    uint8_t repeats; // How many repeats of each tick input the client wants.
    Readiness readiness;
    bool spectating;  // The player wishes to watch, and to hold no seat.
    bool timed_stall; // The player has asked for a stall to watch, so a local game must not pause.
    uint16_t rtt_ms;  // As the asker measures it, for the scoreboard.
    Team team;        // The team that the player wants, or TEAM_NONE.
} Ping;

// The client has loaded the map, and wants tick inputs and a seat or a spectator's place.
typedef struct {
    Ping ping;
    char portal[PORTAL_NAME_SIZE];
    bool has_ticket;
    Ticket ticket;
} Join;

// Which map is being played, and which comes next.
typedef struct {
    uint32_t epoch, next_epoch; // The next is 0 if there is none.
    SwapKind how;               // The kind of swap that brought the present map.
    uint32_t travel_tick;       // The end of a server travel's countdown; 0 if there is none.
    uint8_t flush_serial;       // Changes when the server wants all loading finished.
} MapNews;

// The round-trip times of a few seats. Each Pong lists the next few, so its size is bounded.
typedef struct {
    uint16_t first_seat;
    uint8_t count;
    uint16_t rtts_ms[PONG_RTTS_MAX]; // 0 if unknown.
} SeatRtts;

// Why a client lacks the seat or the spectator's place that its Ping asked for.
typedef enum {
    WAIT_NONE,
    WAIT_SERVER_FULL,
    WAIT_SEAT_TAKEN,    // The player lost their seat while they were away.
    WAIT_ADDRESS_SHARE, // Their address had over its share of a full server, and gave a seat up.
    WAIT_ADDRESS_LIMIT, // Their address has server.max_per_address seats.
    WAIT_NO_PLACE,      // They want to watch, and keep their seat until a place is free.
    WAIT_PLACE_TAKEN,   // They want to watch, and have neither a place nor a seat.
    WAIT_REASON_COUNT
} WaitReason;

// The answer to Join and to each Ping. Each carries all that a client must know, so a lost one does
// no harm.
typedef struct {
    uint32_t stamp, tick, late_inputs;
    uint16_t seat, serial;
    bool resumed;    // The player had a seat or a score here before this connection.
    uint8_t repeats; // How many repeats of each input the server wants.
    MapNews maps;
    uint32_t chat_serial; // Of the newest line.
    SeatRtts rtts;
    bool saving;
    WaitReason wait;
} Pong;

// A client's newest input, and repeats of the ones before it.
typedef struct {
    uint16_t tick; // Of samples[0], modulo INPUT_TICK_SPAN. Each next one is a tick older.
    uint8_t count;
    InputSample samples[1 + REPEATS_MAX];
    // How long the client expects its next draw to keep it from sending; 0 if it draws quickly.
    // The server does not count that time as silence.
    uint8_t draw_ticks;
} Inputs;

typedef struct {
    uint32_t tick;
    uint16_t input_size;
    uint8_t index;
    const uint8_t *bytes;
} TickPart;

// The server's newest tick input, and repeats of the ones before it.
typedef struct {
    uint32_t tick;
    bool has_early;
    // How many ticks early the client's recent inputs arrived, at worst. It sets its clock by this.
    int32_t early_ticks;
    uint8_t count;
    TickPart parts[1 + REPEATS_MAX];
} Ticks;

typedef enum {
    BULK_PACKAGE,
    BULK_SNAPSHOT,
    BULK_TICKS,
    BULK_MANIFEST,
    BULK_ADMIN_OUTPUT, // What this connection's last admin command printed.
    BULK_KIND_COUNT
} BulkKind;

typedef struct {
    BulkKind kind;
    Hash package;
    uint32_t first_tick, last_tick; // For BULK_TICKS. The server stops at its newest tick.
    uint32_t epoch;                 // The map that a snapshot or a manifest must belong to.
} BulkObject;

typedef struct {
    uint32_t first;
    uint8_t count;
} ChunkRange;

typedef struct {
    uint16_t transfer; // Numbers a connection's transfers, in rising order.
    uint32_t stamp;
    BulkObject object;
    uint8_t range_count;
    ChunkRange ranges[REQUEST_RANGES_MAX];
} ChunkRequest;

typedef struct {
    uint16_t transfer;
    uint32_t stamp, object_size, index;
    const uint8_t *bytes;
} Chunk;

typedef struct {
    uint16_t transfer;
} NotFound;

// Tells a client to travel to another server. It follows each Pong until a Ping has its serial.
typedef struct {
    uint8_t serial;
    char url[PORTAL_URL_SIZE];
} Redirect;

typedef struct {
    PublicKey destination;
    uint64_t run_id;
    char game[GAME_NAME_SIZE]; // The destination's.
} TicketAsk;

typedef struct {
    bool granted;
    Ticket ticket; // Its run_id is set even if it was not granted.
} TicketGrant;

// A console command. The client repeats it until an AdminReply has its serial.
typedef struct {
    uint16_t serial;
    SecretProof secret;
    char command[512];
} Admin;

typedef struct {
    uint16_t serial;
    char problem[sizeof(Error)]; // Empty if there was none.
    bool has_output;
} AdminReply;

// A line of chat. The client repeats it until a SayReply has its serial.
typedef struct {
    uint32_t serial;
    char text[CHAT_TEXT_SIZE];
} Say;

typedef struct {
    ChatLine line;
    bool oldest; // The server has no older line, so the client need not wait for one.
} ChatNews;

typedef struct {
    MessageKind kind;
    const Field *input_schema; // Of the game. Inputs is neither written nor read without it.
    union {
        Hello hello;
        Refuse refuse;
        Query query;
        Info info;
        Challenge challenge;
        Login login;
        Welcome welcome;
        Use use;
        Join join;
        Ping ping;
        Pong pong;
        Inputs inputs;
        Ticks ticks;
        ChunkRequest request;
        Chunk chunk;
        NotFound not_found;
        Redirect redirect;
        TicketAsk ticket_ask;
        TicketGrant ticket_grant;
        Admin admin;
        AdminReply admin_reply;
        Say say;
        uint32_t say_serial; // Of a SayReply.
        ChatNews chat;
        uint32_t heard_serial; // Of a ChatAsk, which is for the lines after it.
    };
} Message;

// Writes or reads a message. Parts and chunks that were read point into the wire's bytes.
bool message_wire(Wire *wire, Message *message);
void wire_use(Wire *wire, Use *use);
const char *message_name(MessageKind kind);

// Tick inputs and bulk objects are split into parts alike. An empty one still has one part.
static inline uint32_t part_count(size_t size) {
    return size == 0 ? 1 : (uint32_t)((size + PART_SIZE - 1) / PART_SIZE);
}

static inline size_t part_size(size_t size, uint32_t index) {
    return MIN(size - (size_t)index * PART_SIZE, PART_SIZE);
}

static inline int64_t stamp_age_us(uint32_t stamp, int64_t now_us) {
    return (uint32_t)((uint32_t)now_us - stamp);
}
