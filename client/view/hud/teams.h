// The teams' scores. Both draw nothing in a free-for-all.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

const char *team_name(Team team);

Box teams_plate_beside(Box clock, bool left);
void teams_draw_beside(const Ui *ui, const Scene *scene, Box clock);
void teams_draw_totals(const Ui *ui, const Match *match, Box card); // In its top corners.
