// The graphs of `stat fps`, `hitches`, `memory`, `tick` and `streaming`.
#pragma once

#include "client/view/ui/ui.h"
#include "shared/stats/stats.h"

enum { STAT_PANEL_WIDTH = 244, STAT_PANEL_HEIGHT = 148, STAT_PANEL_GAP = 6 };
enum { STAT_PANELS = STAT_FPS | STAT_HITCHES | STAT_MEMORY | STAT_TICK | STAT_STREAMING };

// One panel for each of the StatGroup bits, in columns from the top left of `area`.
void stat_panels_draw(const Ui *ui, const Stats *stats, unsigned groups, Box area);
