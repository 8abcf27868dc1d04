#include "server/travel/rotation.h"

#include <strings.h>

#include "shared/base/text.h"
#include "shared/level/url_settings.h"

static Path canonical_map(const char *map) { return path_from_root(path_from_home(map).text); }

bool maps_are_same(const char *a, const char *b) {
    return strcasecmp(canonical_map(a).text, canonical_map(b).text) == 0;
}

// False if the list has no entry of that number.
static bool read_entry(const Settings *settings, uint32_t number, Path *url) {
    Path list = path_format("%s", settings->server.rotation);
    char *rest = list.text;
    const char *entry = NULL;
    for (uint32_t i = 0; i < number; i++)
        if (!(entry = text_next_item(&rest))) break;
    *url = path_format("%s", entry ? entry : "");
    return entry != NULL;
}

static bool leads_to(const char *entry, const char *map, Url *url) {
    Error error;
    return url_parse(entry, url, &error) && maps_are_same(url->map.text, map);
}

// The number of the present entry, or 0. The list may have been edited since it was reached.
static uint32_t find_place(const RotationEntry *present, const Settings *settings,
                           const char *map) {
    Path entry;
    Url url;
    if (read_entry(settings, present->number, &entry) && leads_to(entry.text, map, &url))
        return present->number;
    for (uint32_t number = 1; read_entry(settings, number, &entry); number++)
        if (leads_to(entry.text, map, &url)) return number;
    return 0;
}

bool rotation_next(const RotationEntry *present, const Settings *settings, const char *map,
                   Path *url, uint32_t *number) {
    const uint32_t place = find_place(present, settings, map);
    *number = read_entry(settings, place + 1, url) ? place + 1 : 1;
    read_entry(settings, *number, url);
    return place != 0;
}

static Url first_entry(const Settings *settings) {
    Path entry;
    Url url = {0};
    Error checked_before;
    if (read_entry(settings, 1, &entry)) url_parse(entry.text, &url, &checked_before);
    return url;
}

Path rotation_first_map(const Settings *settings) { return first_entry(settings).map; }

RotationEntry rotation_enter_first(Settings *settings) {
    const Url url = first_entry(settings);
    const MatchOptions before = match_options_of(settings);
    Error checked_before;
    url_apply_options(&url, settings, &checked_before);
    return (RotationEntry){1, before, match_options_of(settings)};
}

void rotation_leave(RotationEntry *present, Settings *settings) {
    match_options_undo(&present->before, &present->after, settings);
    *present = (RotationEntry){0};
}

static MatchOptions with_url_options(const MatchOptions *options, const Url *url) {
    Settings settings = {0};
    Error checked_before;
    match_options_apply(options, &settings);
    url_apply_options(url, &settings, &checked_before);
    return match_options_of(&settings);
}

RotationEntry rotation_find_entry(const Settings *settings, const char *map,
                                  const MatchOptions *before) {
    const MatchOptions in_force = match_options_of(settings);
    RotationEntry found = {0};
    uint8_t option_count = 0;
    Path entry;
    Url url;
    for (uint32_t number = 1; read_entry(settings, number, &entry); number++) {
        if (!leads_to(entry.text, map, &url) || url.option_count <= option_count) continue;
        const MatchOptions applied = with_url_options(&in_force, &url);
        if (!match_options_equal(&applied, &in_force)) continue;
        found = (RotationEntry){number, *before, with_url_options(before, &url)};
        option_count = url.option_count;
    }
    return found;
}
