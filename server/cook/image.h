// The picture that an <image> element names.
#pragma once

#include "server/cook/report.h"
#include "shared/level/level.h"

// Fills in only the size, which is quick.
bool image_measure(Report *report, const xmlNode *image, Texture *texture);
// Adds the pixels to a measured texture, with the element's transparent colour cut out.
bool image_decode(Report *report, const xmlNode *image, Texture *texture);
