// What the user asks of the lab, and the buttons that ask it.
#pragma once

#include "client/view/world/canvas.h"

typedef enum {
    REQUEST_NONE,
    REQUEST_START, // A stall, or in the scene of travel, a change of map.
    REQUEST_PAUSE,
    REQUEST_STEP,
    REQUEST_SCENE,
    REQUEST_MODE, // The next catch-up mode, for one of the panes that stall.
    REQUEST_KNOB,
    REQUEST_FULL_SCREEN,
    REQUEST_LEAVE,
    REQUEST_QUIT,
} RequestKind;

typedef struct {
    RequestKind kind;
    int index, step;
} LabRequest;

enum { BUTTONS_MAX = 32 };

// The buttons of the last frame drawn, which is what the user clicks on.
typedef struct {
    Point pointer;
    size_t count;
    struct {
        Box box;
        SDL_Scancode key;
        LabRequest request;
    } items[BUTTONS_MAX];
} Buttons;

// Notes a button, and returns whether the pointer is over it.
bool buttons_add(Buttons *buttons, Box box, SDL_Scancode key, LabRequest request);
LabRequest buttons_take(Buttons *buttons, const SDL_Event *event, float px_per_point);

// Draws a key's name on a cap whose left edge is at `x`. Returns the cap's width.
float key_cap_draw(const Ui *ui, float x, float y, SDL_Scancode key);
