// The URL on a program's command line, and the settings that its options stand for.
#pragma once

#include "shared/base/settings.h"
#include "shared/level/url.h"

// Parses settings->url and applies ?bots=, ?timelimit= and ?name=. A server's URL names no host.
bool url_from_settings(Settings *settings, Program program, Url *url, Error *error);
