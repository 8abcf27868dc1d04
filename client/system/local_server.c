#include "client/system/local_server.h"

#include <jansson.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "shared/sim/game.h"
#include "shared/system/udp.h"

enum { PORTS_TRIED = 16 };
enum { STOP_TIMEOUT_MS = 10000 }; // For a server to write its last save.
enum { SEATS_MIN = 64 };          // A larger --count gets a seat for each of its players.

// An empty file that exists from a hosted game's start to its orderly end. The path is empty for
// port 0, or with no home folder.
static Path hosted_port_marker(Ip ip, uint16_t port) {
    const Path folder = path_of_user_folder(FOLDER_STATE);
    if (port == 0 || folder.text[0] == '\0') return (Path){0};
    return path_format("%s/hosting/%s:%u", folder.text, ip_text(ip_is_any(ip) ? IPV4_ANY : ip).text,
                       port);
}

// Returns `wanted` or a free port just above it, or 0 for any port. A server resumes only a match
// of its own port, so a port whose marker a crash has left comes first.
static uint16_t hosted_port_choose(Ip ip, uint16_t wanted) {
    if (wanted == 0) return 0;
    uint16_t first_free = 0;
    for (int32_t number = wanted; number < wanted + PORTS_TRIED && number <= UINT16_MAX; number++) {
        const uint16_t port = (uint16_t)number;
        const bool marked = file_exists(hosted_port_marker(ip, port).text);
        if ((!marked && first_free != 0) || !udp_port_is_free(ip, port)) continue;
        if (marked) return port;
        first_free = port;
    }
    return first_free;
}

// The map and the options of the match. The URL's other options are the client's, or secret.
static Path argument_for(Url url) {
    url_remove_option(&url, "password");
    url_remove_option(&url, "listen");
    url_remove_option(&url, "name");
    url_remove_option(&url, "game");
    Path text = url.map;
    for (const UrlOption *option = url.options; option < url.options + url.option_count; option++)
        text = path_format("%s?%s=%s", text.text, option->key, option->value);
    return text;
}

typedef struct {
    Path program;
    const Game *game;
    const char *bind, *admin_secret, *player;
    uint16_t port;
    int32_t seats;
    bool web;
    const Url *url;
} Launch;

static bool launch_server(const Launch *launch, Subprocess *process, Error *error) {
    const Path game = path_format("--game=%s", launch->game->name);
    const Path bind = path_format("--bind=%s", launch->bind);
    const Path port = path_format("--port=%u", launch->port);
    const Path web = launch->web ? path_format("--web=%u", launch->port) : path_format("--web=off");
    const Path seats = path_format("--max-players=%d", launch->seats);
    const Path map = argument_for(*launch->url);
    const bool hosted = url_option(launch->url, "listen") != NULL;
    // A server with a password tells strangers nobody's name.
    char title[NAME_SIZE] = "Private game";
    if (!url_option(launch->url, "password"))
        text_copy(title, sizeof title, path_format("%s's game", launch->player).text);
    const Path name = path_format("--name=%s", title);
    const char *const arguments[] = {launch->program.text,
                                     name.text,
                                     game.text,
                                     bind.text,
                                     port.text,
                                     seats.text,
                                     web.text,
                                     launch->game->bots.think ? "--bots=5" : "--bots=0",
                                     "--set=server.bot_skill=easy",
                                     hosted ? "--set=server.local=off" : "--set=server.local=on",
                                     "--config=",
                                     "--set=server.log_times=off",
                                     "--events=/dev/stderr",
                                     "--",
                                     map.text,
                                     NULL};
    const SubprocessDesc desc = {arguments,
                                 {{"--admin-file", launch->admin_secret},
                                  {"--password-file", url_option(launch->url, "password")}}};
    return subprocess_start(process, &desc, error) ||
           FAIL(error, "cannot start the local server: %s", error->text);
}

static bool check_launch(const Launch *launch, Error *error) {
    if (!file_exists(launch->program.text))
        return FAIL(error, "local play needs %s, which is not there", launch->program.text);
    // The server reads its password as a file's first line, without the blanks around it.
    const char *password = url_option(launch->url, "password");
    Path copy = path_format("%s", password ? password : "");
    if (password && strcmp(text_trim(copy.text), password) != 0)
        return FAIL(error, "the password must not start or end with a space");
    const Settings server = {.run.game = launch->game, .server.max_players = launch->seats};
    return url_check_match(launch->url, &server, error);
}

