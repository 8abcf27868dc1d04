#include "web/page_locator.h"

#include <strings.h>

static void start(Locator *locator, const Url *url) { ((PageLocator *)locator)->wanted = *url; }

static LocateState poll_search(Locator *locator, AddressList *addresses, Error *error) {
    const PageLocator *self = (const PageLocator *)locator;
    *addresses = (AddressList){1, {{.port = self->home.port}}};
    if (strcasecmp(self->wanted.host, self->home.host) == 0 && self->wanted.port == self->home.port)
        return LOCATE_FOUND;
    error_format(error, "%s needs the native client",
                 self->wanted.host[0] ? "another server" : "local play");
    return LOCATE_FAILED;
}

static void settle(Locator *locator, bool arrived) { (void)locator, (void)arrived; }

PageLocator page_locator_create(const Url *home) {
    return (PageLocator){{.start = start, .poll = poll_search, .settle = settle}, .home = *home};
}
