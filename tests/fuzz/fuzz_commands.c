// Lines for the consoles of a running game. The first byte of each says whose, by its lowest bit.
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/game.h"

enum { SERVER_MARK = '0', CLIENT_MARK = '1', LINES_MAX = 24 };

static void sow_command(Seeds *seeds, const CommandInfo *info) {
    static const char *const arguments[] = {"", "ann", "1", "on", "annex?bots=2#hub", "20ms"};
    seed_begin(seeds);
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        fprintf(seeds->file, "%c%s %s\n",
                info->programs & PROGRAM_SERVER ? SERVER_MARK : CLIENT_MARK, info->name,
                arguments[i]);
}

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    static const char *const texts[] = {
        "0trace start; stat tick\n1trace start\n0trace stop \"a b\"\n1trace stop b; dumpcharts c\n",
        "0preparemapchange third\n0wait 20ms\n0flush\n0commitmapchange\n1status; stat net\n",
        "1admin seamlesstravel annex?mode=teams\n0clienttravel 1 tickwarp://near#annex\n",
        "1set client.name \"b;c\"; keep client.volume=3\n0set server.rotation hub,annex\n",
        "0save a\n0saves; load a\n0ban ann\n0bans; unban 127.0.0.1/8\n",
        "1addplayer\n1open relative ?name=bo\n1say hi\n1disconnect; servers\n1reconnect\n",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
    for (const CommandInfo *info = COMMANDS; info < COMMANDS + COMMAND_COUNT; info++)
        sow_command(seeds, info);
}

static void run(void *fixture, Feed feed) {
    (void)fixture;
    Rig *rig = game_start(false, ".");
    assert_true(rig_run_until_playing(rig, rig->clients[0], SECONDS(1)) != NEVER_US);
    for (int line = 0; line < LINES_MAX && feed.size > 0; line++) {
        Node *node = feed_byte(&feed) % 2 == SERVER_MARK % 2 ? &rig->host : &rig->clients[0]->node;
        const Feed text = feed_until(&feed, '\n');
        console_add(&node->console, SOURCE_INPUT, (const char *)text.data, text.size);
        node_type(node, "");
        rig_run(rig, MS(20));
    }
    rig_run(rig, MS(100));
    game_finish(rig);
}

const FuzzTarget FUZZ_COMMANDS = {
    "commands",           COMMAND_LIST_SIZE + 100, 200, .sow = sow, .run = run,
    .writes_files = true, .per_game = true};
