// One pane in the lab's window: its title, its client's picture, and how far behind that is.
#pragma once

#include "client/lab/experiment.h"
#include "client/lab/view/requests.h"

enum { PANE_HEAD_HEIGHT = 46, PANE_FOOT_HEIGHT = 50 };

Colour pane_colour(const Experiment *experiment, uint8_t index);
// `picture` is the box of the picture alone. The head lies above it, and the foot below.
void pane_draw(const Ui *ui, Box picture, const Experiment *experiment, uint8_t index,
               Buttons *buttons);
// The queue of ticks that wait to be run, or what the last catch-up did.
void pane_draw_backlog(const Ui *ui, Box foot, const Experiment *experiment, uint8_t index);
void pane_draw_rates(const Ui *ui, Box foot, const Experiment *experiment, uint8_t index);
