#include "server/web/http.h"

#include <libwebsockets.h>

#include "shared/base/util.h"

enum { CHUNK_SIZE = 32 << 10 };

#define COMMON_HEADERS                                                                             \
    "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "          \
    "style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "   \
    "frame-ancestors 'none'\r\n"                                                                   \
    "Cross-Origin-Resource-Policy: same-origin\r\n"                                                \
    "X-Content-Type-Options: nosniff\r\n"                                                          \
    "Referrer-Policy: no-referrer\r\n"                                                             \
    "Cache-Control: no-cache\r\n"                                                                  \
    "Connection: close\r\n"

// libwebsockets buffers whatever the socket does not take at once.
static bool put(struct lws *socket, const void *data, size_t size) {
    uint8_t buffer[LWS_PRE + CHUNK_SIZE];
    memcpy(buffer + LWS_PRE, data, size);
    return lws_write(socket, buffer + LWS_PRE, size, LWS_WRITE_HTTP) >= 0;
}

static bool refuse(struct lws *socket, const char *status, const char *reason) {
    const Path response = path_format("HTTP/1.1 %s\r\n" COMMON_HEADERS "Allow: GET, HEAD\r\n"
                                      "Content-Type: text/plain\r\nContent-Length: %zu\r\n\r\n%s\n",
                                      status, strlen(reason) + 1, reason);
    put(socket, response.text, strlen(response.text));
    return false;
}

// False if it is too long.
static bool read_header(struct lws *socket, enum lws_token_indexes name, char text[HEADER_SIZE]) {
    text[0] = '\0';
    return lws_hdr_copy(socket, text, HEADER_SIZE, name) >= 0;
}

bool http_admit(struct lws *socket, const WebAccess *access, Address *caller) {
    WebHeaders headers;
    if (!read_header(socket, WSI_TOKEN_HOST, headers.host) ||
        !read_header(socket, WSI_TOKEN_ORIGIN, headers.origin) ||
        !read_header(socket, WSI_TOKEN_X_FORWARDED_FOR, headers.forwarded_for))
        return refuse(socket, "431 Request Header Fields Too Large", "a header is too long");
    Error error;
    return web_access_check(access, &headers, caller, &error) ||
           refuse(socket, "403 Forbidden", error.text);
}

static bool header_has(struct lws *socket, enum lws_token_indexes name, const char *word) {
    char text[HEADER_SIZE];
    return read_header(socket, name, text) && strstr(text, word);
}

bool http_begin_response(struct lws *socket, const Site *site, const char *path, HttpBody *body) {
    const bool get = lws_hdr_total_length(socket, WSI_TOKEN_GET_URI) > 0;
    if (!get && lws_hdr_total_length(socket, WSI_TOKEN_HEAD_URI) == 0)
        return refuse(socket, "405 Method Not Allowed", "only GET and HEAD are served");
    const SiteFile *file = site_find(site, path);
    if (!file) return refuse(socket, "404 Not Found", "there is no such file");

    const bool cached = header_has(socket, WSI_TOKEN_HTTP_IF_NONE_MATCH, file->etag);
    const bool gzip = header_has(socket, WSI_TOKEN_HTTP_ACCEPT_ENCODING, "gzip");
    const Bytes *bytes = gzip ? &file->gzipped : &file->plain;
    // The page counts decoded bytes, so its progress bar needs X-Decoded-Length.
    const Path head =
        path_format("HTTP/1.1 %s\r\n" COMMON_HEADERS "Content-Type: %s\r\nContent-Length: %zu\r\n%s"
                    "X-Decoded-Length: %zu\r\nVary: Accept-Encoding\r\nETag: %s\r\n\r\n",
                    cached ? "304 Not Modified" : "200 OK", file->type, bytes->size,
                    gzip ? "Content-Encoding: gzip\r\n" : "", file->plain.size, file->etag);
    *body = (HttpBody){bytes->data, get && !cached ? bytes->size : 0};
    return put(socket, head.text, strlen(head.text)) && body->size > 0;
}

bool http_continue_response(struct lws *socket, HttpBody *body) {
    const size_t size = MIN(body->size, CHUNK_SIZE);
    if (size == 0 || !put(socket, body->data, size)) return false;
    *body = (HttpBody){body->data + size, body->size - size};
    return true;
}
