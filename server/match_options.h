// The settings that a URL or a save changes for a match.
#pragma once

#include "shared/base/settings.h"

typedef struct {
    int32_t bots;
    int64_t time_limit_us;
    GameMode mode;
    Path script;
} MatchOptions;

static inline MatchOptions match_options_of(const Settings *settings) {
    return (MatchOptions){settings->server.bots, settings->server.time_limit_us,
                          settings->server.mode, settings->server.script};
}

static inline void match_options_apply(const MatchOptions *options, Settings *settings) {
    settings->server.bots = options->bots;
    settings->server.time_limit_us = options->time_limit_us;
    settings->server.mode = options->mode;
    settings->server.script = options->script;
}
