// A map's name and its Use messages as one bulk object, for clients that are already playing.
#pragma once

#include "protocol/message.h"
#include "shared/base/memory.h"

enum { MANIFEST_SIZE_MAX = (PACKAGES_MAX + 1) * sizeof(Use) };

typedef struct {
    char map[LEVEL_NAME_SIZE];
    uint16_t count;
    Use *uses;
} Manifest;

Use use_of_package(const PackageSet *packages, uint16_t index, uint32_t epoch);
Bytes manifest_pack(const char *map, const PackageSet *packages, uint32_t epoch);
bool manifest_unpack(Bytes bytes, Manifest *manifest); // The caller frees `uses` either way.
