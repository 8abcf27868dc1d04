// Angles change on most ticks and the other fields on few, so the two groups are coded apart.
#include "protocol/input_codec.h"

#include <string.h>

static bool is_angle(const Field *field) { return field->input_kind == INPUT_KIND_ANGLE; }

static bool group_equal(const Field *schema, bool angles, const Input *a, const Input *b) {
    for (const Field *field = schema; field->name; field++)
        if (is_angle(field) == angles && input_get(a, field) != input_get(b, field)) return false;
    return true;
}

static void wire_field(Wire *wire, const Field *field, Input *input, Range range) {
    int32_t value = input_get(input, field);
    wire_i32(wire, &value, (int32_t)range.min, (int32_t)range.max);
    input_set(input, field, value);
}

bool input_sample_equal(const Field *schema, const InputSample *a, const InputSample *b) {
    return input_equal(schema, &a->held, &b->held) &&
           input_equal(schema, &a->press_counts, &b->press_counts);
}

static void wire_sample_group(Wire *wire, const Field *schema, bool angles, InputSample *sample,
                              const InputSample *newer) {
    bool changed = !newer || !group_equal(schema, angles, &sample->held, &newer->held) ||
                   !group_equal(schema, angles, &sample->press_counts, &newer->press_counts);
    if (newer) wire_bool(wire, &changed);
    for (const Field *field = schema; changed && field->name; field++) {
        if (is_angle(field) != angles || field->input_kind == INPUT_KIND_SILENT) continue;
        if (field->input_kind != INPUT_KIND_TAP)
            wire_field(wire, field, &sample->held, field->range);
        if (input_field_is_press(field))
            wire_field(wire, field, &sample->press_counts, (Range){0, PRESS_COUNT_SPAN - 1});
    }
}

void wire_input_sample(Wire *wire, const Field *schema, InputSample *sample,
                       const InputSample *newer) {
    if (wire_reading(wire)) *sample = newer ? *newer : (InputSample){0};
    wire_sample_group(wire, schema, true, sample, newer);
    wire_sample_group(wire, schema, false, sample, newer);
}

// As the difference from `expected`, folded so that 0, -1, 1, -2 ... become 0, 1, 2, 3 ...
static uint16_t wire_angle(Wire *wire, uint32_t angle, uint32_t expected) {
    const uint32_t ahead = (angle - expected) % AIM_STEPS;
    const uint32_t folded = wire_small(
        wire, ahead < AIM_STEPS / 2 ? 2 * ahead : 2 * (AIM_STEPS - ahead) - 1, AIM_STEPS - 1);
    const uint32_t sign = -(folded % 2); // No bits, or all: a branch on it could not be predicted.
    return (uint16_t)((expected + (folded / 2 ^ sign)) % AIM_STEPS);
}

// An angle is expected to go on turning as it has been.
static void wire_angle_change(Wire *wire, size_t offset, Input *input, const Input *last,
                              const Input *before_last) {
    uint16_t angle, last_angle, angle_before_last;
    memcpy(&angle, &input->bytes[offset], sizeof angle);
    memcpy(&last_angle, &last->bytes[offset], sizeof angle);
    memcpy(&angle_before_last, &before_last->bytes[offset], sizeof angle);
    angle = wire_angle(wire, angle, 2u * last_angle - angle_before_last);
    memcpy(&input->bytes[offset], &angle, sizeof angle);
}

// The view lag seldom changes, so it costs one bit beside a change of keys.
static void wire_key_change(Wire *wire, const Field *field, Input *input, const Input *last) {
    bool changed = true;
    if (field->input_kind == INPUT_KIND_VIEW_LAG) {
        changed = input_get(input, field) != input_get(last, field);
        wire_bool(wire, &changed);
    }
    if (changed) wire_field(wire, field, input, field->range);
}

void wire_input_changes(Wire *wire, const Field *schema, Input *inputs, const Input *last,
                        const Input *before_last, uint16_t count) {
    size_t angle_offsets[INPUT_SIZE_MAX], angle_count = 0;
    for (const Field *field = schema; field->name; field++)
        if (is_angle(field)) angle_offsets[angle_count++] = field->offset;
    const bool reading = wire_reading(wire);
    for (Input *input = inputs; input < inputs + count; input++, last++, before_last++) {
        if (reading) *input = *last;
        bool keys_changed = !reading && !group_equal(schema, false, input, last);
        bool changed = keys_changed || (!reading && !group_equal(schema, true, input, last));
        wire_bool(wire, &changed);
        if (!changed) continue;
        for (size_t i = 0; i < angle_count; i++)
            wire_angle_change(wire, angle_offsets[i], input, last, before_last);
        wire_bool(wire, &keys_changed);
        for (const Field *field = schema; keys_changed && field->name; field++)
            if (!is_angle(field)) wire_key_change(wire, field, input, last);
    }
}
