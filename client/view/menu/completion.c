#include "client/view/menu/completion.h"

#include <string.h>
#include <strings.h>

#include "client/view/game_view.h"
#include "shared/base/text.h"
#include "shared/settings/console.h"

typedef enum { WORDS_CLIENT, WORDS_SERVER, WORDS_SETTING, WORDS_MAP, WORDS_NONE } Words;

static void offer(Completion *completion, const char *word, size_t length, Candidate candidate) {
    if (strncasecmp(candidate.name, word, length) != 0 || completion->count == CANDIDATES_MAX)
        return;
    size_t shared = completion->count == 0 ? strlen(candidate.name) : completion->shared_length;
    while (completion->count > 0 && strncmp(candidate.name, completion->items[0].name, shared) != 0)
        shared--;
    completion->shared_length = shared;
    completion->items[completion->count++] = candidate;
}

static Candidate candidate_of(const char *name, const char *argument, const char *help) {
    Candidate candidate = {.argument = argument, .help = help};
    text_copy(candidate.name, sizeof candidate.name, name);
    return candidate;
}

static void offer_maps(Completion *completion, const char *word, size_t length, const char *list) {
    Path copy = path_format("%s", list ? list : "");
    for (char *rest = copy.text, *map; (map = text_next_item(&rest));)
        offer(completion, word, length, candidate_of(map, "", "a map that ships"));
}

static Completion find(Words words, Program program, const char *word, size_t length) {
    Completion found = {0};
    for (const CommandInfo *info = COMMANDS;
         words <= WORDS_SERVER && info < COMMANDS + COMMAND_COUNT; info++)
        if (info->programs & program)
            offer(&found, word, length, candidate_of(info->name, info->argument, info->help));
    for (const Setting *row = SETTINGS; words == WORDS_SETTING && row < SETTINGS + SETTING_COUNT;
         row++)
        if (row->programs & program && row->live)
            offer(&found, word, length,
                  candidate_of(row->name, row->argument ? row->argument : "BOOL", row->help));
    for (const GameView *const *view = GAME_VIEWS; words == WORDS_MAP && *view; view++) {
        offer_maps(&found, word, length, (*view)->game->maps);
        offer_maps(&found, word, length, (*view)->coop_maps);
    }
    return found;
}

static Words words_after(const char *name) {
    if (strcmp(name, COMMANDS[COMMAND_ADMIN].name) == 0) return WORDS_SERVER;
    if (strcmp(name, COMMANDS[COMMAND_SET].name) == 0 ||
        strcmp(name, COMMANDS[COMMAND_KEEP].name) == 0)
        return WORDS_SETTING;
    static const CommandId travels[] = {COMMAND_OPEN, COMMAND_SERVER_TRAVEL,
                                        COMMAND_SEAMLESS_TRAVEL, COMMAND_PREPARE_MAP_CHANGE};
    for (size_t i = 0; i < COUNT_OF(travels); i++)
        if (strcmp(name, COMMANDS[travels[i]].name) == 0) return WORDS_MAP;
    return WORDS_NONE;
}

Completion complete_command(const char *line) {
    const char *last_end = strrchr(line, ';'), *word = last_end ? last_end + 1 : line;
    Completion usage = {0};
    Program program = PROGRAM_CLIENT;
    for (Words words = WORDS_CLIENT; words != WORDS_NONE;) {
        word += strspn(word, " ");
        const size_t length = strcspn(word, " =");
        Completion found = find(words, program, word, length);
        found.word_start = (size_t)(word - line);
        if (word[length] == '\0') return found.count > 0 ? found : usage;

        const Candidate *whole = found.items;
        while (whole < found.items + found.count && whole->name[length] != '\0')
            whole++;
        if (whole == found.items + found.count) break;
        usage = (Completion){.count = 1, .items = {*whole}};
        words = words_after(whole->name);
        if (words == WORDS_SERVER) program = PROGRAM_SERVER;
        word += length + 1;
    }
    return usage;
}
