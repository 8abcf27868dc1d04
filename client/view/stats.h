// The panels of the `stat` command.
#pragma once

#include "client/scene.h"
#include "client/view/ui.h"

void stats_draw(const Ui *ui, const Scene *scene);
