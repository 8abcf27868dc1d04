// Downloaded packages, in files named by their hash. No name from a server is ever a path.
#pragma once

#include "shared/base/files.h"
#include "shared/level/package.h"

// False if it is not there, or is damaged; it is then downloaded and written afresh.
bool package_cache_read(const Path *folder, Package *package);
bool package_cache_write(const Path *folder, const Package *package, Error *error);
bool package_is_intact(const Package *package);
