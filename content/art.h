// The layout of the engine's own images, for the tool that paints them and the view that draws
// them.
#pragma once

#include <stdint.h>

// Icons are white squares in one column, large enough to be scaled down for any window. The
// engine's are in art/icons.png. A game's own are numbered from FIRST_GAME_ICON.
typedef int Icon;
enum { ICON_CROSSHAIR, ICON_FAST_FORWARD, ICON_PAUSE, ICON_WARNING, ICON_DISC, FIRST_GAME_ICON };
enum { ICON_PX = 128 };

// art/portal.png has two rows of frames: idle, and with a player on it.
enum { PORTAL_SIDE_PX = 84, PORTAL_FRAMES = 18, PORTAL_RGB = 0x7dffd4 };

// The players' colours. Teams wear the first two.
enum { TINT_BLUE, TINT_RED, SEAT_COLOURS = 10 };
static const uint32_t SEAT_RGBS[SEAT_COLOURS] = {0x35c8ff, 0xff5252, 0x7be04a, 0xffd038, 0xff7ac8,
                                                 0xff9433, 0x35e6c0, 0x6f86ff, 0xc6b3ff, 0xc9a070};
