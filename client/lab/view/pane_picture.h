// The picture that one of the lab's clients last drew. It does not change between that client's
// frames, so the user sees the client stall or draw slowly.
#pragma once

#include "client/view/display.h"

typedef struct PanePicture PanePicture;

PanePicture *pane_picture_create(SDL_Renderer *renderer, Error *error);
void pane_picture_destroy(PanePicture *picture);

// For the client. `centre` fixes the camera; with NULL it follows the scene's focus.
void pane_picture_draw(PanePicture *picture, const Scene *scene, const Point *centre);
bool pane_picture_stream(PanePicture *picture, const Level *level, const Level *next, Clock *clock,
                         int64_t until_us); // As Platform.stream.

// For the lab's window. The client's next frame will have the size of `box`.
void pane_picture_resize(PanePicture *picture, const Ui *ui, Box box);
void pane_picture_show(const PanePicture *picture, const Ui *ui, Box box);
Point pane_picture_project(const PanePicture *picture, Box box, Point in_world);
