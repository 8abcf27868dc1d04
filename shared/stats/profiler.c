#include "shared/stats/profiler.h"

#include <assert.h>
#include <string.h>

static ZoneId find_child(Profiler *profiler, const char *name) {
    if (profiler->untimed_depth > 0 || profiler->depth == ZONE_DEPTH_MAX) return NO_ZONE;
    const ZoneId parent = profiler->open[profiler->depth].zone;
    ZoneId *link = &profiler->zones[parent].first_child;
    for (; *link != NO_ZONE; link = &profiler->zones[*link].next_sibling)
        if (strncmp(profiler->zones[*link].name, name, SPAN_NAME_SIZE - 1) == 0) return *link;
    if (profiler->last_zone == ZONES_MAX - 1) return NO_ZONE;
    *link = ++profiler->last_zone;
    Zone *zone = &profiler->zones[*link];
    zone->parent = parent;
    memcpy(zone->name, name, strnlen(name, SPAN_NAME_SIZE - 1));
    return *link;
}

static void charge(Profiler *profiler, ZoneId id, int64_t began_us, int64_t ended_us) {
    Zone *zone = &profiler->zones[id];
    const int64_t length_us = ended_us - began_us;
    zone->own_us += length_us;
    profiler->zones[zone->parent].own_us -= length_us;
    trace_add(profiler->trace, THREAD_MAIN, profiler->depth, zone->name, began_us, ended_us);
}

ZoneId profiler_enter(Profiler *profiler, const char *name) {
    const ZoneId id = find_child(profiler, name);
    if (id == NO_ZONE) {
        profiler->untimed_depth++;
    } else {
        profiler->open[++profiler->depth].zone = id;
        profiler->open[profiler->depth].began_us = clock_now_us(profiler->trace->clock);
    }
    return id;
}

ZoneId profiler_add(Profiler *profiler, const char *name, int64_t began_us, int64_t ended_us) {
    began_us = MAX(began_us, profiler->open[profiler->depth].began_us);
    const ZoneId id = began_us < ended_us ? find_child(profiler, name) : NO_ZONE;
    if (id != NO_ZONE) charge(profiler, id, began_us, ended_us);
    return id;
}

void profiler_leave(Profiler *profiler, int64_t now_us) {
    if (profiler->untimed_depth > 0) {
        profiler->untimed_depth--;
        return;
    }
    assert(profiler->depth > 0);
    const uint8_t depth = profiler->depth--;
    charge(profiler, profiler->open[depth].zone, profiler->open[depth].began_us, now_us);
}
