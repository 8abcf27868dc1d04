// One player's inputs, a tick at a time: sent to the server, and kept for prediction.
#pragma once

#include "client/prediction/input_clock.h"
#include "protocol/session.h"

enum { INPUT_HISTORY_TICKS = 128 };

typedef struct {
    const Field *schema;
    InputClock clock;
    // True only while live, so that keys held before a stall are never sent as new.
    bool sending;
    struct {
        uint32_t tick;
        InputSample sample;
        Input input; // As the server will apply it.
    } history[INPUT_HISTORY_TICKS];
    InputSample last;
    uint32_t sent_tick;
    uint8_t draw_ticks; // The length of a slow draw, which is sent with each input. See Inputs.
} InputStream;

// Sends the input for the clock's tick. It takes one press of each button and tap from `presses`.
void input_stream_send(InputStream *stream, Session *session, uint8_t repeats, Input held,
                       Input *presses);
// Sends an input with every key released, so that the server need not first notice the silence.
void input_stream_stop(InputStream *stream, Session *session);
const Input *input_stream_at(const InputStream *stream, uint32_t tick); // NULL if there was none.
