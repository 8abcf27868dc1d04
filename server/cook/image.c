#include "server/cook/image.h"

#include <libxml/hash.h>
#include <stb_image.h>
#include <stdlib.h>

#include "server/cook/map_files.h"
#include "shared/system/files.h"

enum { IMAGE_FILE_SIZE_MAX = 256 << 20, RGBA_SIZE = 4 };

typedef struct {
    uint16_t width_px, height_px; // 0 until it is measured.
    bool used;
    uint16_t texture;
} KnownImage;

struct Images {
    Report *report;
    LevelArt *art;
    uint64_t decoded_pixel_count;
    uint16_t used_count;
    xmlHashTable *known; // A cache, because thousands of tiles may be cut from one file.
};

bool image_is_given(const xmlNode *image) {
    return xml_has(image, "source") || xml_child(image, "data");
}

static const char *name_of(const xmlNode *image) { return xml_text(image, "source", "the image"); }

static bool read_file(Report *report, const xmlNode *image, Bytes *file) {
    if (!xml_has(image, "source"))
        return xml_base64(xml_child(image, "data"), file) ||
               REFUSE(report, image, "the image has no source; choose a PNG file for it");
    const Path path = linked_file(xml_path(image), name_of(image));
    Error error;
    return file_read(path.text, IMAGE_FILE_SIZE_MAX, file, &error) ||
           REFUSE(report, image, "%s; put the image there, or correct its path", error.text);
}

static bool refuse_undecodable(Report *report, const xmlNode *image) {
    return REFUSE(report, image, "cannot decode %s (%s); save it as a PNG", name_of(image),
                  stbi_failure_reason());
}

static bool measure(Report *report, const xmlNode *image, Bytes file, uint16_t *width_px,
                    uint16_t *height_px) {
    int width, height;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL))
        return refuse_undecodable(report, image);
    height = abs(height); // It is negative in a BMP that is stored from the top down.
    if (MIN(width, height) < 1 || MAX(width, height) > TEXTURE_SIDE_MAX_PX)
        return REFUSE(report, image, "%s is %d x %d pixels, and the limit is %d a side; split it",
                      name_of(image), width, height, TEXTURE_SIDE_MAX_PX);
    *width_px = (uint16_t)width;
    *height_px = (uint16_t)height;
    return true;
}

// An image is identified by its file (or its element, if it is embedded) and its transparent
// colour.
static KnownImage *look_up(Images *images, const xmlNode *image) {
    const Path path = xml_has(image, "source") ? path_beside(xml_path(image), name_of(image))
                                               : path_format("%p", (const void *)image);
    const xmlChar *key = (const xmlChar *)path.text;
    const xmlChar *transparent = (const xmlChar *)xml_text(image, "trans", "");
    KnownImage *known = xmlHashLookup2(images->known, key, transparent);
    if (known) return known;
    known = NEW(KnownImage, 1);
    xmlHashAddEntry2(images->known, key, transparent, known);
    return known;
}

bool images_measure(Images *images, const xmlNode *image, uint16_t *width_px, uint16_t *height_px) {
    KnownImage *known = look_up(images, image);
    Bytes file = {0};
    if (known->width_px == 0 && read_file(images->report, image, &file))
        measure(images->report, image, file, &known->width_px, &known->height_px);
    bytes_free(&file);
    *width_px = known->width_px;
    *height_px = known->height_px;
    return known->width_px > 0;
}

// Converts RGBA bytes to Pixels in place, and clears those of the transparent colour.
static const Pixel *to_pixels(void *rgba, size_t count, uint32_t transparent_argb) {
    Pixel *pixels = rgba;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *in = (const uint8_t *)&pixels[i];
        const uint32_t argb = (uint32_t)in[3] << 24 | (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]);
        pixels[i] = argb == transparent_argb ? 0 : pixel_faded(argb | PIXEL_OPAQUE, argb >> 24);
    }
    return pixels;
}

static bool decode(Images *images, const xmlNode *image, Bytes file, Texture *texture) {
    Report *report = images->report;
    uint16_t width_px, height_px;
    if (!measure(report, image, file, &width_px, &height_px)) return false;
    const size_t count = (size_t)width_px * height_px;
    images->decoded_pixel_count += count;
    if (images->decoded_pixel_count > ART_PIXELS_MAX)
        return REFUSE(report, image, "the images are over the limit of %d pixels in all",
                      ART_PIXELS_MAX);
    int width, height;
    void *rgba = stbi_load_from_memory(file.data, (int)file.size, &width, &height, NULL, RGBA_SIZE);
    const bool decoded = rgba && width == width_px && height == height_px;
    if (decoded)
        *texture = texture_pack(to_pixels(rgba, count, xml_argb(report, image, "trans", 0)),
                                width_px, height_px);
    stbi_image_free(rgba);
    return decoded || refuse_undecodable(report, image);
}

// Files with the same pixels share a texture, so that it is sent once.
static uint16_t add_texture(LevelArt *art, Texture texture) {
    for (uint16_t i = 0; i < art->texture_count; i++) {
        if (!hash_equal(&art->textures[i].hash, &texture.hash)) continue;
        texture_free(&texture);
        return i;
    }
    art->textures[art->texture_count] = texture;
    return art->texture_count++;
}

Images *images_create(Report *report, LevelArt *art) {
    Images *images = NEW(Images, 1);
    images->report = report;
    images->art = art;
    images->known = xmlHashCreate(0);
    art->textures = NEW(Texture, ART_TEXTURES_MAX);
    return images;
}

static void forget(void *known, const xmlChar *key) {
    (void)key;
    memory_free(known);
}

void images_destroy(Images *images) {
    xmlHashFree(images->known, forget);
    memory_free(images);
}

bool images_use(Images *images, const xmlNode *image, uint16_t *texture) {
    KnownImage *known = look_up(images, image);
    *texture = known->texture;
    if (known->used) return true;
    if (images->used_count == ART_TEXTURES_MAX)
        return REFUSE(images->report, image, "a map draws at most %d images; pack some into sheets",
                      ART_TEXTURES_MAX);
    Bytes file = {0};
    Texture packed;
    const bool decoded = !images->report->failed && read_file(images->report, image, &file) &&
                         decode(images, image, file, &packed);
    bytes_free(&file);
    if (!decoded) return false;
    *texture = known->texture = add_texture(images->art, packed);
    known->used = true;
    images->used_count++;
    return true;
}
