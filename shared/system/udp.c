#include "shared/system/udp.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdalign.h>
#include <unistd.h>

#include "shared/base/memory.h"
#include "shared/base/util.h"
#include "shared/system/socket.h"

enum {
    // If the kernel grants it, this holds minutes of tick inputs for a stopped process.
    BUFFER_BYTES = 4 << 20,
    LISTENER_BATCH = 64,
    DIALLER_BATCH = 4, // Small, because one process may open thousands of these sockets.
};

// A datagram, and the parts of it that the system's message header points to.
typedef struct {
    struct iovec bytes;
    struct sockaddr_storage remote;
    alignas(struct cmsghdr) uint8_t control[CMSG_SPACE(sizeof(struct in6_pktinfo))];
    Datagram datagram;
} Slot;

typedef struct {
    struct mmsghdr *headers;
    Slot *slots;
    unsigned count;
} Batch;

struct UdpSocket {
    int descriptor, family;
    unsigned capacity, read_count;
    Batch in, out;
};

static struct msghdr header_for_reading(Slot *slot) {
    slot->bytes = (struct iovec){slot->datagram.data, DATAGRAM_SIZE_MAX};
    return (struct msghdr){.msg_name = &slot->remote,
                           .msg_namelen = sizeof slot->remote,
                           .msg_iov = &slot->bytes,
                           .msg_iovlen = 1,
                           .msg_control = slot->control,
                           .msg_controllen = sizeof slot->control};
}

static UdpSocket *open_socket(Ip ip, unsigned capacity) {
    const int family = ip_is_v4(ip) ? AF_INET : AF_INET6;
    const int descriptor = socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return NULL;
    socket_option(descriptor, SOL_SOCKET, SO_RCVBUF, BUFFER_BYTES);
    socket_option(descriptor, SOL_SOCKET, SO_SNDBUF, BUFFER_BYTES);
    UdpSocket *udp = NEW(UdpSocket, 1);
    *udp = (UdpSocket){.descriptor = descriptor,
                       .family = family,
                       .capacity = capacity,
                       .in = {NEW(struct mmsghdr, capacity), NEW(Slot, capacity), 0},
                       .out = {NEW(struct mmsghdr, capacity), NEW(Slot, capacity), 0}};
    for (unsigned i = 0; i < capacity; i++)
        udp->in.headers[i].msg_hdr = header_for_reading(&udp->in.slots[i]);
    return udp;
}

UdpSocket *udp_open_for(Ip remote) { return open_socket(remote, DIALLER_BATCH); }

UdpSocket *udp_listen(Address *address) {
    UdpSocket *udp = open_socket(address->ip, LISTENER_BATCH);
    if (!udp && errno == EAFNOSUPPORT && ip_is_any(address->ip)) {
        address->ip = IPV4_ANY;
        udp = open_socket(address->ip, LISTENER_BATCH);
    }
    if (!udp) return NULL;
    if (udp->family == AF_INET6) {
        socket_option(udp->descriptor, IPPROTO_IPV6, IPV6_V6ONLY, false);
        socket_option(udp->descriptor, IPPROTO_IPV6, IPV6_RECVPKTINFO, ip_is_any(address->ip));
    } else {
        socket_option(udp->descriptor, IPPROTO_IP, IP_PKTINFO, ip_is_any(address->ip));
    }
    if (socket_bind(udp->descriptor, udp->family, address)) return udp;
    const int cause = errno;
    udp_close(udp);
    errno = cause;
    return NULL;
}

void udp_close(UdpSocket *udp) {
    close(udp->descriptor);
    memory_free(udp->in.headers);
    memory_free(udp->in.slots);
    memory_free(udp->out.headers);
    memory_free(udp->out.slots);
    memory_free(udp);
}

int udp_descriptor(const UdpSocket *udp) { return udp->descriptor; }

bool udp_port_is_free(Ip ip, uint16_t port) {
    UdpSocket *udp = udp_listen(&(Address){.ip = ip, .port = port});
    if (!udp) return false;
    udp_close(udp);
    return true;
}

