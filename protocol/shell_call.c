#include "protocol/shell_call.h"

#include <string.h>

#include "protocol/admin_call.h"
#include "protocol/dialer.h"
#include "protocol/enet_transport.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"

#define PATIENCE_US (5 * SECOND_US)
#define REPEAT_US (200 * MILLISECOND_US)
#define PASS_US (2 * MILLISECOND_US)

typedef struct {
    App *app;
    Destination destination;
    Dialer dialer;
    uint32_t dial_count;
    Session session;
    SecretCache secrets;
    bool connected, answered;
    int64_t now_us, heard_us, repeat_us;
    NetEvent event; // `message` points into this.
    Message message;
    Error error;
} ShellCall;

typedef enum { HEARD_NOTHING, HEARD_MESSAGE, HEARD_FAILURE } Heard;

static Heard give_up(ShellCall *shell, const char *reason) {
    error_format(&shell->error, "%s", reason);
    return HEARD_FAILURE;
}

// Connecting takes only small packets, whereas a Query is padded to the size of its answer.
static const char *explain_silence(const ShellCall *shell) {
    if (!shell->connected) return NO_ANSWER_REASON;
    if (shell->app->settings.run.query && !shell->answered) return NARROW_PATH_REASON;
    return STOPPED_ANSWERING_REASON ". " NARROW_PATH_HINT;
}

// Sends what is waiting, and waits a moment for a message.
static Heard listen_once(ShellCall *shell) {
    Transport *transport = shell->dialer.transport;
    Clock *clock = &shell->app->clock;
    if (!shell->connected) dialer_tick(&shell->dialer, &shell->destination, shell->now_us);
    transport->flush(transport);
    const bool received = transport->receive(transport, &shell->event);
    if (!received) transport_sleep(transport, clock, (Wake){clock_now_us(clock) + PASS_US, true});
    shell->now_us = clock_now_us(clock);
    if (!app_keep_running(shell->app)) return give_up(shell, "stopped before it answered");
    if (shell->now_us - shell->heard_us > PATIENCE_US)
        return give_up(shell, explain_silence(shell));
    if (!received) return HEARD_NOTHING;
    if (dialer_take(&shell->dialer, &shell->event)) {
        shell->session.link = shell->event.link;
        shell->connected = true;
    }
    if (shell->event.kind != NET_PACKET || shell->event.link != shell->session.link ||
        session_read(&shell->session, &shell->event, &shell->message) != READ_MESSAGE)
        return HEARD_NOTHING;
    shell->heard_us = shell->now_us;
    shell->answered = true;
    const bool refused = shell->message.kind == MESSAGE_REFUSE;
    return refused ? give_up(shell, shell->message.refuse.text) : HEARD_MESSAGE;
}

static bool is_time_to_ask(ShellCall *shell) {
    if (!shell->connected || shell->now_us < shell->repeat_us) return false;
    shell->repeat_us = shell->now_us + REPEAT_US;
    return true;
}

// The first page says how many pages there are. A page that has not arrived has a players_max of 0.
static bool collect_pages(ShellCall *shell, Info pages[INFO_PAGES_MAX], int64_t *rtt_us) {
    for (;;) {
        const bool asking = is_time_to_ask(shell);
        bool whole = true;
        for (uint8_t page = 0; page == 0 || page < pages[0].page_count; page++) {
            if (pages[page].players_max != 0) continue;
            whole = false;
            const Query query = {(uint32_t)shell->now_us, page};
            if (asking)
                session_send(&shell->session, &(Message){.kind = MESSAGE_QUERY, .query = query});
        }
        if (whole) return true;
        const Heard heard = listen_once(shell);
        if (heard == HEARD_FAILURE) return false;
        if (heard == HEARD_NOTHING || shell->message.kind != MESSAGE_INFO) continue;
        const Info *info = &shell->message.info;
        if (pages[0].players_max == 0) {
            *rtt_us = stamp_age_us(info->stamp, shell->event.time_us);
            shell->repeat_us = shell->now_us;
        }
        pages[info->page] = *info;
    }
}

