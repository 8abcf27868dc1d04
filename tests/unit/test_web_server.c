// The web server, spoken to over loopback by a plain TCP socket.
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/merged_transport.h"
#include "server/web/web_server.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { PATIENCE_MS = 20000, LINKS = 2, BINARY = 0x82, TEXT = 0x81 };

#define UPGRADE                                                                                    \
    "GET /socket HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"                        \
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
#define HOST "Host: localhost\r\n"

typedef struct {
    Scratch *scratch;
    Clock clock;
    WebServer *server, *proxied; // The second lists loopback as a proxy.
    Transport *transport;        // Of both, merged.
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    scratch_setup((void **)&f->scratch);
    const char *const names[] = {"index.html",  "page.css",    "page.js",
                                 "client.wasm", "content.tar", "licences.txt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scratch_write(f->scratch, names[i], "plain body");
        scratch_write(f->scratch, path_format("%s.gz", names[i]).text, "packed body");
    }
    f->clock = clock_real();
    const Path folder = scratch_path(f->scratch, "");
    WebServerDesc desc = {&f->clock,
                          {.ip = IPV4_LOOPBACK},
                          LINKS,
                          folder.text,
                          .access.names = "play.example.org",
                          .request_wait_s = 1,
                          .silence_max_s = 2};
    f->server = web_server_create(&desc, &(Error){0});
    strcpy(desc.access.proxies, "127.0.0.1");
    f->proxied = web_server_create(&desc, &(Error){0});
    if (!f->server || !f->proxied) return -1;
    f->transport = merged_transport_create(web_server_transport(f->server),
                                           web_server_transport(f->proxied), LINKS);
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    f->transport->destroy(f->transport);
    web_server_destroy(f->server);
    web_server_destroy(f->proxied);
    scratch_teardown((void **)&f->scratch);
    memory_free(f);
    return 0;
}

static int call(const WebServer *server, const char *request) {
    struct sockaddr_storage to;
    const Address address = {.ip = IPV4_LOOPBACK, .port = web_server_port(server)};
    const socklen_t size = address_to_system(address, AF_INET, &to);
    const int caller = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(caller, (struct sockaddr *)&to, size), 0);
    send(caller, request, strlen(request), MSG_NOSIGNAL);
    return caller;
}

// Reads until the text ends with `end`; or if that is NULL, until the server hangs up.
static Path read_until(int caller, const char *end) {
    Path reply = {0};
    for (size_t size = 0; !(end && memmem(reply.text, size, end, strlen(end))); size++) {
        assert_true(size + 1 < sizeof reply.text);
        assert_int_equal(poll(&(struct pollfd){caller, POLLIN, 0}, 1, PATIENCE_MS), 1);
        if (read(caller, reply.text + size, 1) <= 0) break;
    }
    if (!end) close(caller);
    return reply;
}

static void assert_reply(const WebServer *server, const char *request, const char *part) {
    const Path reply = read_until(call(server, request), NULL);
    if (!strstr(reply.text, part)) fail_msg("no '%s' in: %s", part, reply.text);
}

static NetEvent await(Fixture *f, NetEventKind kind) {
    NetEvent event;
    struct pollfd sources[] = {{web_server_descriptor(f->server), POLLIN, 0},
                               {web_server_descriptor(f->proxied), POLLIN, 0}};
    while (!f->transport->receive(f->transport, &event))
        assert_true(poll(sources, COUNT_OF(sources), PATIENCE_MS) > 0);
    assert_int_equal(event.kind, kind);
    return event;
}

static int upgrade(const WebServer *server, const char *headers) {
    const int caller = call(server, path_format(UPGRADE "%s\r\n", headers).text);
    assert_non_null(strstr(read_until(caller, "\r\n\r\n").text, " 101 "));
    return caller;
}

