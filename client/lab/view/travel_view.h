// The messages of a client's change of map, as a sequence diagram that grows as they are exchanged.
#pragma once

#include "client/lab/experiment.h"

void travel_view_draw(const Ui *ui, Box box, const Experiment *experiment, uint8_t index);
