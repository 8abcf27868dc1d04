// Takes over the datagrams of a library that does its own socket calls and knows only IPv4.
//
// The program defines sendmsg() and recvmsg() itself, so the dynamic linker sends the library's
// calls there. Replacing the library's own functions would not work if it was linked with
// -Bsymbolic-functions. All calls go straight to the kernel, except on a thread that has set a
// hook.
#pragma once

#include "shared/system/udp.h"

typedef struct SocketHook SocketHook;
struct SocketHook {
    int descriptor; // Calls for any other descriptor go to the kernel.
    // Returns an empty datagram to fill in. `ipv4` is the address that the library sends to.
    Datagram *(*queue)(SocketHook *hook, uint32_t ipv4);
    // Returns the datagram's size, or 0 if there is none. The library sees 0.0.0.0 as its sender.
    size_t (*receive)(SocketHook *hook, uint8_t *data, size_t capacity);
};

void socket_hook_set(SocketHook *hook); // For the calling thread. NULL removes it.
SocketHook *socket_hook_get(void);
