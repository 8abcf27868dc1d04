// The charts as one HTML page, with plots in SVG, no script and nothing to fetch.
#pragma once

#include "shared/stats/stats.h"

bool chart_page_save(const Stats *stats, const char *path, Error *error);
