#include "shared/system/socket_hook.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shared/system/udp.h"

#define EXPORTED __attribute__((used, visibility("default")))

static _Thread_local SocketHook *current;

void socket_hook_set(SocketHook *hook) { current = hook; }
SocketHook *socket_hook_get(void) { return current; }

EXPORTED ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    if (!current || fd != current->descriptor) return syscall(SYS_sendmsg, fd, message, flags);
    uint8_t data[DATAGRAM_SIZE_MAX];
    size_t size = 0;
    for (size_t i = 0; i < message->msg_iovlen; i++) {
        const struct iovec *part = &message->msg_iov[i];
        if (part->iov_len > sizeof data - size) return 0;
        memcpy(data + size, part->iov_base, part->iov_len);
        size += part->iov_len;
    }
    const struct sockaddr_in *to = message->msg_name;
    current->send(current, to->sin_addr.s_addr, data, size);
    return (ssize_t)size;
}

EXPORTED ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
    if (!current || fd != current->descriptor) return syscall(SYS_recvmsg, fd, message, flags);
    const size_t size =
        current->receive(current, message->msg_iov->iov_base, message->msg_iov->iov_len);
    *(struct sockaddr_in *)message->msg_name = (struct sockaddr_in){.sin_family = AF_INET};
    message->msg_flags = 0;
    if (size > 0) return (ssize_t)size;
    errno = EWOULDBLOCK;
    return -1;
}
