// Reads requests' headers and writes responses, for web_server.c.
#pragma once

#include "server/web/access.h"
#include "server/web/site.h"

struct lws;

// The part of a response that has yet to be sent.
typedef struct {
    const uint8_t *data;
    size_t size;
} HttpBody;

// Runs web_access_check(). If that refuses the request, this answers it and returns false.
bool http_admit(struct lws *socket, const WebAccess *access, Address *caller);
// These two return whether more must be sent. Each connection carries one request.
bool http_begin_response(struct lws *socket, const Site *site, const char *path, HttpBody *body);
bool http_continue_response(struct lws *socket, HttpBody *body);
