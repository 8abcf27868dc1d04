// The stage is the part of the world that a viewport shows. It is drawn off screen, a world pixel
// to a pixel, where every copy is a plain one, and then enlarged to the window in one piece.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "client/scene.h"
#include "games/arena/content/atlas.h"

enum { STAGE_WIDTH_MAX_PX = 1600, STAGE_HEIGHT_MAX_PX = 900 };

typedef struct {
    float x, y;
} Point;

typedef struct {
    SDL_Renderer *renderer;
    SDL_Texture *sprites;
    SDL_Rect area;         // In world pixels.
    AnimUsage *anim_usage; // Or NULL.
} Stage;

// Whether something that reaches `reach_px` from a point of the world might be seen.
bool stage_shows(const Stage *stage, Point at, int reach_px);
void stage_sprite(const Stage *stage, Point at, Sprite sprite);
// Where a point of the world lands, when the stage is shown at this size.
Point stage_project(const Stage *stage, Point at, float width, float height);

// The nearest of a sheet's directions to an angle, which is in aim steps.
int sprite_direction(SpriteKind kind, uint16_t angle);
// The frame of a looping animation. It goes by tick, so it races in a fast-forward.
int sprite_frame(SpriteKind kind, uint32_t tick, uint32_t ticks_per_frame);

uint16_t angle_of(float x, float y);
Point point_along(Point from, uint16_t angle, float distance_px);
Point point_of_subpx(int32_t x_subpx, int32_t y_subpx);
Point point_of_cell(uint16_t x_cell, uint16_t y_cell); // Its centre.

// Where bodies are drawn in this frame: between two ticks, with any correction eased out.
Point point_of_body(const Scene *scene, const Body *body);
Point point_of_pawn(const Scene *scene, uint16_t seat);
Point point_of_creature(const Scene *scene, uint16_t index);
