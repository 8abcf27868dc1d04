// The browser client: runs the same Client as client/main.c does, once for each animation frame.
#include <SDL.h>
#include <sodium.h>

#include "client/client.h"
#include "client/view/view.h"
#include "shared/base/text.h"
#include "web/browser.h"
#include "web/page_locator.h"
#include "web/socket_transport.h"
#include "web/stored_settings.h"

// The page makes these files.
#define IDENTITY_FILE "/identity.key"
#define EVENTS_FILE "/dev/events"
#define CACHE_FOLDER "/cache"

// The browser paces the frames, so the client's own cap only has to stay out of the way.
enum { FRAMES_PER_SECOND_MAX = 250 };
#define TIMELINE_SHOWN_US (4 * SECOND_US)

static struct {
    Settings settings;
    Log log;
    LogTail tail;
    Clock clock;
    Console console;
    Url url;
    Identity identity;
    PageLocator locator;
    Platform *platform;
    void (*draw)(Platform *platform, const Scene *scene); // The view's own.
    bool drawn;                                           // In this animation frame.
    Client *client;
    int64_t timeline_until_us; // 0 unless the timeline is shown only because the tab was hidden.
    Error error;
} page;

static void draw_and_note(Platform *platform, const Scene *scene) {
    page.draw(platform, scene);
    platform->frames_per_second = FRAMES_PER_SECOND_MAX;
    page.drawn = true;
}

static bool open_view(bool has_gpu, Error *error) {
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, has_gpu ? "opengles2" : "software");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (!(page.platform = view_create(&page.settings, error))) return false;
    page.draw = page.platform->draw;
    page.platform->draw = draw_and_note;
    return true;
}

// No server's key is remembered (there is no data folder), since a false server would also have
// sent a false page.
const char *web_start(const char *server, const char *settings, const char *name, bool has_gpu) {
    Error *error = &page.error;
    page.clock = clock_real();
    page.log = (Log){stdout, stderr, fopen(EVENTS_FILE, "w"), .tail = &page.tail};
    stored_settings_load(&page.settings, settings, &page.log);
    console_init(&page.console, PROGRAM_CLIENT, &page.settings, &page.log);
    if (sodium_init() < 0) return "libsodium cannot start";
    if (!settings_apply(&page.settings, settings_find("client.name", error), name, error) ||
        !url_parse_foreign(server, &page.url, error) ||
        !identity_load(IDENTITY_FILE, &page.identity, error) || !open_view(has_gpu, error))
        return error->text;
    page.locator = page_locator_create(&page.url);
    ClientDesc desc = {.settings = &page.settings,
                       .log = &page.log,
                       .clock = &page.clock,
                       .console = &page.console,
                       .platform = page.platform,
                       .transport = socket_transport_open(&page.clock),
                       .locator = &page.locator.base,
                       .url = &page.url,
                       .local_secret = "",
                       .identities = &page.identity,
                       .player_count = 1,
                       .check_setting = stored_settings_check,
                       .in_browser = true,
                       .cache_folder = {CACHE_FOLDER}};
    randombytes_buf(&desc.seed, sizeof desc.seed);
    page.client = client_create(&desc);
    return NULL;
}

static void show_timeline_briefly(void) {
    Stats *stats = client_stats(page.client);
    if (stats->groups & STAT_TIMELINE && page.timeline_until_us == 0) return;
    stats->groups |= STAT_TIMELINE;
    page.timeline_until_us = clock_now_us(&page.clock) + TIMELINE_SHOWN_US;
}

static void hide_timeline_when_due(void) {
    if (page.timeline_until_us == 0 || clock_now_us(&page.clock) < page.timeline_until_us) return;
    client_stats(page.client)->groups &= ~(unsigned)STAT_TIMELINE;
    page.timeline_until_us = 0;
}

// A pass that skips its frame asks for the next one at once, as in the native loop.
bool web_frame(void) {
    Wake wake;
    if (!client_running(page.client) || page.console.quit)
        return client_wind_down(page.client, &wake);
    hide_timeline_when_due();
    page.drawn = false;
    do
        wake = client_tick(page.client);
    while (!page.drawn && client_running(page.client) && wake.at_us <= clock_now_us(&page.clock));
    return true;
}

// To the client, a hidden tab is a minimised window. It gets one last pass, to release its keys.
void web_set_hidden(bool hidden) {
    const SDL_WindowEventID change = hidden ? SDL_WINDOWEVENT_MINIMIZED : SDL_WINDOWEVENT_RESTORED;
    SDL_PushEvent(&(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = (Uint8)change}});
    if (hidden)
        web_frame();
    else if (client_state_has_played(client_state(page.client)))
        show_timeline_briefly();
}

// SDL cannot read the browser's clipboard, so pasted text arrives as if it were typed.
void web_paste(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    do {
        text_copy(event.text.text, sizeof event.text.text, text);
        text += strlen(event.text.text);
    } while (event.text.text[0] != '\0' && SDL_PushEvent(&event) > 0);
}

void web_command(const char *line) {
    console_add(&page.console, SOURCE_INPUT, line, strlen(line));
    console_add(&page.console, SOURCE_INPUT, "\n", 1);
}
