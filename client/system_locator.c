#include "client/system_locator.h"

#include <stdatomic.h>

#include "client/local_server.h"
#include "protocol/enet_transport.h"
#include "shared/base/thread.h"

// A look-up cannot be called off, so whichever thread is done with it last frees it.
typedef struct {
    atomic_int holders;
    Url url;
    bool found;
    Address address;
    Error error;
} Lookup;

typedef struct {
    Locator base;
    const Settings *settings;
    const char *admin_secret;
    Lookup *lookup;
    LocalServer played, sought;
    Error start_error;
} SystemLocator;

static void let_go(Lookup *lookup) {
    if (lookup && atomic_fetch_sub(&lookup->holders, 1) == 1) memory_free(lookup);
}

static void *look_up(void *argument) {
    Lookup *lookup = argument;
    lookup->found =
        address_resolve(lookup->url.host, lookup->url.port, &lookup->address, &lookup->error);
    let_go(lookup);
    return NULL;
}

static void start(Locator *locator, const Url *url) {
    SystemLocator *self = (SystemLocator *)locator;
    if (url->host[0] == '\0') {
        local_server_start(&self->sought, url, self->settings, self->admin_secret,
                           &self->start_error);
        return;
    }
    self->lookup = NEW(Lookup, 1);
    self->lookup->url = *url;
    atomic_init(&self->lookup->holders, 2);
    pthread_detach(thread_start(look_up, self->lookup));
}

static LocateState poll_search(Locator *locator, Address *address, Error *error) {
    SystemLocator *self = (SystemLocator *)locator;
    const Lookup *lookup = self->lookup;
    if (lookup) {
        if (atomic_load(&self->lookup->holders) > 1) return LOCATE_RUNNING;
        *address = lookup->address;
        *error = lookup->error;
        return lookup->found ? LOCATE_FOUND : LOCATE_FAILED;
    }
    *error = self->start_error;
    address->ipv4 = self->sought.ipv4;
    return self->sought.id > 0 ? local_server_poll(&self->sought, &address->port, error)
                               : LOCATE_FAILED;
}

static void settle(Locator *locator, bool arrived) {
    SystemLocator *self = (SystemLocator *)locator;
    let_go(self->lookup);
    self->lookup = NULL;
    local_server_stop(arrived ? &self->played : &self->sought);
    if (arrived) self->played = self->sought;
    self->sought = (LocalServer){0};
}

Locator *system_locator_create(const Settings *settings, const char *admin_secret) {
    SystemLocator *self = NEW(SystemLocator, 1);
    self->base = (Locator){start, poll_search, settle};
    self->settings = settings;
    self->admin_secret = admin_secret;
    return &self->base;
}

void system_locator_destroy(Locator *locator) {
    settle(locator, false);
    local_server_stop(&((SystemLocator *)locator)->played);
    memory_free(locator);
}
