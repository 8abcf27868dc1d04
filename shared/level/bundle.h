// A map's packages in one stream: how `tickwarp-server --cook` hands them to `--render-map`.
#pragma once

#include "shared/level/package.h"

enum { BUNDLE_SIZE_MAX = PACKAGE_SET_SIZE_MAX + (1 << 20) };

Bytes bundle_write(const PackageSet *packages);
bool bundle_read(Bytes bundle, PackageSet *packages, Error *error);
