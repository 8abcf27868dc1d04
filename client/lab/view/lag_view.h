// Plots of where a client drew two strafing players: the one without lag, and its own.
#pragma once

#include "client/lab/experiment.h"

void lag_view_draw(const Ui *ui, Box box, const Experiment *experiment, uint8_t index);
// Marks, on a pane's picture, the two ends of the path that the watched player really runs.
void lag_view_mark_path(const Ui *ui, Box picture, const Experiment *experiment, uint8_t index);
