#include "client/prediction/input_stream.h"

enum { HEARTBEAT_TICKS = 3 }; // On a clean link, an input that has not changed is sent this often.

const Input *input_stream_at(const InputStream *stream, uint32_t tick) {
    const uint32_t slot = tick % INPUT_HISTORY_TICKS;
    return stream->history[slot].tick == tick ? &stream->history[slot].input : NULL;
}

void input_stream_send(InputStream *stream, Session *session, uint8_t repeats, Input held,
                       Input *presses) {
    const uint32_t tick = stream->clock.tick;
    InputSample sample = {held, stream->last.press_counts};
    for (size_t i = 0; i < INPUT_SIZE_MAX; i++)
        sample.press_counts.bytes[i] =
            (uint8_t)((sample.press_counts.bytes[i] + (presses->bytes[i] > 0)) % PRESS_COUNT_SPAN);
    const bool changed = !input_sample_equal(stream->schema, &sample, &stream->last);
    stream->last = sample;
    stream->history[tick % INPUT_HISTORY_TICKS].tick = tick;
    stream->history[tick % INPUT_HISTORY_TICKS].sample = sample;
    stream->history[tick % INPUT_HISTORY_TICKS].input =
        input_take_presses(stream->schema, held, presses);
    if (!changed && repeats == 0 && tick - stream->sent_tick < HEARTBEAT_TICKS) return;

    // The first input after a slow draw may be the only one before the next, so no later packet
    // would repeat it. It is sent in several datagrams instead.
    const bool after_slow_draw = stream->draw_ticks > 0 && !input_stream_at(stream, tick - 1);
    stream->sent_tick = tick;
    Message message = {.kind = MESSAGE_INPUTS,
                       .input_schema = stream->schema,
                       .inputs.tick = tick % INPUT_TICK_SPAN};
    Inputs *inputs = &message.inputs;
    inputs->draw_ticks = stream->draw_ticks;
    for (; inputs->count <= repeats && input_stream_at(stream, tick - inputs->count);
         inputs->count++)
        inputs->samples[inputs->count] =
            stream->history[(tick - inputs->count) % INPUT_HISTORY_TICKS].sample;
    session_send(session, &message);
    for (uint8_t copy = 0; after_slow_draw && copy < repeats && session->link != NO_LINK; copy++) {
        session->transport->flush(session->transport);
        session_send(session, &message);
    }
}

void input_stream_stop(InputStream *stream, Session *session) {
    if (!stream->sending) return;
    stream->sending = false;
    stream->draw_ticks = 0;
    stream->clock.tick++;
    input_stream_send(stream, session, 0, input_neutral(stream->schema, stream->last.held),
                      &(Input){0});
}
