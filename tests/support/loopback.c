#include "tests/support/loopback.h"

#include <netinet/in.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define PATIENCE_US (20 * SECOND_US)

Address loopback_address(uint16_t port) { return (Address){.ip = IPV4_LOOPBACK, .port = port}; }

int loopback_bind(uint16_t *port) {
    const int holder = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(holder, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(holder, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return holder;
}

NetEvent loopback_await(Transport *transport) {
    Clock clock = clock_real();
    const int64_t deadline_us = clock_now_us(&clock) + PATIENCE_US;
    NetEvent event;
    transport->flush(transport);
    while (!transport->receive(transport, &event)) {
        assert_true(clock_now_us(&clock) < deadline_us);
        transport->wait(transport, clock_now_us(&clock) + 10 * MILLISECOND_US);
    }
    return event;
}
