#include "shared/level/url_settings.h"

#include <stdio.h>
#include <string.h>

static bool apply_option(Settings *settings, const UrlOption *option, Error *error) {
    static const struct {
        const char *key, *setting, *bare_unit;
    } options[] = {{"bots", "server.bots", ""},
                   {"timelimit", "server.time_limit", "m"},
                   {"mode", "server.mode", ""},
                   {"script", "server.script", ""},
                   {"name", "client.name", ""}};
    if (strcmp(option->key, "password") == 0 || strcmp(option->key, "listen") == 0) return true;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (strcmp(option->key, options[i].key) != 0) continue;
        const bool bare = option->value[strspn(option->value, "0123456789.")] == '\0';
        char value[sizeof option->value + 1];
        snprintf(value, sizeof value, "%s%s", option->value, bare ? options[i].bare_unit : "");
        return settings_apply(settings, settings_find(options[i].setting, error), value, error);
    }
    return FAIL(error, "it is not one of: bots, timelimit, mode, script, name, password, listen");
}

bool url_apply_options(const Url *url, Settings *settings, Error *error) {
    for (const UrlOption *option = url->options; option < url->options + url->option_count;
         option++)
        if (!apply_option(settings, option, error))
            return FAIL(error, "?%s in the URL: %s", option->key, error->text);
    return true;
}

bool url_check_options(const Url *url, Error *error) {
    Settings unused = {0};
    return url_apply_options(url, &unused, error);
}
