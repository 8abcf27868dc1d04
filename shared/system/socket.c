#include "shared/system/socket.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "shared/base/memory.h"
#include "shared/system/clock.h"

void socket_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

bool socket_bind(int socket, int family, Address *address) {
    struct sockaddr_storage system;
    struct sockaddr *name = (struct sockaddr *)&system;
    socklen_t size = address_to_system(*address, family, &system);
    if (bind(socket, name, size) != 0 || getsockname(socket, name, &size) != 0) return false;
    *address = address_from_system(name);
    return true;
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

void descriptor_close(int descriptor) {
    const int cause = errno;
    close(descriptor);
    errno = cause;
}

int wakeup_create(void) { return eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC); }
void wakeup_signal(int wakeup) { eventfd_write(wakeup, 1); }
void wakeup_clear(int wakeup) { eventfd_read(wakeup, &(eventfd_t){0}); }
