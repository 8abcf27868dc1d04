#include "protocol/shell_call.h"

#include <string.h>

#include "protocol/admin_call.h"
#include "protocol/destination.h"
#include "protocol/enet_transport.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"

#define PATIENCE_US (5 * SECOND_US)
#define REPEAT_US (200 * MILLISECOND_US)
#define PASS_US (2 * MILLISECOND_US)

typedef struct {
    App *app;
    Destination destination;
    Session session;
    SecretCache secrets;
    bool connected;
    int64_t now_us, heard_us, repeat_us;
    NetEvent event; // Which `message` points into.
    Message message;
    Error error;
} Visit;

typedef enum { HEARD_NOTHING, HEARD_MESSAGE, HEARD_FAILURE } Heard;

static Heard give_up(Visit *visit, const char *reason) {
    error_format(&visit->error, "%s", reason);
    return HEARD_FAILURE;
}

// Sends what is waiting, and waits a moment for a message.
static Heard listen_once(Visit *visit) {
    Transport *transport = visit->session.transport;
    Clock *clock = &visit->app->clock;
    transport->flush(transport);
    const bool received = transport->receive(transport, &visit->event);
    if (!received) transport_sleep(transport, clock, (Wake){clock_now_us(clock) + PASS_US, true});
    visit->now_us = clock_now_us(clock);
    if (!app_keep_running(visit->app)) return give_up(visit, "stopped before it answered");
    if (visit->now_us - visit->heard_us > PATIENCE_US)
        return give_up(visit, visit->connected ? STOPPED_ANSWERING_REASON : NO_ANSWER_REASON);
    if (!received) return HEARD_NOTHING;
    visit->connected |= visit->event.kind == NET_CONNECTED;
    if (visit->event.kind != NET_PACKET ||
        session_read(&visit->session, &visit->event, &visit->message) != READ_MESSAGE)
        return HEARD_NOTHING;
    visit->heard_us = visit->now_us;
    const bool refused = visit->message.kind == MESSAGE_REFUSE;
    return refused ? give_up(visit, visit->message.refuse.text) : HEARD_MESSAGE;
}

static bool is_time_to_ask(Visit *visit) {
    if (!visit->connected || visit->now_us < visit->repeat_us) return false;
    visit->repeat_us = visit->now_us + REPEAT_US;
    return true;
}

// The first page says how many there are. One that has not come has no players_max.
static bool collect_pages(Visit *visit, Info pages[INFO_PAGES_MAX], int64_t *rtt_us) {
    for (;;) {
        const bool asking = is_time_to_ask(visit);
        bool whole = true;
        for (uint8_t page = 0; page == 0 || page < pages[0].page_count; page++) {
            if (pages[page].players_max != 0) continue;
            whole = false;
            const Query query = {(uint32_t)visit->now_us, page};
            if (asking)
                session_send(&visit->session, &(Message){.kind = MESSAGE_QUERY, .query = query});
        }
        if (whole) return true;
        const Heard heard = listen_once(visit);
        if (heard == HEARD_FAILURE) return false;
        if (heard == HEARD_NOTHING || visit->message.kind != MESSAGE_INFO) continue;
        const Info *info = &visit->message.info;
        if (pages[0].players_max == 0) {
            *rtt_us = stamp_age_us(info->stamp, visit->event.time_us);
            visit->repeat_us = visit->now_us;
        }
        pages[info->page] = *info;
    }
}

static bool query(Visit *visit) {
    Info *pages = NEW(Info, INFO_PAGES_MAX);
    int64_t rtt_us = 0;
    const bool answered = collect_pages(visit, pages, &rtt_us);
    if (answered) info_print(visit->app->log.lines, pages, rtt_us);
    memory_free(pages);
    return answered;
}

