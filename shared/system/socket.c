#include "shared/system/socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <netinet/udp.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "shared/base/memory.h"
#include "shared/system/clock.h"

bool udp_port_is_free(Ip ip, uint16_t port) {
    const struct sockaddr_in address = {AF_INET, htons(port), {ip_to_v4(ip)}, {0}};
    const int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0) return false;
    const bool bound = bind(probe, (const struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return bound;
}

void socket_drop_by_size(int socket, uint32_t size_max) {
    enum { EMPTY = sizeof(struct udphdr) };
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, EMPTY, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, EMPTY + size_max, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX), // Keep.
        BPF_STMT(BPF_RET | BPF_K, 0),          // Drop.
    };
    const struct sock_fprog program = {COUNT_OF(code), code};
    setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
}

struct SocketSet {
    int epoll;
    uint16_t capacity;
    struct epoll_event *events;
};

SocketSet *socket_set_create(uint16_t capacity) {
    const int epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0) return NULL;
    SocketSet *set = NEW(SocketSet, 1);
    *set = (SocketSet){epoll, capacity, NEW(struct epoll_event, capacity)};
    return set;
}

void socket_set_destroy(SocketSet *set) {
    close(set->epoll);
    memory_free(set->events);
    memory_free(set);
}

void socket_set_add(SocketSet *set, int socket, uint16_t index) {
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    epoll_ctl(set->epoll, EPOLL_CTL_ADD, socket, &(struct epoll_event){EPOLLIN, {.u32 = index}});
}

int socket_set_ready(SocketSet *set, uint16_t *indexes) {
    const int count = epoll_wait(set->epoll, set->events, set->capacity, 0);
    for (int i = 0; i < count; i++)
        indexes[i] = (uint16_t)set->events[i].data.u32;
    return MAX(count, 0);
}

void socket_set_wait(const SocketSet *set, int64_t longest_us) {
    const struct timespec timeout = timespec_from_us(longest_us);
    ppoll(&(struct pollfd){set->epoll, POLLIN, 0}, 1, &timeout, NULL);
}

int socket_set_descriptor(const SocketSet *set) { return set->epoll; }
