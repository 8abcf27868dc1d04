// Requests to the REST interface of Agones' sidecar, on this machine. They block.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "shared/base/error.h"

typedef struct Sidecar Sidecar;

typedef enum { REPLY_DONE, REPLY_REFUSED, REPLY_NONE } Reply;

Sidecar *sidecar_create(uint16_t port, Error *error);
void sidecar_destroy(Sidecar *sidecar);

// Takes ownership of `body`, which is NULL for a GET. Times out after 2 s.
Reply sidecar_ask(Sidecar *sidecar, const char *method, const char *path, json_t *body,
                  Error *error);
json_t *sidecar_answer(const Sidecar *sidecar); // To the last request; NULL if it was not JSON.
