#include "shared/system/socket_hook.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORTED __attribute__((used, visibility("default")))

static _Thread_local SocketHook *current;

void socket_hook_set(SocketHook *hook) { current = hook; }
SocketHook *socket_hook_get(void) { return current; }

EXPORTED ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    if (!current || fd != current->descriptor) return syscall(SYS_sendmsg, fd, message, flags);
    const struct iovec *parts = message->msg_iov, *end = parts + message->msg_iovlen;
    size_t size = 0;
    for (const struct iovec *part = parts; part < end; part++)
        size += part->iov_len;
    if (size > DATAGRAM_SIZE_MAX) return 0;
    const struct sockaddr_in *to = message->msg_name;
    Datagram *datagram = current->queue(current, to->sin_addr.s_addr);
    for (const struct iovec *part = parts; part < end; part++) {
        memcpy(datagram->data + datagram->size, part->iov_base, part->iov_len);
        datagram->size += part->iov_len;
    }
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
