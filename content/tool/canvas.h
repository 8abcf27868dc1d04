// A small vector painter. Shapes are distance fields, so edges are smooth at any angle, and
// bevels are lit from the top left of the image however the pen is turned.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float red, green, blue, alpha; // From 0 to 1, premultiplied.
} Pigment;

typedef struct {
    int width_px, height_px;
    Pigment *pixels;
} Canvas;

// Paints within one rectangle of a canvas, in pixels from its centre.
typedef struct {
    Canvas *canvas;
    int x_px, y_px, width_px, height_px;
    float turns; // Clockwise.
} Pen;

// A box with round corners, which is also a disc, a capsule and, when hollow, a ring.
typedef struct {
    float x, y, half_width, half_height, radius;
    float turns;
    float stroke; // Over 0 paints only an outline of this width.
} Shape;

typedef struct {
    uint32_t rgb;
    float clear;            // 0 is opaque.
    float blur_px;          // The width of the edge; at least 1.
    float bevel_px, relief; // A lit rim, and its strength: raised over 0, sunken under.
    float grain;            // The strength of per-pixel noise.
} Ink;

#define INK(...) ((Ink){.rgb = __VA_ARGS__})

Shape box(float x, float y, float width, float height, float radius);
Shape disc(float x, float y, float radius);
Shape line(float x0, float y0, float x1, float y1, float width);
Shape outline(Shape shape, float stroke);

Pen pen_turned(Pen pen, float turns);
void paint(Pen pen, Shape shape, Ink ink);
void paint_glow(Pen pen, float x, float y, float radius, uint32_t rgb, float strength);
// A raised part with a dark edge, which keeps it readable on any floor.
void paint_part(Pen pen, Shape shape, uint32_t rgb);

uint32_t rgb_mix(uint32_t from, uint32_t to, float share);
float sine_of_turns(float turns);
float noise(int seed, int index); // From -1 to 1, and the same on every run.

Canvas canvas_create(int width_px, int height_px);    // Transparent.
bool canvas_finish(Canvas *canvas, const char *path); // Saves it as a PNG, and frees it.
// Finishes it as art/NAME in a content folder, and prints the reason if that fails.
bool canvas_save_art(Canvas *canvas, const char *folder, const char *name);
