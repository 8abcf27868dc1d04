// The interface's colours.
#pragma once

#include <stdint.h>

#include "content/art.h"
#include "shared/sim/world.h"

typedef uint32_t Colour; // 0xAARRGGBB.

#define COLOUR_TEXT UINT32_C(0xfff0f4fa)
#define COLOUR_MUTED UINT32_C(0xff93a0b8)
#define COLOUR_FAINT UINT32_C(0xff56627a)
#define COLOUR_ACCENT UINT32_C(0xff45d8ff)
#define COLOUR_WARP UINT32_C(0xffffc23d)                  // Kept for stalls and catching up.
#define COLOUR_PORTAL (UINT32_C(0xff000000) | PORTAL_RGB) // Also for other travel.
#define COLOUR_GOOD UINT32_C(0xff56f08c)
#define COLOUR_BAD UINT32_C(0xffff5a5a)
#define COLOUR_BACKDROP UINT32_C(0xff0b0f18)
#define COLOUR_PANEL UINT32_C(0xd8080b12)
#define COLOUR_CARD UINT32_C(0xff0e131e)
#define COLOUR_TRACK UINT32_C(0xff273044) // The empty part of a bar.

static inline Colour colour_faded(Colour colour, float opacity) {
    return (Colour)((float)(colour >> 24) * opacity) << 24 | (colour & 0xffffff);
}

static inline int tint_of_team(Team team) { return team == TEAM_BLUE ? TINT_BLUE : TINT_RED; }
static inline Colour colour_of_team(Team team) {
    return 0xff000000 | SEAT_RGBS[tint_of_team(team)];
}

// A player has their team's colour. Without opposing teams, each has their seat's colour.
static inline int tint_of_seat(const World *world, uint16_t seat) {
    const Team team = seat < world->seat_count ? world->players[seat].team : TEAM_NONE;
    return team == TEAM_NONE || world->match.mode == MODE_COOP ? seat % SEAT_COLOURS
                                                               : tint_of_team(team);
}
static inline Colour colour_of_seat(const World *world, uint16_t seat) {
    return 0xff000000 | SEAT_RGBS[tint_of_seat(world, seat)];
}
