#include "shared/geometry/search.h"

#include "shared/base/memory.h"

// `contacts` has one spare entry, because each candidate is written before it is tested.
SearchRoom search_room_create(uint32_t probes_max, uint32_t contacts_max) {
    return (SearchRoom){.probes = NEW(Probe, probes_max),
                        .cursors = NEW(Contact, probes_max),
                        .contacts = NEW(Contact, contacts_max + 1)};
}

void search_room_destroy(SearchRoom *room) {
    memory_free(room->probes);
    memory_free(room->cursors);
    memory_free(room->contacts);
}

uint32_t search_run(Search search) {
    const GridItem *items = search.grid.items;
    Probe *probes = search.room.probes;
    Contact *cursors = search.room.cursors, *next_contact = search.room.contacts;
    for (Contact *end = cursors + search.cursor_count; end > cursors;) {
        Contact *kept = cursors;
        for (const Contact *cursor = cursors; cursor < end; cursor++) {
            const uint16_t number = cursor->probe;
            Probe *probe = &probes[number];
            const GridItem *item = &items[cursor->item];
            const size_t touches = grid_item_touches(item, probe->place, probe->radius_subpx) &
                                   (item->id != probe->ignored_id);
            const size_t link = item->next[probe->lane];
            const size_t quota = probe->quota - touches;
            probe->quota = (uint8_t)quota;
            *next_contact = *cursor;
            next_contact += touches;
            *kept = (Contact){number, (GridLink)link};
            kept += link * quota != 0; // The probe has both items and quota left.
        }
        end = kept;
    }
    return (uint32_t)(next_contact - search.room.contacts);
}
