// Who this client's players are: the lowest-numbered identity files that no other client has
// locked. So a restarted client is the same player, and two that run side by side are not.
#pragma once

#include "protocol/identity.h"
#include "shared/base/files.h"
#include "shared/base/log.h"

typedef struct {
    uint16_t count;
    Identity *items;
    int *locks;
} Identities;

// Where no file can be had it warns, and the identity lasts for this run only.
Identities identities_take(const Path *folder, uint16_t count, const Log *log);
void identities_release(Identities *identities);
