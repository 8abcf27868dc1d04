#include "protocol/manifest.h"

#include "shared/base/text.h"

Use use_of_package(const PackageSet *packages, uint16_t index, uint32_t epoch) {
    const Package *package = &packages->items[index];
    Use use = {index, (uint32_t)package->bytes.size, package->hash, "", epoch};
    text_copy(use.name, sizeof use.name, package->name);
    return use;
}

static bool wire_manifest(Wire *wire, Manifest *manifest) {
    wire_text(wire, manifest->map, sizeof manifest->map);
    wire_u16(wire, &manifest->count, 1, PACKAGES_MAX);
    if (wire_reading(wire)) manifest->uses = NEW(Use, manifest->count);
    for (uint16_t i = 0; i < manifest->count; i++) {
        wire_use(wire, &manifest->uses[i]);
        if (manifest->uses[i].index != i) return false;
    }
    return wire_done(wire);
}

Bytes manifest_pack(const char *map, const PackageSet *packages, uint32_t epoch) {
    Manifest manifest = {"", packages->count, NEW(Use, packages->count)};
    text_copy(manifest.map, sizeof manifest.map, map);
    for (uint16_t i = 0; i < packages->count; i++)
        manifest.uses[i] = use_of_package(packages, i, epoch);
    Bytes bytes = bytes_alloc((packages->count + 1u) * sizeof(Use));
    Wire wire = wire_writer(bytes.data, bytes.size);
    wire_manifest(&wire, &manifest);
    bytes.size = wire_size(&wire);
    memory_free(manifest.uses);
    return bytes;
}

bool manifest_unpack(Bytes bytes, Manifest *manifest) {
    Wire wire = wire_reader(bytes.data, bytes.size);
    *manifest = (Manifest){0};
    return wire_manifest(&wire, manifest);
}
