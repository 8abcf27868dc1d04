// The view lag: how the client's buffer follows the link, and how the server limits a claim.
#include "client/prediction/input_clock.h"
#include "client/prediction/interpolation.h"
#include "server/players/input_queue.h"
#include "tests/support/testing.h"

// The confirmed world is `behind_ticks` behind, and `jitter_ticks` more on every fourth tick.
static void play(Interpolation *interpolation, int seconds, uint32_t behind_ticks,
                 uint32_t jitter_ticks) {
    for (int i = 0; i < seconds * TICKS_PER_SECOND; i++) {
        const uint32_t tick = MAX(interpolation->clock_tick, 100) + 1;
        const float before_ticks = interpolation->lag_ticks;
        interpolation_update(interpolation, tick, 0.5f,
                             tick - behind_ticks - (tick % 4 == 0 ? jitter_ticks : 0), TICK_US);
        if (before_ticks > 0) assert_between(interpolation->lag_ticks - before_ticks, -0.05, 0.05);
    }
}

static void the_buffer_grows_with_jitter_and_shrinks_without(void **state) {
    (void)state;
    Interpolation interpolation = {0};
    play(&interpolation, 5, 6, 0);
    assert_int_equal(interpolation_input_lag_ticks(&interpolation), 7);
    play(&interpolation, 3, 6, 3);
    assert_int_equal(interpolation_input_lag_ticks(&interpolation), 10);
    play(&interpolation, 5, 6, 0);
    assert_int_equal(interpolation_input_lag_ticks(&interpolation), 7);
    play(&interpolation, 10, 30, 0);
    assert_int_equal(interpolation_input_lag_ticks(&interpolation), VIEW_LAG_MAX_TICKS);
}

typedef struct {
    uint8_t view_lag_ticks;
} LagInput;

static const Field LAG_FIELDS[] = {INPUT_VIEW_LAG(LagInput, view_lag_ticks), FIELD_END};

static uint8_t granted_ticks(uint8_t claimed_ticks, uint32_t earlier_lag_ticks,
                             uint32_t lag_ticks) {
    InputQueue queue;
    input_queue_start(&queue, LAG_FIELDS, (Input){0});
    input_queue_note_lag(&queue, earlier_lag_ticks);
    for (int i = 0; i < LAG_SAMPLES; i++)
        input_queue_note_lag(&queue, lag_ticks);
    input_queue_put(&queue,
                    &(Inputs){.tick = 1, .count = 1, .samples[0].held.bytes = {claimed_ticks}}, 1);
    return input_queue_take(&queue, 1).bytes[0];
}

static void the_server_holds_a_claim_to_the_lag_that_it_measures(void **state) {
    (void)state;
    assert_int_equal(granted_ticks(8, 6, 6), 8);
    assert_int_equal(granted_ticks(VIEW_LAG_MAX_TICKS, 0, 0), 4);
    assert_int_equal(granted_ticks(VIEW_LAG_MAX_TICKS, 300, 2), 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_buffer_grows_with_jitter_and_shrinks_without),
        cmocka_unit_test(the_server_holds_a_claim_to_the_lag_that_it_measures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
