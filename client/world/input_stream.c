#include "client/world/input_stream.h"

enum { HEARTBEAT_TICKS = 3 }; // On a clean link, an input that has not changed is sent this often.

const Input *input_stream_at(const InputStream *stream, uint32_t tick) {
    const uint32_t slot = tick % INPUT_HISTORY_TICKS;
    return stream->history[slot].tick == tick ? &stream->history[slot].input : NULL;
}

void input_stream_send(InputStream *stream, Channel *channel, uint8_t repeats, Input held,
                       bool fire_tapped) {
    const uint32_t tick = stream->clock.tick;
    const InputSample sample = {held, (uint8_t)((stream->last.fire_taps + fire_tapped) % TAP_SPAN),
                                (uint8_t)((stream->last.dash_taps + held.dash) % TAP_SPAN)};
    const bool changed = !input_sample_equal(&sample, &stream->last);
    stream->last = sample;
    held.fire |= fire_tapped;
    stream->history[tick % INPUT_HISTORY_TICKS].tick = tick;
    stream->history[tick % INPUT_HISTORY_TICKS].sample = sample;
    stream->history[tick % INPUT_HISTORY_TICKS].input = held;
    if (!changed && repeats == 0 && tick - stream->sent_tick < HEARTBEAT_TICKS) return;

    stream->sent_tick = tick;
    Message message = {.kind = MESSAGE_INPUTS, .inputs.tick = tick % INPUT_TICK_SPAN};
    Inputs *inputs = &message.inputs;
    for (; inputs->count <= repeats && input_stream_at(stream, tick - inputs->count);
         inputs->count++)
        inputs->samples[inputs->count] =
            stream->history[(tick - inputs->count) % INPUT_HISTORY_TICKS].sample;
    channel_send(channel, &message);
}

void input_stream_stop(InputStream *stream, Channel *channel) {
    if (!stream->flowing) return;
    stream->flowing = false;
    stream->clock.tick++;
    input_stream_send(stream, channel, 0, input_neutral(stream->last.held), false);
}