bool local_server_start(LocalServer *server, const Url *url, const Settings *settings,
                        const char *admin_secret, Error *error) {
    *server = (LocalServer){0};
    const bool hosted = url_option(url, "listen") != NULL;
    Launch launch = {.program = path_of_program("tickwarp-server"),
                     .game = url_game(url, settings),
                     .bind = hosted ? settings->host.bind : "127.0.0.1",
                     .admin_secret = admin_secret,
                     .player = settings->client.name,
                     .seats = MAX(SEATS_MIN, settings->client.count),
                     .web = hosted && settings->host.web,
                     .url = url};
    Ip bound;
    if (!ip_parse(launch.bind, &bound)) return FAIL(error, "host.bind is not an IP address");
    if (!check_launch(&launch, error)) return false;
    if (settings->client.bot && !game_check_has_bots(launch.game, error)) return false;
    if (hosted) launch.port = hosted_port_choose(bound, (uint16_t)settings->host.port);
    *server = (LocalServer){.ip = ip_is_any(bound) ? IPV4_LOOPBACK : bound,
                            .bound = bound,
                            .port_marker = hosted_port_marker(bound, launch.port),
                            .last_error = {"the local server did not start"}};
    return launch_server(&launch, &server->process, error);
}

typedef enum { OUTPUT_LINE, OUTPUT_NONE_YET, OUTPUT_ENDED } OutputState;

// Reads the server's next whole line, cut to fit.
static OutputState read_line(LocalServer *server, Error *line) {
    char *text = server->output_text, *end;
    while (!(end = memchr(text, '\n', server->output_size))) {
        server->output_size = MIN(server->output_size, sizeof line->text);
        const ptrdiff_t size = subprocess_read(&server->process, text + server->output_size,
                                               sizeof server->output_text - server->output_size);
        if (size <= 0) return size == 0 ? OUTPUT_NONE_YET : OUTPUT_ENDED;
        server->output_size += (size_t)size;
    }
    *end++ = '\0';
    text_copy(line->text, sizeof line->text, text);
    server->output_size -= (size_t)(end - text);
    memmove(text, end, server->output_size);
    return OUTPUT_LINE;
}

static bool is_event(const Error *line) { return strncmp(line->text, "{\"time\":", 8) == 0; }

LocateState local_server_poll(LocalServer *server, uint16_t *port, Error *error) {
    Error line;
    OutputState state;
    while ((state = read_line(server, &line)) == OUTPUT_LINE) {
        if (!is_event(&line)) server->last_error = line;
        json_t *event = json_loads(line.text, 0, NULL);
        *port = (uint16_t)json_integer_value(json_object_get(event, "port"));
        const char *link = json_string_value(json_object_get(event, "link"));
        if (link) text_copy(server->web_link.text, sizeof server->web_link.text, link);
        json_decref(event);
        server->listening = *port != 0;
        if (!server->listening) continue;
        // Without the marker the game still runs, and resumes if it gets the same port again.
        if (server->port_marker.text[0] != '\0')
            file_write(server->port_marker.text, "", 0, WRITE_DURABLE, &(Error){0});
        return LOCATE_FOUND;
    }
    *error = server->last_error;
    return state == OUTPUT_ENDED ? LOCATE_FAILED : LOCATE_RUNNING;
}

bool local_server_take_warning(LocalServer *server, Error *warning) {
    while (server->listening && read_line(server, warning) == OUTPUT_LINE)
        if (!is_event(warning)) return true;
    return false;
}

bool local_server_has_ended(const LocalServer *server) {
    return subprocess_has_ended(&server->process);
}

// A link-local address is left out, because a friend would have to add their own interface to it.
AddressList local_server_addresses(const LocalServer *server) {
    if (!ip_is_any(server->bound)) return (AddressList){1, {{.ip = server->bound}}};
    const InterfaceAddresses all = lan_interface_addresses();
    AddressList list = {0};
    for (int v4 = 1; v4 >= (int)ip_is_v4(server->bound); v4--)
        for (const InterfaceAddress *one = all.items; one < all.items + all.count; one++)
            if (ip_is_v4(one->ip) == v4 && !ip_is_loopback(one->ip) && !ip_is_link_local(one->ip) &&
                list.count < ADDRESSES_MAX)
                list.items[list.count++].ip = one->ip;
    return list;
}

// `quit` tells the other players that the game is over, whereas after a signal they would wait for
// a restart. A server that is still cooking its first map is killed.
void local_server_stop(LocalServer *server) {
    if (server->process.id == 0) return;
    if (subprocess_stop(&server->process, server->listening ? "quit" : NULL, STOP_TIMEOUT_MS))
        file_remove(server->port_marker.text);
    *server = (LocalServer){0};
}