static bool shake_hands(Visit *visit) {
    for (;;) {
        Message hello = session_hello(&visit->session);
        if (is_time_to_ask(visit)) session_send(&visit->session, &hello);
        const Heard heard = listen_once(visit);
        if (heard == HEARD_FAILURE) return false;
        if (heard == HEARD_MESSAGE && visit->message.kind == MESSAGE_CHALLENGE) break;
    }
    const Path data_folder = path_of_user_folder(FOLDER_DATA);
    return destination_trust(&visit->destination, &visit->session.encryption,
                             &visit->message.challenge, &data_folder, &visit->app->log,
                             &visit->error);
}

static bool run_command(Visit *visit, AdminCall *call, const char *command) {
    App *app = visit->app;
    if (!admin_call_start(call, &visit->session, &visit->secrets, app->settings.run.admin_secret,
                          command, visit->now_us, &visit->error))
        return false;
    while (!admin_call_tick(call, &visit->session, &app->log, visit->now_us)) {
        const Heard heard = listen_once(visit);
        if (heard == HEARD_FAILURE) return false;
        if (heard == HEARD_MESSAGE)
            admin_call_take(call, &visit->session, &visit->message, visit->event.time_us);
    }
    visit->error = call->problem;
    return call->problem.text[0] == '\0';
}

// Stops at the first command that fails.
static bool administer(Visit *visit) {
    if (!shake_hands(visit)) return false;
    AdminCall call = {0};
    bool done = true;
    for (char *rest = visit->app->settings.run.admin; done && *rest != '\0';) {
        char *command = rest;
        rest += console_command_size(rest, strlen(rest));
        if (*rest != '\0') *rest++ = '\0';
        command = text_trim(command);
        done = *command == '\0' || run_command(visit, &call, command);
    }
    admin_call_drop(&call);
    session_send_last(&visit->session, &(Message){.kind = MESSAGE_QUIT});
    return done;
}

static bool dial_and_ask(Visit *visit) {
    const Url *url = &visit->destination.url;
    Address address;
    if (!address_resolve(url->host, url->port, &address, &visit->error)) return false;
    Transport *transport = enet_transport_dial(&visit->app->clock, 1, &visit->error);
    if (!transport) return false;
    session_open(&visit->session, transport, link_id(0, 0), END_CLIENT);
    transport->connect(transport, visit->session.link, address);
    visit->now_us = visit->heard_us = clock_now_us(&visit->app->clock);
    const bool done = visit->app->settings.run.query ? query(visit) : administer(visit);
    session_close(&visit->session);
    transport->destroy(transport);
    return done;
}

// With no host, it is the server that these settings would start.
static bool read_url(const Settings *settings, Url *url, Error *error) {
    const bool everywhere = strcmp(settings->server.bind, "0.0.0.0") == 0;
    const Path own = path_format("%s:%d", everywhere ? "localhost" : settings->server.bind,
                                 settings->server.port);
    const char *text = settings->url[0] != '\0' ? settings->url : own.text;
    return url_parse(text, url, error) &&
           (url->host[0] != '\0' ||
            FAIL(error, "'%s' is a map: write a host as HOST:PORT", settings->url)) &&
           url_check_use(url, URL_USE_CALL, error);
}

ExitStatus shell_call(App *app) {
    const Settings *settings = &app->settings;
    Error error = {"--query and --admin do not go together"};
    Url url;
    if ((settings->run.query && settings->run.admin[0] != '\0') ||
        !read_url(settings, &url, &error))
        return app_fail(app, EXIT_USAGE, &error);
    if (!settings->run.query && settings->run.admin_secret[0] == '\0')
        return app_fail(app, EXIT_USAGE, &(Error){"--admin: " NO_SECRET_REASON});
    app->input_due_us = NEVER_US; // Standard input may belong to a shell's loop.
    Visit visit = {.app = app, .destination = destination_of(&url)};
    if (dial_and_ask(&visit)) return EXIT_DONE;
    error_format(&error, "%s: %s", visit.destination.name, visit.error.text);
    return app_fail(app, EXIT_FAILED, &error);
}
