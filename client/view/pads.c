#include "client/view/pads.h"

void pads_start(void) { SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); }

// SDL keeps the list of open ones, and closes what is left of it when it quits.
void pads_plug(const SDL_Event *event) {
    if (event->type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event->cdevice.which);
    if (event->type == SDL_CONTROLLERDEVICEREMOVED)
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
}