// Of `size` letters, with a mask of zeros.
static void send_frame(int caller, uint8_t kind, uint16_t size) {
    uint8_t frame[8 + 2 * PACKET_SIZE_MAX] = {kind, 0x80 | 126, (uint8_t)(size >> 8),
                                              (uint8_t)size};
    memset(frame + 8, 'x', size);
    assert_int_equal(send(caller, frame, 8u + size, MSG_NOSIGNAL), 8 + size);
}

static void only_the_fixed_files_are_served(void **state) {
    const WebServer *server = ((Fixture *)*state)->server;
    assert_reply(server, "GET /?name=Ann HTTP/1.1\r\n" HOST "\r\n", "\r\n\r\nplain body");
    assert_reply(server, "GET / HTTP/1.1\r\n" HOST "\r\n", "Policy: default-src 'none'");
    assert_reply(server, "GET /page.js HTTP/1.1\r\n" HOST "Accept-Encoding: br, gzip\r\n\r\n",
                 "\r\n\r\npacked body");
    assert_reply(server, "GET /page.js.gz HTTP/1.1\r\n" HOST "\r\n", " 404 ");
    assert_reply(server, "GET /x/../../index.html HTTP/1.1\r\n" HOST "\r\n", " 404 ");
    assert_reply(server, "POST / HTTP/1.1\r\n" HOST "Content-Length: 0\r\n\r\n", " 405 ");

    const Path head = read_until(call(server, "HEAD / HTTP/1.1\r\n" HOST "\r\n"), NULL);
    assert_null(strstr(head.text, "body"));
    const char *etag = strstr(head.text, "ETag: ") + strlen("ETag: ");
    assert_reply(server, path_format("GET / HTTP/1.1\r\n" HOST "If-None-Match: %s", etag).text,
                 " 304 ");
}

static void other_origins_names_and_proxies_are_refused(void **state) {
    const Fixture *f = *state;
    assert_reply(f->server, UPGRADE HOST "Origin: http://other.example\r\n\r\n", "another site");
    assert_reply(f->server, UPGRADE HOST "Origin: http://localhost:81\r\n\r\n", "another site");
    assert_reply(f->server, UPGRADE HOST "Origin: null\r\n\r\n", "another site");
    assert_reply(f->server, UPGRADE "Host: other.example\r\nOrigin: http://other.example\r\n\r\n",
                 "server.web_names");
    assert_reply(f->server, UPGRADE HOST "X-Forwarded-For: 192.0.2.7\r\n\r\n", "is not in");
    assert_reply(f->proxied, UPGRADE HOST "\r\n", "must put its caller");
    assert_reply(f->server, "GET / HTTP/1.1\r\nHost: PLAY.example.org:80\r\n\r\n", " 200 ");
    assert_reply(f->server, "GET / HTTP/1.1\r\nHost: [::1]:80\r\n\r\n", " 200 ");
    assert_false(f->transport->receive(f->transport, &(NetEvent){0}));
}

static void only_a_listed_proxy_names_the_caller(void **state) {
    Fixture *f = *state;
    const int caller = upgrade(f->proxied, HOST "X-Forwarded-For: 127.0.0.1\r\n"
                                                "X-Forwarded-For: ::1, 192.0.2.7\r\n");
    Address address;
    memcpy(&address, await(f, NET_CONNECTED).data, sizeof address);
    assert_string_equal(ip_text(address.ip).text, "192.0.2.7");
    close(caller);

    const WebHeaders made_up = {.host = "localhost", .forwarded_for = "127.0.0.1"};
    assert_true(web_access_check(&(WebAccess){0}, &made_up, &address, &(Error){0}));
    assert_string_equal(ip_text(address.ip).text, "192.0.2.7");
}

