// The lab's controls that have a value. Each steps one setting through a short list.
#pragma once

#include "shared/settings/settings.h"

typedef enum {
    KNOB_STALL,
    KNOB_SPEED,
    KNOB_DRAW_COST,
    KNOB_STEP_COST,
    KNOB_LATENCY,
    KNOB_LOSS,
    KNOB_GAME,
    KNOB_COUNT
} Knob;

typedef struct {
    char text[32];
} KnobText;

const char *knob_label(Knob knob);
KnobText knob_value(Knob knob, const Settings *settings);
void knob_turn(Knob knob, Settings *settings, int step); // `step` is -1 or 1.