static bool query(ShellCall *shell) {
    Info *pages = NEW(Info, INFO_PAGES_MAX);
    int64_t rtt_us = 0;
    const bool answered = collect_pages(shell, pages, &rtt_us);
    if (answered) info_print(shell->app->log.lines, pages, rtt_us);
    memory_free(pages);
    return answered;
}

static bool shake_hands(ShellCall *shell) {
    for (;;) {
        Message hello = session_hello(&shell->session);
        if (is_time_to_ask(shell)) session_send(&shell->session, &hello);
        const Heard heard = listen_once(shell);
        if (heard == HEARD_FAILURE) return false;
        if (heard == HEARD_MESSAGE && shell->message.kind == MESSAGE_CHALLENGE) break;
    }
    const Path data_folder = path_of_user_folder(FOLDER_DATA);
    return destination_trust(&shell->destination, &shell->session.encryption,
                             &shell->message.challenge, &data_folder, &shell->app->log,
                             &shell->error);
}

static bool run_command(ShellCall *shell, AdminCall *call, const char *command) {
    App *app = shell->app;
    if (!admin_call_start(call, &shell->session, &shell->secrets, app->settings.run.admin_secret,
                          command, shell->now_us, &shell->error))
        return false;
    while (!admin_call_tick(call, &shell->session, &app->log, shell->now_us)) {
        const Heard heard = listen_once(shell);
        if (heard == HEARD_FAILURE) return false;
        if (heard == HEARD_MESSAGE)
            admin_call_take(call, &shell->session, &shell->message, shell->event.time_us);
    }
    shell->error = call->problem;
    return call->problem.text[0] == '\0';
}

// Stops at the first command that fails.
static bool administer(ShellCall *shell) {
    if (!shake_hands(shell)) return false;
    AdminCall call = {0};
    bool done = true;
    for (char *rest = shell->app->settings.run.admin; done && *rest != '\0';) {
        char *command = rest;
        rest += console_command_size(rest, strlen(rest));
        if (*rest != '\0') *rest++ = '\0';
        command = text_trim(command);
        done = *command == '\0' || run_command(shell, &call, command);
    }
    admin_call_drop(&call);
    session_send_last(&shell->session, &(Message){.kind = MESSAGE_QUIT});
    return done;
}

static bool dial_and_ask(ShellCall *shell) {
    const Url *url = &shell->destination.url;
    if (!address_resolve(url->host, url->port, &shell->destination.addresses, &shell->error))
        return false;
    Transport *transport = enet_transport_dial(&shell->app->clock, DIALER_LINKS, &shell->error);
    if (!transport) return false;
    shell->dialer = (Dialer){.transport = transport, .dial_count = &shell->dial_count};
    session_open(&shell->session, transport, NO_LINK, END_CLIENT); // The dialer finds its link.
    shell->now_us = shell->heard_us = clock_now_us(&shell->app->clock);
    const bool done = shell->app->settings.run.query ? query(shell) : administer(shell);
    dialer_stop(&shell->dialer);
    session_close(&shell->session);
    transport->destroy(transport);
    return done;
}

// Without a URL, the target is the server that these settings would start.
static bool read_url(const Settings *settings, Url *url, Error *error) {
    const char *bind = settings->server.bind;
    Ip ip;
    if (ip_parse(bind, &ip) && ip_is_any(ip)) bind = "localhost";
    const bool bare_ipv6 = bind[0] != '[' && strchr(bind, ':');
    const Path own = path_format(bare_ipv6 ? "[%s]:%d" : "%s:%d", bind, settings->server.port);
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
    ShellCall shell = {.app = app, .destination = destination_of(&url)};
    if (dial_and_ask(&shell)) return EXIT_DONE;
    error_format(&error, "%s: %s", shell.destination.name, shell.error.text);
    return app_fail(app, EXIT_FAILED, &error);
}
