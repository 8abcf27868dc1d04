#include "shared/sim/input.h"

const Field *input_find(const Field *schema, InputKind kind) {
    for (const Field *field = schema; field->name; field++)
        if (field->input_kind == kind) return field;
    return NULL;
}

bool input_equal(const Field *schema, const Input *a, const Input *b) {
    for (const Field *field = schema; field->name; field++)
        if (input_get(a, field) != input_get(b, field)) return false;
    return true;
}

// `kinds` has a bit for each InputKind to set to zero.
static Input released(const Field *schema, Input input, unsigned kinds) {
    for (const Field *field = schema; field->name; field++)
        if (kinds >> field->input_kind & 1) input_set(&input, field, 0);
    return input;
}

Input input_neutral(const Field *schema, Input input) {
    return released(schema, input,
                    1 << INPUT_KIND_HELD | 1 << INPUT_KIND_BUTTON | 1 << INPUT_KIND_TAP);
}

Input input_guess(const Field *schema, Input input) {
    return released(schema, input, 1 << INPUT_KIND_TAP);
}

Input input_without_presses(const Field *schema, Input input) {
    return released(schema, input, 1 << INPUT_KIND_BUTTON | 1 << INPUT_KIND_TAP);
}

Input input_take_presses(const Field *schema, Input held, Input *presses) {
    for (const Field *field = schema; field->name; field++) {
        if (!input_field_is_press(field) || presses->bytes[field->offset] == 0) continue;
        presses->bytes[field->offset]--;
        input_set(&held, field, 1);
    }
    return held;
}

Input input_clamped(const Field *schema, Input input) {
    Input clamped = {0};
    for (const Field *field = schema; field->name; field++) {
        const int32_t value = input_get(&input, field);
        input_set(&clamped, field,
                  field->input_kind == INPUT_KIND_ANGLE
                      ? angle_wrap(value)
                      : (int32_t)CLAMP(value, field->range.min, field->range.max));
    }
    return clamped;
}
