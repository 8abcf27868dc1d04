// Two lines: the URL that a player is at, and what they type to go on.
#include <strings.h>

#include "protocol/destination.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "tests/fuzz/fuzz.h"

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    static const char *const texts[] = {
        "tickwarp://example.org:7000/lobby?Name=Zoë?password=x#gate\nrelative ?bots=3",
        "localhost?password=x?mode=teams\npartial 10.0.0.1:1#a?timelimit=5",
        "maps/mine.tmx?bots=2?timelimit=90s\nabsolute garden",
        "a?a?b?c?d?e?f?g?h?i?j?k?l?m?n?o\n[::1]:7?p?q",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
}

// The name becomes that of a file, and a line of the recent servers.
static void check_foreign(const char *text) {
    Url url, again;
    Error error;
    if (!url_parse_foreign(text, &url, &error)) return;
    assert_true(url.map.text[0] == '\0' && url.option_count == 0);
    const Destination destination = destination_of(&url);
    assert_null(strchr(destination.name, '/'));
    assert_true(url_parse_foreign(destination.name, &again, &error));
    assert_true(strcasecmp(again.host, url.host) == 0 && again.port == url.port);
}

static void check_browsing(const Url *last, const char *text, TravelKind kind) {
    Url url, alone;
    Error error;
    if (!url_browse(last, text, &kind, &url, &error)) return;
    assert_true(text_is_plain(url.map.text) && text_is_plain(url.portal));
    url_check_use(&url, URL_USE_SERVER, &error);
    assert_true(url_browse(&(Url){0}, text, &kind, &alone, &error));
    const bool inherited = url_option(&url, "password") && !url_option(&alone, "password");
    assert_true(!inherited || (strcasecmp(url.host, last->host) == 0 && url.port == last->port));
}

static void run(void *fixture, Feed feed) {
    (void)fixture;
    Bytes text = feed_text(feed);
    char *next = (char *)text.data;
    const char *first = strsep(&next, "\n");
    check_foreign(first);
    Url last;
    Error error;
    if (url_parse(first, &last, &error) && next)
        for (TravelKind kind = TRAVEL_ABSOLUTE; kind <= TRAVEL_RELATIVE; kind++)
            check_browsing(&last, next, kind);
    bytes_free(&text);
}

const FuzzTarget FUZZ_URL = {"url", 9000, 3000, .sow = sow, .run = run};
