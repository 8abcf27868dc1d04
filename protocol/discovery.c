#include "protocol/discovery.h"

#include <assert.h>

#include "shared/base/wire.h"

enum { PROBE_MAGIC = 0x31505754, ADVERT_MAGIC = 0x31415754 }; // "TWP1" and "TWA1".

static_assert(sizeof(uint32_t) + sizeof(Advert) <= PROBE_SIZE,
              "a probe is padded to the size of its answer");

static bool wire_header(Wire *wire, uint32_t magic, uint32_t *stamp) {
    const bool matches = wire_range(wire, magic, 0, UINT32_MAX) == magic;
    wire_u32(wire, stamp, 0, UINT32_MAX);
    return matches;
}

void probe_write(uint8_t data[PROBE_SIZE], uint32_t stamp) {
    memset(data, 0, PROBE_SIZE);
    Wire wire = wire_writer(data, PROBE_SIZE);
    wire_header(&wire, PROBE_MAGIC, &stamp);
}

bool probe_read(const uint8_t *data, size_t size, uint32_t *stamp) {
    Wire wire = wire_reader(data, size);
    return size >= PROBE_SIZE && wire_header(&wire, PROBE_MAGIC, stamp);
}

static bool wire_advert(Wire *wire, Advert *advert) {
    if (!wire_header(wire, ADVERT_MAGIC, &advert->stamp)) return false;
    wire_u64(wire, &advert->server_id);
    wire_bytes(wire, advert->ip.bytes, sizeof advert->ip.bytes);
    wire_u16(wire, &advert->port, 1, UINT16_MAX);
    wire_u16(wire, &advert->people, 0, PLAYERS_MAX);
    wire_u16(wire, &advert->players_max, 1, PLAYERS_MAX);
    wire_bool(wire, &advert->locked);
    wire_text(wire, advert->name, sizeof advert->name);
    wire_text(wire, advert->game, sizeof advert->game);
    wire_text(wire, advert->map, sizeof advert->map);
    return wire_done(wire);
}

size_t advert_write(uint8_t data[PROBE_SIZE], Advert *advert) {
    Wire wire = wire_writer(data, PROBE_SIZE);
    return wire_advert(&wire, advert) ? wire_size(&wire) : 0;
}

bool advert_read(const uint8_t *data, size_t size, Advert *advert) {
    *advert = (Advert){0};
    Wire wire = wire_reader(data, size);
    return wire_advert(&wire, advert);
}
