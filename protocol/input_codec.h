// A game's input on the wire, as its schema describes it: in the client's Inputs message, and in
// the server's tick input.
#pragma once

#include "shared/base/wire.h"
#include "shared/sim/input.h"

enum { PRESS_COUNT_SPAN = 16 };

// An input as a client sends it. Presses travel as running counts, so that neither a lost packet
// nor a repeated one can lose or double a press.
typedef struct {
    Input held;         // With no tap set.
    Input press_counts; // For each button and tap, modulo PRESS_COUNT_SPAN.
} InputSample;

bool input_sample_equal(const Field *schema, const InputSample *a, const InputSample *b);

// A repeat has only what differs from the `newer` sample, which is NULL for the first.
void wire_input_sample(Wire *wire, const Field *schema, InputSample *sample,
                       const InputSample *newer);
// The inputs of `count` seats, each as its change from that seat's inputs of the two ticks before.
void wire_input_changes(Wire *wire, const Field *schema, Input *inputs, const Input *last,
                        const Input *before_last, uint16_t count);
