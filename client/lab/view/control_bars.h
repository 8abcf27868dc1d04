// The lab's two rows of controls: the scenes along the top, and the rest along the foot.
#pragma once

#include "client/lab/experiment.h"
#include "client/lab/view/requests.h"

void scene_bar_draw(const Ui *ui, Box box, const Experiment *experiment, Buttons *buttons);
void control_bar_draw(const Ui *ui, Box box, const Experiment *experiment, bool paused,
                      Buttons *buttons);
