// One player's input for one tick. It holds the game's own input struct, which the engine knows
// only through the game's input schema.
#pragma once

#include "shared/geometry/fixed.h"
#include "shared/sim/schema.h"

enum { INPUT_SIZE_MAX = 16 };

// All zeros does nothing.
typedef union {
    uint8_t bytes[INPUT_SIZE_MAX];
    uint64_t alignment;
} Input;

// The rows of an input's schema: see InputKind. A field has one or two bytes, and its range holds
// 0. A button or a tap is a bool.
// clang-format off
#define INPUT_FIELD(Type, member, kind, min, max)                                                  \
    {SCALAR(Type, member), .input_kind = (kind), .range = {(min), (max)}}
// clang-format on
#define INPUT_HELD(Type, member, min, max) INPUT_FIELD(Type, member, INPUT_KIND_HELD, min, max)
#define INPUT_BUTTON(Type, member) INPUT_FIELD(Type, member, INPUT_KIND_BUTTON, 0, 1)
#define INPUT_TAP(Type, member) INPUT_FIELD(Type, member, INPUT_KIND_TAP, 0, 1)
#define INPUT_CHOICE(Type, member, max) INPUT_FIELD(Type, member, INPUT_KIND_CHOICE, 0, max)
#define INPUT_ANGLE(Type, member) INPUT_FIELD(Type, member, INPUT_KIND_ANGLE, 0, AIM_STEPS - 1)

static inline bool input_field_is_press(const Field *field) {
    return field->input_kind == INPUT_KIND_BUTTON || field->input_kind == INPUT_KIND_TAP;
}

static inline int32_t input_get(const Input *input, const Field *field) {
    const uint8_t *bytes = &input->bytes[field->offset];
    const int32_t value = field->size == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
    const int32_t sign = field->type == TYPE_SIGNED ? 1 << (8 * field->size - 1) : 0;
    return (value ^ sign) - sign;
}

static inline void input_set(Input *input, const Field *field, int32_t value) {
    input->bytes[field->offset] = (uint8_t)value;
    if (field->size == 2) input->bytes[field->offset + 1] = (uint8_t)((uint32_t)value >> 8);
}

bool input_equal(const Field *schema, const Input *a, const Input *b);
// What a silent player does: angles and choices stay, and everything else is released.
Input input_neutral(const Field *schema, Input input);
// What a player is guessed to do after `input`: the same, but for its taps.
Input input_guess(const Field *schema, Input input);
// The same with no button down either.
Input input_without_presses(const Field *schema, Input input);
// `presses` holds a count for each button and tap. This takes one from each count that is over 0,
// and returns `held` with those fields set.
Input input_take_presses(const Field *schema, Input held, Input *presses);
// Brings each field into its range. Use it on whatever a game's code has filled in.
Input input_clamped(const Field *schema, Input input);
