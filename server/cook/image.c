#include "server/cook/image.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "server/cook/xml.h"
#include "shared/base/files.h"

enum { IMAGE_FILE_SIZE_MAX = 256 << 20, RGBA_SIZE = 4 };

static bool read_file(Report *report, const xmlNode *image, Bytes *file) {
    if (!xml_has(image, "source"))
        return REFUSE(report, image, "embedded images are not supported; use a PNG file");
    const Path path = path_beside(xml_path(image), xml_text(image, "source", ""));
    Error error;
    return file_read(path.text, IMAGE_FILE_SIZE_MAX, file, &error) ||
           REFUSE(report, image, "%s; put the image there, or correct its path", error.text);
}

static bool refuse_undecodable(Report *report, const xmlNode *image) {
    return REFUSE(report, image, "cannot decode %s (%s); save it as a PNG",
                  xml_text(image, "source", ""), stbi_failure_reason());
}

static bool measure(Report *report, const xmlNode *image, Bytes file, Texture *texture) {
    int width_px, height_px;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width_px, &height_px, NULL))
        return refuse_undecodable(report, image);
    height_px = abs(height_px); // It is negative in a BMP that is stored from the top down.
    if (MIN(width_px, height_px) < 1 || MAX(width_px, height_px) > TEXTURE_SIDE_MAX_PX)
        return REFUSE(report, image, "%s is %d x %d pixels, and the limit is %d a side; split it",
                      xml_text(image, "source", ""), width_px, height_px, TEXTURE_SIDE_MAX_PX);
    *texture = (Texture){.width_px = (uint16_t)width_px, .height_px = (uint16_t)height_px};
    return true;
}

static bool decode(Report *report, const xmlNode *image, Bytes file, Texture *texture) {
    int width_px, height_px;
    uint8_t *rgba =
        stbi_load_from_memory(file.data, (int)file.size, &width_px, &height_px, NULL, RGBA_SIZE);
    const bool decoded = rgba && width_px == texture->width_px && height_px == texture->height_px;
    if (decoded) texture->rgba = bytes_copy(rgba, texture_size(texture)).data;
    stbi_image_free(rgba);
    return decoded || refuse_undecodable(report, image);
}

static void cut_out(Texture *texture, uint32_t rgb) {
    const uint8_t key[RGBA_SIZE] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 0xff};
    for (size_t at = 0; at < texture_size(texture); at += RGBA_SIZE)
        if (memcmp(texture->rgba + at, key, RGBA_SIZE) == 0)
            memset(texture->rgba + at, 0, RGBA_SIZE);
}

bool image_measure(Report *report, const xmlNode *image, Texture *texture) {
    Bytes file = {0};
    const bool measured = read_file(report, image, &file) && measure(report, image, file, texture);
    bytes_free(&file);
    return measured;
}

bool image_decode(Report *report, const xmlNode *image, Texture *texture) {
    Bytes file = {0};
    const bool decoded = read_file(report, image, &file) && decode(report, image, file, texture);
    bytes_free(&file);
    if (decoded && xml_has(image, "trans")) cut_out(texture, xml_rgb(report, image, "trans", 0));
    return decoded;
}