// Packet information is the only control message that the socket has asked for.
static Ip read_local_address(const struct msghdr *header) {
    const struct cmsghdr *control = CMSG_FIRSTHDR(header);
    Ip ip = IPV6_ANY;
    if (control && control->cmsg_level == IPPROTO_IPV6)
        memcpy(&ip, &((const struct in6_pktinfo *)CMSG_DATA(control))->ipi6_addr, sizeof ip);
    else if (control)
        ip = ip_from_v4(((const struct in_pktinfo *)CMSG_DATA(control))->ipi_addr.s_addr);
    return ip;
}

bool udp_read_batch(UdpSocket *udp) {
    Batch *in = &udp->in;
    const int count = recvmmsg(udp->descriptor, in->headers, udp->capacity, 0, NULL);
    in->count = (unsigned)MAX(count, 0);
    udp->read_count = 0;
    for (unsigned i = 0; i < in->count; i++) {
        Slot *slot = &in->slots[i];
        slot->datagram.path.remote = address_from_system((struct sockaddr *)&slot->remote);
        slot->datagram.path.local = read_local_address(&in->headers[i].msg_hdr);
        const bool oversize = in->headers[i].msg_hdr.msg_flags & MSG_TRUNC;
        slot->datagram.size = oversize ? 0 : in->headers[i].msg_len;
        in->headers[i].msg_hdr = header_for_reading(slot);
    }
    return in->count == udp->capacity;
}

bool udp_has_unread(const UdpSocket *udp) { return udp->read_count < udp->in.count; }

const Datagram *udp_next(UdpSocket *udp) {
    return udp_has_unread(udp) ? &udp->in.slots[udp->read_count++].datagram : NULL;
}

Datagram *udp_queue(UdpSocket *udp, const UdpPath *path) {
    if (udp->out.count == udp->capacity) udp_flush(udp);
    Datagram *datagram = &udp->out.slots[udp->out.count++].datagram;
    datagram->path = *path;
    datagram->size = 0;
    return datagram;
}

// Returns the size of the control message.
static size_t write_control(Slot *slot, int level, int type, const void *data, size_t size) {
    struct cmsghdr *control = (struct cmsghdr *)slot->control;
    *control = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(control), data, size);
    return CMSG_LEN(size);
}

static size_t write_local_address(Slot *slot) {
    const Ip local = slot->datagram.path.local;
    if (ip_equal(local, IPV6_ANY)) return 0;
    if (ip_is_v4(local)) {
        const struct in_pktinfo info = {.ipi_spec_dst = {ip_to_v4(local)}};
        return write_control(slot, IPPROTO_IP, IP_PKTINFO, &info, sizeof info);
    }
    struct in6_pktinfo info = {.ipi6_ifindex = slot->datagram.path.remote.scope_id};
    memcpy(&info.ipi6_addr, &local, sizeof local);
    return write_control(slot, IPPROTO_IPV6, IPV6_PKTINFO, &info, sizeof info);
}

void udp_flush(UdpSocket *udp) {
    Batch *out = &udp->out;
    for (unsigned i = 0; i < out->count; i++) {
        Slot *slot = &out->slots[i];
        slot->bytes = (struct iovec){slot->datagram.data, slot->datagram.size};
        out->headers[i].msg_hdr =
            (struct msghdr){.msg_name = &slot->remote,
                            .msg_namelen = address_to_system(slot->datagram.path.remote,
                                                             udp->family, &slot->remote),
                            .msg_iov = &slot->bytes,
                            .msg_iovlen = 1,
                            .msg_control = slot->control,
                            .msg_controllen = write_local_address(slot)};
    }
    for (unsigned done = 0; done < out->count;) {
        const int sent = sendmmsg(udp->descriptor, out->headers + done, out->count - done, 0);
        done += (unsigned)MAX(sent, 1);
    }
    out->count = 0;
}
