// Messages quote only the part that is wrong, since an option's value may be a password.
#include "shared/level/url.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/system/address.h"

static const char SCHEME[] = "tickwarp://";

static bool copy_part(char *out, size_t capacity, const char *text, const char *what,
                      Error *error) {
    return text_copy(out, capacity, text) ||
           FAIL(error, "the URL's %s is longer than %zu bytes", what, capacity - 1);
}

// Ends `text` at its first `separator`, and returns what followed, or NULL if there is none.
static char *split_at(char *text, char separator) {
    char *found = strchr(text, separator);
    if (!found) return NULL;
    *found = '\0';
    return found + 1;
}

static bool is_host_name(const char *text) {
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(".-_", *c)) return false;
    return text[0] != '\0';
}

// Every spelling of an address gives the same host, so that a server's remembered key is found.
static bool parse_ipv6(char *text, Url *url, Error *error) {
    const char *zone = split_at(text, '%');
    Ip ip;
    if (!strchr(text, ':') || !ip_parse(text, &ip))
        return FAIL(error, "'%s' is not an IPv6 address", text);
    if (zone && !is_host_name(zone)) return FAIL(error, "'%s' is not a network interface", zone);
    const Path host =
        ip_is_v4(ip) ? path_format("%s", ip_text(ip).text)
                     : path_format("[%s%s%s]", ip_text(ip).text, zone ? "%" : "", zone ? zone : "");
    return copy_part(url->host, sizeof url->host, host.text, "host", error);
}

static bool parse_address(char *host, Url *url, Error *error) {
    const bool bracketed = host[0] == '[',
               ipv6 = bracketed || strchr(host, ':') != strrchr(host, ':');
    const char *port_text = ipv6 ? NULL : split_at(host, ':');
    if (bracketed) {
        const char *rest = split_at(++host, ']');
        if (!rest || (rest[0] != '\0' && rest[0] != ':'))
            return FAIL(error, "write an IPv6 address as [ADDRESS] or [ADDRESS]:PORT");
        if (rest[0] == ':') port_text = rest + 1;
    }
    if (!ipv6 && !is_host_name(host))
        return FAIL(error, "'%s' is not a host name or an address", host);
    int64_t port = DEFAULT_PORT;
    if (port_text && !text_parse_integer(port_text, 1, UINT16_MAX, &port, error))
        return FAIL(error, "the port %s", error->text);
    url->port = (uint16_t)port;
    return ipv6 ? parse_ipv6(host, url, error)
                : copy_part(url->host, sizeof url->host, host, "host", error);
}

static bool parse_map(const char *map, Url *url, Error *error) {
    return copy_part(url->map.text, sizeof url->map.text, map, "map", error);
}

// Parses the part of a URL that comes before the options and the portal.
static bool parse_place(char *place, Url *url, Error *error) {
    if (strncasecmp(place, SCHEME, strlen(SCHEME)) == 0)
        place += strlen(SCHEME);
    else if (strstr(place, "://"))
        return FAIL(error, "'%s' has a scheme other than %s", place, SCHEME);
    else if (map_is_file(place) || (!strpbrk(place, "./:") && strcasecmp(place, "localhost") != 0))
        return parse_map(place, url, error);
    const char *map = split_at(place, '/');
    return (place[0] == '\0' || parse_address(place, url, error)) &&
           (!map || parse_map(map, url, error));
}

// Returns `option_count` if the URL has no such option.
static uint8_t option_index(const Url *url, const char *key) {
    uint8_t index = 0;
    while (index < url->option_count && strcasecmp(url->options[index].key, key) != 0)
        index++;
    return index;
}

