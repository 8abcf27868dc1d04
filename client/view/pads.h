// Gamepads. Each is opened as it is plugged in, so that its SDL_CONTROLLER* events flow.
#pragma once

#include <SDL.h>

// Those already plugged in arrive as events too. If it fails, the game goes on without gamepads.
void pads_start(void);
void pads_plug(const SDL_Event *event); // Takes any event.
