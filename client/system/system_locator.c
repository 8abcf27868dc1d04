#include "client/system/system_locator.h"

#include <stdatomic.h>

#include "client/system/local_server.h"
#include "protocol/discovery.h"
#include "shared/base/memory.h"
#include "shared/system/thread.h"

// A DNS look-up cannot be cancelled, so whichever thread is done with it last frees it.
typedef struct {
    atomic_int holders;
    Url url;
    bool found;
    AddressList addresses;
    Error error;
} Lookup;

typedef struct {
    Locator base;
    const Settings *settings;
    const char *admin_secret;
    Lookup *lookup, *repeated_lookup;
    LocalServer current, starting;
    Error start_error;
    LanSockets lan;
} SystemLocator;

static void release_lookup(Lookup *lookup) {
    if (lookup && atomic_fetch_sub(&lookup->holders, 1) == 1) memory_free(lookup);
}

static void *look_up(void *argument) {
    Lookup *lookup = argument;
    lookup->found =
        address_resolve(lookup->url.host, lookup->url.port, &lookup->addresses, &lookup->error);
    release_lookup(lookup);
    return NULL;
}

static Lookup *start_lookup(const Url *url) {
    Lookup *lookup = NEW(Lookup, 1);
    lookup->url = *url;
    atomic_init(&lookup->holders, 2);
    thread_detach(thread_start(look_up, lookup));
    return lookup;
}

static LocateState poll_lookup(const Lookup *lookup, AddressList *addresses, Error *error) {
    if (atomic_load(&lookup->holders) > 1) return LOCATE_RUNNING;
    if (lookup->found) *addresses = lookup->addresses;
    *error = lookup->error;
    return lookup->found ? LOCATE_FOUND : LOCATE_FAILED;
}

static LocateState look_up_again(Locator *locator, const Url *url, AddressList *addresses) {
    Lookup **lookup = &((SystemLocator *)locator)->repeated_lookup;
    if (!*lookup) *lookup = start_lookup(url);
    const bool wanted =
        strcmp((*lookup)->url.host, url->host) == 0 && (*lookup)->url.port == url->port;
    const LocateState state = wanted ? poll_lookup(*lookup, addresses, &(Error){0}) : LOCATE_FAILED;
    if (state == LOCATE_RUNNING) return state;
    release_lookup(*lookup);
    *lookup = NULL;
    return state;
}

static void start(Locator *locator, const Url *url) {
    SystemLocator *self = (SystemLocator *)locator;
    if (url->host[0] == '\0') {
        local_server_start(&self->starting, url, self->settings, self->admin_secret,
                           &self->start_error);
        return;
    }
    self->lookup = start_lookup(url);
}

static LocateState poll_search(Locator *locator, AddressList *addresses, Error *error) {
    SystemLocator *self = (SystemLocator *)locator;
    if (self->lookup) return poll_lookup(self->lookup, addresses, error);
    *error = self->start_error;
    if (self->starting.process.id <= 0) return LOCATE_FAILED;
    *addresses = (AddressList){1, {{.ip = self->starting.ip}}};
    return local_server_poll(&self->starting, &addresses->items->port, error);
}

static void settle(Locator *locator, bool arrived) {
    SystemLocator *self = (SystemLocator *)locator;
    release_lookup(self->lookup);
    self->lookup = NULL;
    local_server_stop(arrived ? &self->current : &self->starting);
    if (arrived) self->current = self->starting;
    self->starting = (LocalServer){0};
}

static bool take_warning(Locator *locator, Error *warning) {
    return local_server_take_warning(&((SystemLocator *)locator)->current, warning);
}

static bool server_has_ended(Locator *locator) {
    return local_server_has_ended(&((SystemLocator *)locator)->current);
}

static void broadcast(Locator *locator, const uint8_t *probe, size_t size) {
    lan_broadcast(&((SystemLocator *)locator)->lan, DISCOVERY_PORT, probe, size);
}

static bool receive(Locator *locator, LanDatagram *answer, int64_t *age_us) {
    const LanSockets *lan = &((SystemLocator *)locator)->lan;
    if (!lan_receive(lan, answer)) return false;
    *age_us = lan_age_us(lan, answer);
    return true;
}

static AddressList hosted_addresses(Locator *locator) {
    return local_server_addresses(&((SystemLocator *)locator)->current);
}

static AddressText web_link(Locator *locator) {
    return ((SystemLocator *)locator)->current.web_link;
}

Locator *system_locator_create(const Settings *settings, const char *admin_secret) {
    SystemLocator *self = NEW(SystemLocator, 1);
    self->base = (Locator){start,         poll_search, settle,  take_warning,     server_has_ended,
                           look_up_again, broadcast,   receive, hosted_addresses, web_link};
    self->lan = LAN_SOCKETS_CLOSED;
    self->settings = settings;
    self->admin_secret = admin_secret;
    return &self->base;
}

void system_locator_destroy(Locator *locator) {
    settle(locator, false);
    release_lookup(((SystemLocator *)locator)->repeated_lookup);
    local_server_stop(&((SystemLocator *)locator)->current);
    lan_close(&((SystemLocator *)locator)->lan);
    memory_free(locator);
}
