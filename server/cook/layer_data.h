// A tile layer's <data>, in each of Tiled's encodings and compressions.
#pragma once

#include <stdint.h>

#include "server/cook/report.h"

// Fills `gids`, row by row. The layer must hold exactly `count`.
bool layer_data_read(Report *report, const xmlNode *layer, uint32_t *gids, size_t count);
