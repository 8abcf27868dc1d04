#include "content/tool/canvas.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdio.h>

#include "shared/base/memory.h"
#include "shared/base/random.h"
#include "shared/base/util.h"
#include "shared/system/files.h"

typedef struct {
    float x, y;
} Vector;

// In double precision, so that C libraries agree once it is rounded to a float.
float sine_of_turns(float turns) { return (float)sin(2 * M_PI * turns); }

float noise(int seed, int index) {
    Random random = {(uint64_t)seed << 32 | (uint32_t)index};
    return (float)random_between(&random, -1000, 1000) / 1000;
}

uint32_t rgb_mix(uint32_t from, uint32_t to, float share) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float a = (float)(from >> shift & 0xff), b = (float)(to >> shift & 0xff);
        mixed |= (uint32_t)lroundf(a + (b - a) * share) << shift;
    }
    return mixed;
}

Shape box(float x, float y, float width, float height, float radius) {
    return (Shape){
        .x = x, .y = y, .half_width = width / 2, .half_height = height / 2, .radius = radius};
}

Shape disc(float x, float y, float radius) { return box(x, y, 2 * radius, 2 * radius, radius); }

static float length_of(float x, float y) { return sqrtf(x * x + y * y); }

Shape line(float x0, float y0, float x1, float y1, float width) {
    const float length = length_of(x1 - x0, y1 - y0);
    Shape shape = box((x0 + x1) / 2, (y0 + y1) / 2, length + width, width, width / 2);
    shape.turns = (float)(atan2((double)y1 - y0, (double)x1 - x0) / (2 * M_PI));
    return shape;
}

Shape outline(Shape shape, float stroke) {
    shape.stroke = stroke;
    return shape;
}

Pen pen_turned(Pen pen, float turns) {
    pen.turns += turns;
    return pen;
}

static Vector direction_of(float turns) {
    return (Vector){sine_of_turns(turns + 0.25f), sine_of_turns(turns)};
}

// Negative inside. The point is measured from the shape's centre, and `axis` is its x axis.
static float distance_to(const Shape *shape, Vector axis, float x, float y) {
    const float along = fabsf(x * axis.x + y * axis.y) - shape->half_width + shape->radius;
    const float across = fabsf(y * axis.x - x * axis.y) - shape->half_height + shape->radius;
    const float distance =
        length_of(MAX(along, 0), MAX(across, 0)) + MIN(MAX(along, across), 0) - shape->radius;
    return shape->stroke > 0 ? fabsf(distance) - shape->stroke / 2 : distance;
}

static float lit_channel(uint32_t rgb, int shift, float light) {
    const float value = (float)(rgb >> shift & 0xff) / 255;
    return CLAMP(value * (1 + light) + MAX(light, 0) * 0.12f, 0, 1);
}

static void blend(Pigment *pixel, uint32_t rgb, float light, float alpha) {
    pixel->red += (lit_channel(rgb, 16, light) - pixel->red) * alpha;
    pixel->green += (lit_channel(rgb, 8, light) - pixel->green) * alpha;
    pixel->blue += (lit_channel(rgb, 0, light) - pixel->blue) * alpha;
    pixel->alpha += (1 - pixel->alpha) * alpha;
}

void paint(Pen pen, Shape shape, Ink ink) {
    const Vector turn = direction_of(pen.turns), axis = direction_of(pen.turns + shape.turns);
    const float centre_x = (float)pen.width_px / 2 + shape.x * turn.x - shape.y * turn.y;
    const float centre_y = (float)pen.height_px / 2 + shape.x * turn.y + shape.y * turn.x;
    for (int row = 0; row < pen.height_px; row++) {
        for (int column = 0; column < pen.width_px; column++) {
            const float x = (float)column + 0.5f - centre_x, y = (float)row + 0.5f - centre_y;
            const float distance = distance_to(&shape, axis, x, y);
            const float cover = CLAMP(0.5f - distance / MAX(ink.blur_px, 1), 0, 1);
            if (cover == 0) continue;

            const int index = (pen.y_px + row) * pen.canvas->width_px + pen.x_px + column;
            float light = ink.grain * noise(0, index);
            if (ink.bevel_px > 0) {
                const float slope = distance_to(&shape, axis, x - 0.3f, y - 0.4f) -
                                    distance_to(&shape, axis, x + 0.3f, y + 0.4f);
                light += ink.relief * slope * CLAMP(1 + (distance + 0.5f) / ink.bevel_px, 0, 1);
            }
            blend(&pen.canvas->pixels[index], ink.rgb, light,
                  cover * cover * (3 - 2 * cover) * (1 - ink.clear));
        }
    }
}

void paint_glow(Pen pen, float x, float y, float radius, uint32_t rgb, float strength) {
    paint(pen, disc(x, y, radius / 2), INK(rgb, .clear = 1 - strength, .blur_px = radius));
}

void paint_part(Pen pen, Shape shape, uint32_t rgb) {
    paint(pen, outline(shape, 2), INK(0x05070c, .clear = 0.15f));
    paint(pen, shape, INK(rgb, .bevel_px = 3, .relief = 0.45f));
}

static uint8_t byte_of(float share) { return (uint8_t)lroundf(CLAMP(share, 0, 1) * 255); }

Canvas canvas_create(int width_px, int height_px) {
    return (Canvas){width_px, height_px, NEW(Pigment, (size_t)width_px * (size_t)height_px)};
}

bool canvas_finish(Canvas *canvas, const char *path) {
    const size_t count = (size_t)canvas->width_px * (size_t)canvas->height_px;
    uint8_t *rgba = NEW(uint8_t, 4 * count);
    for (size_t i = 0; i < count; i++) {
        const Pigment pixel = canvas->pixels[i];
        if (byte_of(pixel.alpha) == 0) continue;
        rgba[4 * i] = byte_of(pixel.red / pixel.alpha);
        rgba[4 * i + 1] = byte_of(pixel.green / pixel.alpha);
        rgba[4 * i + 2] = byte_of(pixel.blue / pixel.alpha);
        rgba[4 * i + 3] = byte_of(pixel.alpha);
    }
    const bool written = stbi_write_png(path, canvas->width_px, canvas->height_px, 4, rgba, 0) != 0;
    memory_free(rgba);
    memory_free(canvas->pixels);
    return written;
}

bool canvas_save_art(Canvas *canvas, const char *folder, const char *name) {
    const Path path = path_format("%s/art/%s", folder, name);
    const bool saved = canvas_finish(canvas, path.text);
    if (!saved) perror(path.text);
    return saved;
}
