// Decides whether a web request is served, and from which address it really comes.
#pragma once

#include "shared/system/address.h"

enum { WEB_LIST_SIZE = 1024, HEADER_SIZE = 512 };

// The settings server.web_names and server.web_proxies, which are comma-separated lists.
typedef struct {
    char names[WEB_LIST_SIZE];   // Host names that browsers may use, besides this machine's own.
    char proxies[WEB_LIST_SIZE]; // The addresses whose X-Forwarded-For is believed.
} WebAccess;

// A header that is missing is empty.
typedef struct {
    char host[HEADER_SIZE], origin[HEADER_SIZE], forwarded_for[HEADER_SIZE];
} WebHeaders;

bool web_access_is_proxy(const WebAccess *access, Ip ip);
// `caller` is the socket's peer. If that is a listed proxy, it becomes the forwarded address.
bool web_access_check(const WebAccess *access, const WebHeaders *headers, Address *caller,
                      Error *error);
