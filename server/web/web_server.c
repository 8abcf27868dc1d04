#include "server/web/web_server.h"

#include <errno.h>
#include <libwebsockets.h>
#include <sys/queue.h>

#include "server/web/http.h"
#include "server/web/web_links.h"
#include "shared/base/rate_limit.h"
#include "shared/system/socket.h"
#include "shared/system/tcp.h"
#include "shared/system/thread.h"

// A request is a connection that is not, or not yet, a WebSocket.
enum { REQUESTS_MAX = 512, REQUESTS_PER_ADDRESS_MAX = 64 };
enum { HEADERS_SIZE_MAX = 8192, DOWNLOAD_MAX_S = 120, CLOSING_MAX_S = 2 };
enum { KEEP = 0, HANG_UP = -1 }; // What a callback tells libwebsockets.
// A client sends about 70 packets a second, and several hundred while it downloads a map.
static const RateLimit PACKETS = {8192, SECOND_US / 4000};

typedef struct Connection {
    TAILQ_ENTRY(Connection) entry;
    struct lws *socket;
    Address caller;
    HttpBody body;
    bool upgraded, closing;
    uint16_t slot; // Once it is upgraded.
    RateLimiter packets;
    NetEvent arriving;
} Connection;

TAILQ_HEAD(Connections, Connection);

struct WebServer {
    WebServerDesc desc;
    Site site;
    WebLinks *links;
    int listener;
    lws_retry_bo_t keep_alive;
    struct lws_context *context;
    Thread thread;
    atomic_bool stopping;

    // Only the web server's thread uses these. Each list has its oldest first.
    struct Connections requests, web_sockets;
    Connection *adopting; // Being handed to libwebsockets, which may destroy it at once.
};

static struct Connections *list_of(WebServer *server, const Connection *connection) {
    return connection->upgraded ? &server->web_sockets : &server->requests;
}

static void forget(WebServer *server, Connection *connection) {
    if (connection->upgraded) web_links_release(server->links, connection->slot);
    if (connection == server->adopting) server->adopting = NULL;
    TAILQ_REMOVE(list_of(server, connection), connection, entry);
    memory_free(connection);
}

// Refuses an address that has too many requests open. If all addresses together have, the oldest
// request is closed, so that idle connections cannot lock others out.
static bool make_room(WebServer *server, Ip caller) {
    unsigned count = 0, own_count = 0;
    const Connection *request;
    TAILQ_FOREACH(request, &server->requests, entry) {
        count++;
        own_count += ip_equal(ip_group(request->caller.ip), ip_group(caller));
    }
    if (own_count >= REQUESTS_PER_ADDRESS_MAX && !ip_is_loopback(caller) &&
        !web_access_is_proxy(&server->desc.access, caller))
        return false;
    if (count >= REQUESTS_MAX)
        lws_set_timeout(TAILQ_FIRST(&server->requests)->socket, PENDING_TIMEOUT_USER_OK,
                        LWS_TO_KILL_SYNC);
    return true;
}

static void accept_caller(WebServer *server, struct lws_vhost *host) {
    Address caller;
    const int socket = tcp_accept(server->listener, server->desc.silence_max_s * 1000u, &caller);
    if (socket < 0) return;
    if (!make_room(server, caller.ip)) {
        descriptor_close(socket);
        return;
    }
    Connection *connection = server->adopting = NEW(Connection, 1);
    connection->caller = caller;
    TAILQ_INSERT_TAIL(&server->requests, connection, entry);
    struct lws *adopted = lws_adopt_descriptor_vhost_via_info(&(lws_adopt_desc_t){
        host, LWS_ADOPT_SOCKET | LWS_ADOPT_HTTP, {.sockfd = socket}, .opaque = connection});
    if (server->adopting && adopted) connection->socket = adopted;
    if (server->adopting && !adopted) forget(server, connection);
    server->adopting = NULL;
}

static int continue_if(Connection *connection, bool more) {
    if (more) lws_callback_on_writable(connection->socket);
    return more ? KEEP : HANG_UP;
}

static int serve_file(WebServer *server, Connection *connection, const char *path) {
    struct lws *socket = connection->socket;
    Address caller = connection->caller;
    lws_set_timeout(socket, PENDING_TIMEOUT_USER_OK, DOWNLOAD_MAX_S);
    return continue_if(connection,
                       http_admit(socket, &server->desc.access, &caller) &&
                           http_begin_response(socket, &server->site, path, &connection->body));
}

static int open_link(WebServer *server, Connection *connection) {
    if (!web_links_open(server->links, connection->caller, &connection->slot)) return HANG_UP;
    TAILQ_REMOVE(&server->requests, connection, entry);
    connection->upgraded = true;
    TAILQ_INSERT_TAIL(&server->web_sockets, connection, entry);
    return KEEP;
}

// A message may come in several parts.
static int take_part(WebServer *server, Connection *connection, const void *data, size_t size) {
    NetEvent *packet = &connection->arriving;
    if (!lws_frame_is_binary(connection->socket) || size > sizeof packet->data - packet->size ||
        !rate_limiter_take(&connection->packets, PACKETS, clock_now_us(server->desc.clock)))
        return HANG_UP;
    if (size > 0) memcpy(packet->data + packet->size, data, size);
    packet->size += (uint16_t)size;
    if (!lws_is_final_fragment(connection->socket)) return KEEP;
    web_links_put(server->links, connection->slot, packet);
    packet->size = 0;
    return KEEP;
}

