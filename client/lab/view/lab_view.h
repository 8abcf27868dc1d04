// The lab's window: the scenes, the caption, the panes, the timeline and the controls.
#pragma once

#include "client/lab/experiment.h"
#include "client/lab/view/requests.h"

typedef struct LabView LabView;

LabView *lab_view_create(SDL_Renderer *renderer, Error *error);
void lab_view_destroy(LabView *view);
PanePicture *const *lab_view_pictures(const LabView *view); // PANES_MAX of them.

bool lab_view_poll(LabView *view, LabRequest *request); // False once no event is waiting.
// Draws a frame, without presenting it.
void lab_view_draw(LabView *view, const Experiment *experiment, bool paused);
// Saves the frame that was last drawn.
bool lab_view_save(const LabView *view, const char *path, Error *error);
