// The Locator of the real client.
#pragma once

#include "client/locator.h"
#include "shared/settings/settings.h"

// Local servers take `admin_secret` as theirs. Both arguments must outlive the locator.
Locator *system_locator_create(const Settings *settings, const char *admin_secret);
void system_locator_destroy(Locator *locator);