static int send_packets(WebServer *server, Connection *connection) {
    uint8_t buffer[LWS_PRE + PACKET_SIZE_MAX];
    NetEvent packet;
    while (!lws_send_pipe_choked(connection->socket)) {
        if (!web_links_take(server->links, connection->slot, &packet))
            return connection->closing ? HANG_UP : KEEP;
        memcpy(buffer + LWS_PRE, packet.data, packet.size);
        if (lws_write(connection->socket, buffer + LWS_PRE, packet.size, LWS_WRITE_BINARY) < 0)
            return HANG_UP;
    }
    return continue_if(connection, true);
}

// Runs when the game has flushed. A link that the game has closed still sends its last packets,
// which may hold the Refuse.
static void request_writes(WebServer *server) {
    Connection *connection;
    TAILQ_FOREACH(connection, &server->web_sockets, entry) {
        const WebLinkState state = web_links_state(server->links, connection->slot);
        if (state.closed && !connection->closing)
            lws_set_timeout(connection->socket, PENDING_TIMEOUT_USER_OK, CLOSING_MAX_S);
        connection->closing = state.closed;
        if (state.has_packets || state.closed) lws_callback_on_writable(connection->socket);
    }
}

static int handle_connection(WebServer *server, Connection *connection,
                             enum lws_callback_reasons reason, const void *data, size_t size) {
    struct lws *socket = connection->socket;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return serve_file(server, connection, data);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return continue_if(connection, http_continue_response(socket, &connection->body));
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return strcasecmp(data, "websocket") == 0 &&
                       http_admit(socket, &server->desc.access, &connection->caller)
                   ? KEEP
                   : HANG_UP;
    case LWS_CALLBACK_ESTABLISHED:
        return open_link(server, connection);
    case LWS_CALLBACK_RECEIVE:
        return connection->upgraded ? take_part(server, connection, data, size) : HANG_UP;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return connection->upgraded ? send_packets(server, connection) : HANG_UP;
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(socket, NULL);
        forget(server, connection);
        return KEEP;
    default:
        return KEEP;
    }
}

static int handle(struct lws *socket, enum lws_callback_reasons reason, void *user, void *data,
                  size_t size) {
    (void)user;
    if (!socket) return KEEP;
    WebServer *server = lws_context_user(lws_get_context(socket));
    if (reason == LWS_CALLBACK_EVENT_WAIT_CANCELLED) {
        request_writes(server);
    } else if (reason == LWS_CALLBACK_RAW_RX_FILE) {
        accept_caller(server, lws_get_vhost(socket));
    } else if (lws_get_opaque_user_data(socket)) {
        Connection *connection = lws_get_opaque_user_data(socket);
        connection->socket = socket;
        return handle_connection(server, connection, reason, data, size);
    }
    return KEEP;
}

static void *run(void *argument) {
    WebServer *server = argument;
    while (!server->stopping)
        lws_service(server->context, 0);
    Connection *connection;
    TAILQ_FOREACH(connection, &server->web_sockets, entry) send_packets(server, connection);
    return NULL;
}

static void wake_thread(void *server) { lws_cancel_service(((WebServer *)server)->context); }

// We accept connections ourselves, to apply limits before libwebsockets spends memory on them. It
// watches the listener as a plain file, and closes it at the end.
static bool start_library(WebServer *server) {
    static const struct lws_protocols protocols[] = {{.name = "tickwarp", .callback = handle}, {0}};
    const WebServerDesc *desc = &server->desc;
    server->keep_alive = (lws_retry_bo_t){.secs_since_valid_ping = desc->silence_max_s / 2,
                                          .secs_since_valid_hangup = desc->silence_max_s};
    lws_set_log_level(0, NULL);
    server->context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .user = server,
        .uid = -1,
        .gid = -1,
        .fd_limit_per_thread = 2u * REQUESTS_MAX + desc->link_count,
        .max_http_header_data = HEADERS_SIZE_MAX,
        .max_http_header_pool = 2 * REQUESTS_MAX,
        .timeout_secs = desc->request_wait_s,
        .timeout_secs_ah_idle = desc->request_wait_s,
        .retry_and_idle_policy = &server->keep_alive});
    if (server->context)
        return lws_adopt_descriptor_vhost(
            lws_get_vhost_by_name(server->context, "default"), LWS_ADOPT_RAW_FILE_DESC,
            (lws_sock_file_fd_type){.filefd = server->listener}, protocols->name, NULL);
    descriptor_close(server->listener);
    return false;
}

static bool start(WebServer *server, Error *error) {
    WebServerDesc *desc = &server->desc;
    if (!site_load(&server->site, desc->site_folder, error)) return false;
    server->links = web_links_create(desc->clock, desc->link_count, wake_thread, server);
    if (!server->links || (server->listener = tcp_listen(&desc->address)) < 0)
        return FAIL(error, "cannot listen on %s, TCP port %u: %s",
                    address_host_text(desc->address).text, desc->address.port, strerror(errno));
    return start_library(server) || FAIL(error, "libwebsockets cannot start");
}

static void release(WebServer *server) {
    if (server->context) lws_context_destroy(server->context);
    web_links_destroy(server->links);
    site_free(&server->site);
    memory_free(server);
}

WebServer *web_server_create(const WebServerDesc *desc, Error *error) {
    WebServer *server = NEW(WebServer, 1);
    server->desc = *desc;
    TAILQ_INIT(&server->requests);
    TAILQ_INIT(&server->web_sockets);
    if (!start(server, error)) {
        release(server);
        return NULL;
    }
    server->thread = thread_start(run, server);
    return server;
}

void web_server_destroy(WebServer *server) {
    if (!server) return;
    server->stopping = true;
    wake_thread(server);
    thread_join(server->thread);
    release(server);
}

uint16_t web_server_port(const WebServer *server) { return server->desc.address.port; }
Transport *web_server_transport(WebServer *server) { return web_links_transport(server->links); }
int web_server_descriptor(const WebServer *server) { return web_links_descriptor(server->links); }
