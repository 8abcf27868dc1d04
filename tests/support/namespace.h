// Network namespaces, each of which stands for one machine. Nothing in them can reach the real
// network. Sockets and processes stay in the namespace that the test was in when it made them.
#pragma once

typedef struct {
    int descriptor;
} Namespace;

// Makes a namespace whose loopback is up, and enters it. Where that is not allowed, it skips the
// test with a message. The test program cannot return to the real network afterwards.
Namespace namespace_create(void);
void namespace_enter(Namespace space);
void namespace_destroy(Namespace space); // It lasts while a socket or a process is in it.

// Runs a shell command, such as "ip address add 192.0.2.1/24 dev wire", in the namespace, and
// leaves the test there. The test fails if the command does.
__attribute__((format(printf, 2, 3))) void namespace_run(Namespace space, const char *format, ...);

// Joins two namespaces with a virtual cable, whose interface is called "wire" at both ends. The
// first gets 192.0.2.1/24 and 2001:db8::1/64, and the second 192.0.2.2/24 and 2001:db8::2/64.
void namespace_connect(Namespace first, Namespace second);
