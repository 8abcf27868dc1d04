// The Locator of the real client.
#pragma once

#include "client/locator.h"

// Local servers take `admin_secret`, which must outlive the locator, as theirs.
Locator *system_locator_create(const char *admin_secret);
void system_locator_destroy(Locator *locator);
