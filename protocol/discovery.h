// LAN discovery: a client broadcasts a probe to a fixed port, and each server that hears it answers
// with an advert. These are plain UDP datagrams, outside ENet, and are not signed.
#pragma once

#include "shared/level/level.h"
#include "shared/sim/game.h"
#include "shared/system/address.h"

// A probe is padded to the size of the largest advert, so a server never sends more than it got.
enum { DISCOVERY_PORT = 27777, PROBE_SIZE = 200 };

typedef struct {
    uint32_t stamp;     // The probe's.
    uint64_t server_id; // Random. One server may be heard at several addresses.
    Ip ip;              // The server's --bind. If that is all addresses, dial the advert's source.
    uint16_t port;
    uint16_t people, players_max;
    bool locked;
    char name[NAME_SIZE], game[GAME_NAME_SIZE], map[LEVEL_NAME_SIZE];
} Advert;

void probe_write(uint8_t data[PROBE_SIZE], uint32_t stamp);
bool probe_read(const uint8_t *data, size_t size, uint32_t *stamp);
// Returns the size, or 0 if the advert is not valid.
size_t advert_write(uint8_t data[PROBE_SIZE], Advert *advert);
bool advert_read(const uint8_t *data, size_t size, Advert *advert);
