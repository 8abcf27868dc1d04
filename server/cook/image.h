// Decodes the pictures of <image> elements into the level's textures.
#pragma once

#include "server/cook/xml.h"
#include "shared/level/art.h"

// Tiled writes an empty <image>, or none, where no picture has been chosen yet.
bool image_is_given(const xmlNode *image);

typedef struct Images Images;

Images *images_create(Report *report, LevelArt *art);
void images_destroy(Images *images);
// Reads the size from the image's header, and decodes no pixels.
bool images_measure(Images *images, const xmlNode *image, uint16_t *width_px, uint16_t *height_px);
// Adds the picture to the art's textures, unless the same one is there already.
bool images_use(Images *images, const xmlNode *image, uint16_t *texture);
