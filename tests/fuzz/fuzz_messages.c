// A byte that picks a story, and the lies that one end tells in the course of it. The target
// "server" is a server that is lied to, and "client" a client.
#include "tests/fuzz/game.h"
#include "tests/fuzz/liar.h"

#define JOINING_US MS(150)
#define STORY_US MS(600)

// Between them they use every message. What each end types, once the client has had time to join:
static const struct {
    const char *server, *client;
    int64_t cut_us; // Of the client's link.
    bool far, stored;
} STORIES[] = {
    {"say hello", .client = "say hi; admin status; spectate; wait 100ms; join"},
    {"servertravel third", .client = ""},
    {"seamlesstravel annex; flush", .client = ""},
    {"preparemapchange annex; wait 150ms; commitmapchange", .client = "addplayer"},
    {"clienttravel ann tickwarp://far#annex", "", .far = true},
    {"say one; wait 50ms; say two", "", .cut_us = MS(200)},
    {"pause on; wait 400ms; kick ann", .client = "reconnect; wait 100ms; stall 200ms"},
    {"", "disconnect; servers; wait 100ms; open tickwarp://near", .stored = true},
    {"", .client = "set client.catch_up skip; stall 400ms"},
};

static void tell(size_t story) {
    Rig *rig = game_start(STORIES[story].far, STORIES[story].stored ? "." : "");
    Node *client = &rig->clients[0]->node;
    rig_run(rig, JOINING_US);
    node_type(&rig->host, STORIES[story].server);
    node_type(client, STORIES[story].client);
    node_cut(client, STORIES[story].cut_us);
    rig_run(rig, STORY_US);
    game_finish(rig);
    liar_end();
}

static void sow(End liar, Seeds *seeds) {
    for (size_t story = 0; story < COUNT_OF(STORIES); story++) {
        liar_begin_sowing(liar, seeds, (uint8_t)story);
        tell(story);
    }
}

static void run(End liar, Feed feed) {
    const size_t story = feed_byte(&feed) % COUNT_OF(STORIES);
    liar_begin(liar, feed);
    tell(story);
}

static void sow_for_server(void *fixture, Seeds *seeds) { (void)fixture, sow(END_CLIENT, seeds); }
static void sow_for_client(void *fixture, Seeds *seeds) { (void)fixture, sow(END_SERVER, seeds); }
static void run_server(void *fixture, Feed feed) { (void)fixture, run(END_CLIENT, feed); }
static void run_client(void *fixture, Feed feed) { (void)fixture, run(END_SERVER, feed); }

const FuzzTarget FUZZ_SERVER = {
    "server",        2048, 200, .sow = sow_for_server, .run = run_server, .writes_files = true,
    .per_game = true};
const FuzzTarget FUZZ_CLIENT = {
    "client",        2048, 200, .sow = sow_for_client, .run = run_client, .writes_files = true,
    .per_game = true};
