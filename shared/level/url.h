// [tickwarp://][host[:port]][/map][?key=value]...[#portal]
#pragma once

#include <stdint.h>

#include "shared/base/error.h"
#include "shared/system/files.h"

enum { DEFAULT_PORT = 7777, URL_OPTIONS_MAX = 16 };
#define MAP_EXTENSION ".tmx"

typedef struct {
    char key[32]; // In lower case.
    char value[128];
} UrlOption;

typedef struct {
    char host[256]; // Empty for a map on this machine. An IPv6 address keeps its brackets.
    uint16_t port;
    Path map; // A name, the path of a .tmx file, or empty.
    uint8_t option_count;
    UrlOption options[URL_OPTIONS_MAX];
    char portal[64];
} Url;

// With no scheme, what ends in .tmx is a file, and a bare word is a map unless it is `localhost`
// or has a dot or a port.
bool url_parse(const char *text, Url *url, Error *error);
const char *url_option(const Url *url, const char *key); // NULL if it is not there.

typedef enum {
    TRAVEL_ABSOLUTE, // Inherits nothing from the last URL.
    TRAVEL_PARTIAL,  // Inherits its options.
    TRAVEL_RELATIVE, // Also its host, port and map, where it names none.
} TravelKind;

// Resolves typed text to a destination, relative to the `last` URL. A first word "absolute",
// "partial" or "relative" overrides `*kind`. ?password, ?listen and ?game are never carried over to
// another host.
bool url_browse(const Url *last, const char *text, TravelKind *kind, Url *url, Error *error);
bool url_set_option(Url *url, const char *key, const char *value, Error *error);
void url_remove_option(Url *url, const char *key);

// Parses a URL that a server sent. It must name a host. Its map and options are dropped, so that it
// can neither open a file nor change a setting.
bool url_parse_foreign(const char *text, Url *url, Error *error);

// Whether `map` is the path of a file, as opposed to a name.
bool map_is_file(const char *map);
// Whether `map` could refer to a file outside the content folders.
bool map_is_path(const char *map);
