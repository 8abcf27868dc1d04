#include "protocol/dialer.h"

#include "shared/base/util.h"

// An address that has worked before gets every second turn, so that a short outage ends quickly.
static Address next_address(Dialer *dialer, const Destination *destination) {
    const AddressList *list = &destination->addresses;
    const uint32_t turn = dialer->turn++;
    if (destination->address.port == 0) return list->items[turn % list->count];
    return turn % 2 == 0 ? destination->address : list->items[turn / 2 % list->count];
}

static LinkId next_link(const Dialer *dialer) {
    LinkId link;
    do {
        const uint32_t count = (*dialer->dial_count)++;
        link = link_id((uint16_t)(dialer->first_slot + count % DIALER_LINKS), count);
    } while (dialer->kept_link != NO_LINK && link_slot(link) == link_slot(dialer->kept_link));
    return link;
}

// Even a single address is dialled afresh at each interval. ENet's own retries back off, so they
// would be slow to notice that the network is back.
void dialer_tick(Dialer *dialer, const Destination *destination, int64_t now_us) {
    if (now_us < dialer->due_us) return;
    dialer->due_us = now_us + DIAL_INTERVAL_US;
    Transport *transport = dialer->transport;
    Dial *oldest = dialer->dials, *newest = &dialer->dials[COUNT_OF(dialer->dials) - 1];
    if (oldest->link != NO_LINK) transport->close(transport, oldest->link);
    memmove(oldest, oldest + 1, sizeof dialer->dials - sizeof *oldest);
    *newest = (Dial){next_link(dialer), next_address(dialer, destination)};
    transport->connect(transport, newest->link, newest->address);
}

bool dialer_take(Dialer *dialer, const NetEvent *event) {
    if (event->kind != NET_CONNECTED) return false;
    for (Dial *dial = dialer->dials; dial < dialer->dials + COUNT_OF(dialer->dials); dial++) {
        if (dial->link != event->link) continue;
        dialer->connected = dial->address;
        dial->link = NO_LINK;
        dialer_stop(dialer);
        return true;
    }
    return false;
}

void dialer_stop(Dialer *dialer) {
    for (Dial *dial = dialer->dials; dial < dialer->dials + COUNT_OF(dialer->dials); dial++) {
        if (dial->link != NO_LINK) dialer->transport->close(dialer->transport, dial->link);
        dial->link = NO_LINK;
    }
}
