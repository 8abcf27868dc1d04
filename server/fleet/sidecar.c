#include "server/fleet/sidecar.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/memory.h"
#include "shared/system/files.h"

enum {
    TIMEOUT_MS = 2000,
    ANSWER_SIZE_MAX = 2 << 20, // Kubernetes stores no object over 1.5 MiB.
    HTTP_OK = 200,
};

struct Sidecar {
    CURL *handle;
    struct curl_slist headers;
    uint16_t port;
    Bytes received;
    json_t *answer;
};

static size_t receive(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Bytes *received = context;
    if (size > ANSWER_SIZE_MAX - received->size) return 0;
    received->data = memory_resize(received->data, received->size + size, 1);
    memcpy(received->data + received->size, data, size);
    received->size += size;
    return size;
}

Sidecar *sidecar_create(uint16_t port, Error *error) {
    CURL *handle = curl_easy_init();
    if (!handle) {
        error_format(error, "libcurl cannot start");
        return NULL;
    }
    Sidecar *sidecar = NEW(Sidecar, 1);
    *sidecar = (Sidecar){
        .handle = handle, .headers = {.data = "Content-Type: application/json"}, .port = port};
    curl_easy_setopt(handle, CURLOPT_PROXY, ""); // Ignores proxy variables.
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, &sidecar->headers);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &sidecar->received);
    return sidecar;
}

void sidecar_destroy(Sidecar *sidecar) {
    curl_easy_cleanup(sidecar->handle);
    json_decref(sidecar->answer);
    memory_free(sidecar);
}

static CURLcode exchange(Sidecar *sidecar, const char *method, const char *path,
                         const json_t *body) {
    const Path url = path_format("http://127.0.0.1:%u%s", sidecar->port, path);
    char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    curl_easy_setopt(sidecar->handle, CURLOPT_URL, url.text);
    curl_easy_setopt(sidecar->handle, CURLOPT_CUSTOMREQUEST, method);
    if (text)
        curl_easy_setopt(sidecar->handle, CURLOPT_POSTFIELDS, text);
    else
        curl_easy_setopt(sidecar->handle, CURLOPT_HTTPGET, 1L);
    const CURLcode code = curl_easy_perform(sidecar->handle);
    free(text);
    json_decref(sidecar->answer);
    sidecar->answer = json_loadb((char *)sidecar->received.data, sidecar->received.size, 0, NULL);
    bytes_free(&sidecar->received);
    return code;
}

Reply sidecar_ask(Sidecar *sidecar, const char *method, const char *path, json_t *body,
                  Error *error) {
    const CURLcode code = exchange(sidecar, method, path, body);
    json_decref(body);
    if (code != CURLE_OK) {
        error_format(error, "no answer from the sidecar on port %u: %s", sidecar->port,
                     curl_easy_strerror(code));
        return REPLY_NONE;
    }
    long status = 0;
    curl_easy_getinfo(sidecar->handle, CURLINFO_RESPONSE_CODE, &status);
    if (status == HTTP_OK) return REPLY_DONE;
    const char *reason = json_string_value(json_object_get(sidecar->answer, "message"));
    error_format(error, "the sidecar refused %s %s with status %ld: %s", method, path, status,
                 reason ? reason : "no reason given");
    return REPLY_REFUSED;
}

json_t *sidecar_answer(const Sidecar *sidecar) { return sidecar->answer; }
