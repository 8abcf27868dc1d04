#include "shared/level/bundle.h"

#include "shared/base/wire.h"

enum { HEADER_SIZE_MAX = PACKAGE_NAME_SIZE + 8 }; // Of the bundle, or of a package in it.

Bytes bundle_write(const PackageSet *packages) {
    size_t capacity = HEADER_SIZE_MAX;
    for (uint16_t i = 0; i < packages->count; i++)
        capacity += HEADER_SIZE_MAX + packages->items[i].bytes.size;
    const Bytes bundle = bytes_alloc(capacity);
    Wire wire = wire_writer(bundle.data, bundle.size);
    wire_range(&wire, packages->count, 1, PACKAGES_MAX);
    for (uint16_t i = 0; i < packages->count; i++) {
        Package package = packages->items[i];
        wire_text(&wire, package.name, sizeof package.name);
        wire_range(&wire, (uint32_t)package.bytes.size, 1, PACKAGE_SIZE_MAX);
        wire_bytes(&wire, package.bytes.data, package.bytes.size);
    }
    return (Bytes){bundle.data, wire_size(&wire)};
}

bool bundle_read(Bytes bundle, PackageSet *packages, Error *error) {
    Wire wire = wire_reader(bundle.data, bundle.size);
    const uint32_t count = wire_range(&wire, 0, 1, PACKAGES_MAX);
    *packages = (PackageSet){.items = NEW(Package, count)};
    while (packages->count < count) {
        char name[PACKAGE_NAME_SIZE];
        wire_text(&wire, name, sizeof name);
        const size_t size = wire_range(&wire, 0, 1, PACKAGE_SIZE_MAX);
        const uint8_t *data = NULL;
        wire_span(&wire, &data, size);
        if (wire.failed) break;
        packages->items[packages->count++] = package_make(name, bytes_copy(data, size));
    }
    if (wire_done(&wire)) return true;
    package_set_free(packages);
    return FAIL(error, "the cooked map is cut short or damaged");
}
