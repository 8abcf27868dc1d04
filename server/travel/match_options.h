// The settings that a URL or a save changes for a match.
#pragma once

#include <string.h>

#include "shared/settings/settings.h"

typedef struct {
    int32_t bots;
    int64_t time_limit_us;
    GameMode mode;
    Path script;
    BotSkill bot_skill;
} MatchOptions;

static inline MatchOptions match_options_of(const Settings *settings) {
    return (MatchOptions){settings->server.bots, settings->server.time_limit_us,
                          settings->server.mode, settings->server.script,
                          settings->server.bot_skill};
}

static inline void match_options_apply(const MatchOptions *options, Settings *settings) {
    settings->server.bots = options->bots;
    settings->server.time_limit_us = options->time_limit_us;
    settings->server.mode = options->mode;
    settings->server.script = options->script;
    settings->server.bot_skill = options->bot_skill;
}

static inline bool match_options_equal(const MatchOptions *a, const MatchOptions *b) {
    return a->bots == b->bots && a->bot_skill == b->bot_skill &&
           a->time_limit_us == b->time_limit_us && a->mode == b->mode &&
           strcmp(a->script.text, b->script.text) == 0;
}

// Undoes the change from `before` to `after`, except in settings that have changed again since.
static inline void match_options_undo(const MatchOptions *before, const MatchOptions *after,
                                      Settings *settings) {
    MatchOptions now = match_options_of(settings);
    if (now.bots == after->bots) now.bots = before->bots;
    if (now.time_limit_us == after->time_limit_us) now.time_limit_us = before->time_limit_us;
    if (now.bot_skill == after->bot_skill) now.bot_skill = before->bot_skill;
    if (now.mode == after->mode) now.mode = before->mode;
    if (strcmp(now.script.text, after->script.text) == 0) now.script = before->script;
    match_options_apply(&now, settings);
}