static void packets_cross_and_the_last_one_outlives_the_link(void **state) {
    Fixture *f = *state;
    const int caller = upgrade(f->server, HOST "Origin: http://localhost\r\n");
    const LinkId link = await(f, NET_CONNECTED).link;
    send_frame(caller, BINARY & 0x7f, 200); // Two fragments of one message.
    send_frame(caller, 0x80, PACKET_SIZE_MAX - 200);
    const NetEvent packet = await(f, NET_PACKET);
    assert_int_equal(packet.link, link);
    assert_int_equal(packet.size, PACKET_SIZE_MAX);
    f->transport->send(f->transport, link, (const uint8_t *)"bye", 3);
    f->transport->close(f->transport, link);
    f->transport->flush(f->transport);
    assert_non_null(strstr(read_until(caller, NULL).text, "\x82\003bye"));
}

static void merged_transports_share_their_slots(void **state) {
    Fixture *f = *state;
    const int first = upgrade(f->server, HOST);
    const LinkId link = await(f, NET_CONNECTED).link;
    const int second = upgrade(f->proxied, HOST "X-Forwarded-For: 192.0.2.7\r\n");
    assert_int_not_equal(link_slot(await(f, NET_CONNECTED).link), link_slot(link));
    const int third = upgrade(f->server, HOST);
    poll(&(struct pollfd){web_server_descriptor(f->server), POLLIN, 0}, 1, PATIENCE_MS);
    assert_false(f->transport->receive(f->transport, &(NetEvent){0}));
    f->transport->flush(f->transport);
    read_until(third, NULL);
    close(first);
    assert_int_equal(await(f, NET_CLOSED).link, link);
    close(second);
}

static void oversize_and_text_messages_end_the_link(void **state) {
    Fixture *f = *state;
    for (int text = 0; text <= 1; text++) {
        const int caller = upgrade(f->server, HOST);
        await(f, NET_CONNECTED);
        send_frame(caller, text ? TEXT : BINARY, text ? 200 : PACKET_SIZE_MAX + 1);
        await(f, NET_CLOSED);
        close(caller);
    }
}

static void slow_oversize_and_deaf_callers_are_dropped(void **state) {
    Fixture *f = *state;
    char huge[20000] = "GET / HTTP/1.1\r\n" HOST "Cookie: ";
    memset(strchr(huge, '\0'), 'x', 19000);
    const char *const requests[] = {"", "GET / HTTP/1.1\r\nHo", "\x16\x03\x01 nonsense\r\n\r\n",
                                    huge};
    int callers[COUNT_OF(requests)];
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        callers[i] = call(f->server, requests[i]);

    const int deaf = upgrade(f->server, HOST);
    const LinkId link = await(f, NET_CONNECTED).link;
    for (int i = 0; i < 20000; i++) {
        f->transport->send(f->transport, link, (const uint8_t *)huge, PACKET_SIZE_MAX);
        f->transport->flush(f->transport);
    }
    assert_reply(f->server, "GET / HTTP/1.1\r\n" HOST "\r\n", " 200 ");
    assert_int_equal(await(f, NET_CLOSED).link, link);
    close(deaf);
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        assert_null(strstr(read_until(callers[i], NULL).text, " 200 "));
}

static void a_missing_client_says_how_to_build_it(void **state) {
    const Path folder = scratch_path(((Fixture *)*state)->scratch, "nothing");
    Error error;
    assert_null(web_server_create(&(WebServerDesc){.site_folder = folder.text}, &error));
    assert_non_null(strstr(error.text, "make web-client"));
}

#define WITH_SERVERS(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SERVERS(only_the_fixed_files_are_served),
        WITH_SERVERS(other_origins_names_and_proxies_are_refused),
        WITH_SERVERS(only_a_listed_proxy_names_the_caller),
        WITH_SERVERS(packets_cross_and_the_last_one_outlives_the_link),
        WITH_SERVERS(merged_transports_share_their_slots),
        WITH_SERVERS(oversize_and_text_messages_end_the_link),
        WITH_SERVERS(slow_oversize_and_deaf_callers_are_dropped),
        WITH_SERVERS(a_missing_client_says_how_to_build_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
