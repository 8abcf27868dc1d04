// One player's input for one tick. It holds the game's own input struct, which the engine knows
// only through the game's input schema.
#pragma once

#include "shared/geometry/fixed.h"
#include "shared/sim/schema.h"

enum { INPUT_SIZE_MAX = 16 };
enum { VIEW_LAG_MAX_TICKS = 18 }; // 300 ms: the furthest that lag compensation rewinds.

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
// How many ticks in the past the player saw the other players: see shared/sim/history.h. The client
// fills it in, and the server limits it to the lag that it measures. It is 0 for a server's bot.
#define INPUT_VIEW_LAG(Type, member)                                                               \
    INPUT_FIELD(Type, member, INPUT_KIND_VIEW_LAG, 0, VIEW_LAG_MAX_TICKS)
// A bool that only the server sets: it has heard nothing from the player for SILENT_AFTER_TICKS.
#define INPUT_SILENT(Type, member) INPUT_FIELD(Type, member, INPUT_KIND_SILENT, 0, 1)

enum {
    SILENT_AFTER_TICKS = 5,   // A client sends its input at least every third tick.
    NEUTRAL_AFTER_TICKS = 14, // The server releases a silent player's keys: just under 250 ms.
};

static inline bool input_field_is_press(const Field *field) {
    return field->input_kind == INPUT_KIND_BUTTON || field->input_kind == INPUT_KIND_TAP;
}

static inline int32_t input_get(const Input *input, const Field *field) {
    const uint8_t *bytes = &input->bytes[field->offset];
    const int32_t value = field->size == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
    const int32_t sign = field->type != TYPE_SIGNED ? 0 : field->size == 1 ? 0x80 : 0x8000;
    return (value ^ sign) - sign;
}

static inline void input_set(Input *input, const Field *field, int32_t value) {
    input->bytes[field->offset] = (uint8_t)value;
    if (field->size == 2) input->bytes[field->offset + 1] = (uint8_t)((uint32_t)value >> 8);
}

const Field *input_find(const Field *schema, InputKind kind); // The first of that kind, or NULL.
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
