#include "client/view/menu/completion.h"

#include <string.h>
#include <strings.h>

#include "games/arena/content/shipped.h"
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

static Completion find(Words words, Program program, const char *word, size_t length) {
    Completion found = {0};
    for (const CommandInfo *info = COMMANDS;
         words <= WORDS_SERVER && info < COMMANDS + COMMAND_COUNT; info++)
        if (info->programs & program)
            offer(&found, word, length, (Candidate){info->name, info->argument, info->help});
    for (const Setting *row = SETTINGS; words == WORDS_SETTING && row < SETTINGS + SETTING_COUNT;
         row++)
        if (row->programs & program && row->live)
            offer(&found, word, length,
                  (Candidate){row->name, row->argument ? row->argument : "BOOL", row->help});
    for (size_t map = 0; words == WORDS_MAP && map < SHIPPED_MAP_COUNT; map++)
        offer(&found, word, length, (Candidate){SHIPPED_MAP_NAMES[map], "", "a map that ships"});
    return found;
}

static Words words_after(const char *name) {
    if (name == COMMANDS[COMMAND_ADMIN].name) return WORDS_SERVER;
    if (name == COMMANDS[COMMAND_SET].name || name == COMMANDS[COMMAND_KEEP].name)
        return WORDS_SETTING;
    static const CommandId travels[] = {COMMAND_OPEN, COMMAND_SERVER_TRAVEL,
                                        COMMAND_SEAMLESS_TRAVEL, COMMAND_PREPARE_MAP_CHANGE};
    for (size_t i = 0; i < COUNT_OF(travels); i++)
        if (name == COMMANDS[travels[i]].name) return WORDS_MAP;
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
