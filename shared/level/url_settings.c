#include "shared/level/url_settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "shared/sim/game.h"

typedef struct {
    const char *key;
    const char *setting;   // NULL for an option that changes no setting.
    const char *bare_unit; // The unit of a number that is written without one.
    unsigned uses;         // UrlUse bits.
} KnownOption;

static const KnownOption OPTIONS[] = {
    {"game", "run.game", "", URL_USE_SERVER | URL_USE_LOCAL | URL_USE_JOIN},
    {"bots", "server.bots", "", URL_USE_SERVER | URL_USE_LOCAL},
    {"skill", "server.bot_skill", "", URL_USE_SERVER | URL_USE_LOCAL},
    {"timelimit", "server.time_limit", "m", URL_USE_SERVER | URL_USE_LOCAL},
    {"mode", "server.mode", "", URL_USE_SERVER | URL_USE_LOCAL},
    {"script", "server.script", "", URL_USE_SERVER | URL_USE_LOCAL},
    {"name", "client.name", "", URL_USE_LOCAL | URL_USE_JOIN},
    {"password", NULL, "", URL_USE_SERVER | URL_USE_LOCAL | URL_USE_JOIN},
    {"listen", NULL, "", URL_USE_LOCAL},
};

static const KnownOption *find_option(const char *key) {
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (strcmp(key, OPTIONS[i].key) == 0) return &OPTIONS[i];
    return NULL;
}

static bool apply_option(Settings *settings, const UrlOption *option, Error *error) {
    const KnownOption *known = find_option(option->key);
    if (!known) {
        error_format(error, "it is not one of:");
        for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
            error_format(error, "%s%s %s", error->text, i > 0 ? "," : "", OPTIONS[i].key);
        return false;
    }
    const bool empty = option->value[0] == '\0';
    if (strcmp(option->key, "password") == 0) return !empty || FAIL(error, "it is empty");
    if (strcmp(option->key, "listen") == 0) return empty || FAIL(error, "it takes no value");
    const bool bare = option->value[strspn(option->value, "0123456789.")] == '\0';
    char value[sizeof option->value + 1];
    snprintf(value, sizeof value, "%s%s", option->value, bare ? known->bare_unit : "");
    return settings_apply(settings, settings_find(known->setting, error), value, error);
}

bool url_apply_options(const Url *url, Settings *settings, Error *error) {
    for (const UrlOption *option = url->options; option < url->options + url->option_count;
         option++)
        if (!apply_option(settings, option, error))
            return FAIL(error, "?%s in the URL: %s", option->key, error->text);
    return true;
}

static bool refuse(const char *mark, const char *part, UrlUse use, Error *error) {
    return FAIL(error, "%s%s in the URL: it has no effect %s", mark, part,
                use == URL_USE_SERVER ? "on a server, and is for the client"
                : use == URL_USE_CALL ? "with --query or --admin"
                                      : "when joining a server, whose host chooses the match");
}

bool url_check_use(const Url *url, UrlUse use, Error *error) {
    Settings unused = {0};
    if (!url_apply_options(url, &unused, error)) return false;
    for (const UrlOption *option = url->options; option < url->options + url->option_count;
         option++) {
        const KnownOption *known = find_option(option->key);
        if (known && !(known->uses & use)) return refuse("?", option->key, use, error);
    }
    if (use & (URL_USE_JOIN | URL_USE_CALL) && url->map.text[0] != '\0')
        return refuse("/", url->map.text, use, error);
    return use != URL_USE_CALL || url->portal[0] == '\0' || refuse("#", url->portal, use, error);
}

bool url_check_match(const Url *url, const Settings *settings, Error *error) {
    Settings asked = {.run.game = settings->run.game};
    if (!url_apply_options(url, &asked, error)) return false;
    if (asked.run.game != settings->run.game)
        return FAIL(error, "?game in the URL: this server plays %s until it is started again",
                    settings->run.game->name);
    if (url_option(url, "mode") && !game_check_mode(asked.run.game, asked.server.mode, error))
        return FAIL(error, "?mode in the URL: %s", error->text);
    return settings_check_bot_count(settings, asked.server.bots, error) ||
           FAIL(error, "?bots in the URL: %s", error->text);
}

bool url_check_next_map(const Url *url, const Settings *settings, Error *error) {
    if (!url_check_use(url, URL_USE_SERVER, error) || !url_check_match(url, settings, error))
        return false;
    return !url_option(url, "password") || FAIL(error, "a password can only be set at start-up");
}

const Game *url_game(const Url *url, const Settings *settings) {
    Settings asked = {.run.game = settings->run.game};
    url_apply_options(url, &asked, &(Error){0});
    return asked.run.game;
}

bool url_check_welcome(const Url *url, const Settings *settings, const char *game_name,
                       uint64_t fingerprint, Error *error) {
    const Game *game = game_find(game_name, error);
    if (!game) return FAIL(error, "the server plays %s, and %s", game_name, error->text);
    if (url_option(url, "game") && url_game(url, settings) != game)
        return FAIL(error, "the server plays %s, not %s", game->name, url_option(url, "game"));
    if (fingerprint != game_fingerprint(game))
        return FAIL(error,
                    "the server has other rules for %s (%016" PRIx64
                    ") than the client (%016" PRIx64 "): build both from the same source",
                    game->name, fingerprint, game_fingerprint(game));
    return !settings->client.bot || game_check_has_bots(game, error);
}

Path url_default_map(const Game *game) {
    return path_format("%.*s", (int)strcspn(game->maps, ",?"), game->maps);
}

bool url_check_argument(const Url *url, UrlUse use, const Settings *settings, Error *error) {
    if (!url_check_use(url, use, error)) return false;
    const char *password = url_option(url, "password");
    if (password && SETTING_WAS_GIVEN(settings, run.password) &&
        strcmp(password, settings->run.password) != 0)
        return FAIL(error, "?password in the URL and --password-file differ: give one");
    if (SETTING_WAS_GIVEN(settings, run.game) && url_game(url, settings) != settings->run.game)
        return FAIL(error, "?game in the URL and --game differ: give one");
    return use != URL_USE_SERVER || url->portal[0] == '\0' ||
           FAIL(error, "#%s in the URL: it has no effect on a server's first map", url->portal);
}