// A key with no "=" has an empty value. If a key is given twice, the last value counts.
static bool parse_option(char *key, Url *url, Error *error) {
    const char *value = split_at(key, '=');
    if (key[0] == '\0') return FAIL(error, "the URL has an option with no key; write ?key=value");
    for (char *c = key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return url_set_option(url, key, value ? value : "", error);
}

bool url_set_option(Url *url, const char *key, const char *value, Error *error) {
    const uint8_t index = option_index(url, key);
    if (index >= URL_OPTIONS_MAX)
        return FAIL(error, "the URL has more than %d options", URL_OPTIONS_MAX);
    if (index == url->option_count) url->option_count++;
    UrlOption *option = &url->options[index];
    return copy_part(option->key, sizeof option->key, key, "key", error) &&
           copy_part(option->value, sizeof option->value, value, key, error);
}

static bool parse_portal(const char *portal, Url *url, Error *error) {
    if (url->portal[0] != '\0') return FAIL(error, "the URL has more than one #portal");
    return copy_part(url->portal, sizeof url->portal, portal, "portal", error);
}

bool url_parse(const char *text, Url *url, Error *error) {
    *url = (Url){.port = DEFAULT_PORT};
    if (!text_is_plain(text))
        return FAIL(error, "the URL has a control character, or is not UTF-8");
    char copy[2 * sizeof(Path)];
    if (!copy_part(copy, sizeof copy, text, "text", error)) return false;
    char mark = '\0'; // What stands before this part: nothing, '?' or '#'.
    for (char *part = copy;;) {
        char *end = part + strcspn(part, "?#");
        const char next_mark = *end;
        *end = '\0';
        const bool parsed = mark == '?'   ? parse_option(part, url, error)
                            : mark == '#' ? parse_portal(part, url, error)
                                          : parse_place(part, url, error);
        if (!parsed || next_mark == '\0') return parsed;
        mark = next_mark;
        part = end + 1;
    }
}

const char *url_option(const Url *url, const char *key) {
    const uint8_t index = option_index(url, key);
    return index < url->option_count ? url->options[index].value : NULL;
}

void url_remove_option(Url *url, const char *key) {
    const uint8_t index = option_index(url, key);
    if (index == url->option_count) return;
    url->option_count--;
    memmove(&url->options[index], &url->options[index + 1],
            (size_t)(url->option_count - index) * sizeof(UrlOption));
}

// Another server has its own password and game. ?listen is dropped with the password, because a
// later local game would otherwise be open to all.
static bool stays_with_server(const UrlOption *option) {
    return strcmp(option->key, "password") == 0 || strcmp(option->key, "listen") == 0 ||
           strcmp(option->key, "game") == 0;
}

static const char *take_travel_kind(const char *text, TravelKind *kind) {
    static const char *const words[] = {[TRAVEL_ABSOLUTE] = "absolute ",
                                        [TRAVEL_PARTIAL] = "partial ",
                                        [TRAVEL_RELATIVE] = "relative "};
    for (TravelKind word = 0; word < COUNT_OF(words); word++) {
        if (strncasecmp(text, words[word], strlen(words[word])) != 0) continue;
        *kind = word;
        text += strlen(words[word]);
        return text + strspn(text, " ");
    }
    return text;
}

bool url_browse(const Url *last, const char *text, TravelKind *kind, Url *url, Error *error) {
    if (!url_parse(take_travel_kind(text, kind), url, error)) return false;
    if (*kind == TRAVEL_ABSOLUTE) return true;
    if (*kind == TRAVEL_RELATIVE && url->host[0] == '\0' && !map_is_file(url->map.text)) {
        memcpy(url->host, last->host, sizeof url->host);
        url->port = last->port;
        if (url->map.text[0] == '\0') url->map = last->map;
    }
    const bool same_server = strcasecmp(url->host, last->host) == 0 && url->port == last->port;
    for (const UrlOption *option = last->options; option < last->options + last->option_count;
         option++)
        if (!url_option(url, option->key) && (same_server || !stays_with_server(option)) &&
            !url_set_option(url, option->key, option->value, error))
            return false;
    return true;
}

bool url_parse_foreign(const char *text, Url *url, Error *error) {
    if (!url_parse(text, url, error)) return false;
    url->map.text[0] = '\0';
    url->option_count = 0;
    return url->host[0] != '\0' || FAIL(error, "the URL must name a server, as host:port does");
}

bool map_is_file(const char *map) {
    const char *extension = strrchr(map, '.');
    return extension && strcasecmp(extension, MAP_EXTENSION) == 0;
}

bool map_is_path(const char *map) { return map_is_file(map) || strchr(map, '/'); }
