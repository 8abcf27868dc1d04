// The settings that a URL's options stand for.
#pragma once

#include "shared/base/settings.h"
#include "shared/level/url.h"

// Applies each option, such as ?bots=, or refuses one that is unknown or out of range.
// ?password= is no setting: it belongs to the URL, so that it cannot follow to another host.
bool url_apply_options(const Url *url, Settings *settings, Error *error);
bool url_check_options(const Url *url, Error *error);
