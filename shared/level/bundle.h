// A map's packages in one stream: how `tickwarp-server --cook` hands them to its parent.
#pragma once

#include "shared/level/package.h"

Bytes bundle_write(const PackageSet *packages);
bool bundle_read(Bytes bundle, PackageSet *packages, Error *error);
