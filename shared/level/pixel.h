// 0xAARRGGBB, with the colours already multiplied by alpha, so that blending and filtering are
// plain sums.
#pragma once

#include <stdint.h>

typedef uint32_t Pixel;

#define PIXEL_OPAQUE UINT32_C(0xff000000)
#define PIXEL_WHITE UINT32_C(0xffffffff)

static inline uint32_t pixel_alpha(Pixel pixel) { return pixel >> 24; }

// Each channel times share / 255, two channels to a multiplication.
static inline Pixel pixel_faded(Pixel pixel, uint32_t share) {
    const uint32_t even = (pixel & 0xff00ff) * share + 0x800080;
    const uint32_t odd = (pixel >> 8 & 0xff00ff) * share + 0x800080;
    return ((even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff) |
           ((odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00);
}

// Channel by channel.
static inline uint32_t pixel_product(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        product |= ((a >> shift & 0xff) * (b >> shift & 0xff) + 127) / 255 << shift;
    return product;
}

// An accumulator for a weighted mean of pixels. The weights may add up to 2^24 at most.
typedef struct {
    uint64_t red_blue, alpha_green;
    uint32_t weight;
} PixelSum;

static inline void pixel_sum_add(PixelSum *sum, Pixel pixel, uint32_t weight) {
    sum->red_blue += ((uint64_t)(pixel & 0xff0000) << 16 | (pixel & 0xff)) * weight;
    sum->alpha_green += ((uint64_t)(pixel & 0xff000000) << 8 | (pixel >> 8 & 0xff)) * weight;
    sum->weight += weight;
}

static inline Pixel pixel_sum_mean(const PixelSum *sum) {
    const uint32_t weight = sum->weight > 0 ? sum->weight : 1;
    return (uint32_t)(sum->alpha_green >> 32) / weight << 24 |
           (uint32_t)(sum->red_blue >> 32) / weight << 16 |
           (uint32_t)sum->alpha_green / weight << 8 | (uint32_t)sum->red_blue / weight;
}

// Converts to the straight (not premultiplied) alpha that SDL and PNG files use.
static inline uint32_t pixel_straight(Pixel pixel) {
    const uint32_t alpha = pixel_alpha(pixel);
    if (alpha == 0 || alpha == 255) return pixel;
    uint32_t straight = alpha << 24;
    for (unsigned shift = 0; shift < 24; shift += 8)
        straight |= (((pixel >> shift & 0xff) * 255 + alpha / 2) / alpha & 0xff) << shift;
    return straight;
}
