#include "shared/base/pacing.h"

#include "shared/base/util.h"

void rate_feed(Rate *rate, int64_t elapsed_us) { rate->owed += elapsed_us * rate->hz; }

bool rate_behind(const Rate *rate) { return rate->owed >= SECOND_US; }

bool rate_take(Rate *rate) {
    if (!rate_behind(rate)) return false;
    rate->owed -= SECOND_US;
    return true;
}

int64_t rate_owed_us(const Rate *rate) { return rate->owed / rate->hz; }

int64_t rate_wait_us(const Rate *rate) {
    if (rate->hz == 0) return NEVER_US;
    return rate_behind(rate) ? 0 : (SECOND_US - rate->owed + rate->hz - 1) / rate->hz;
}

int64_t rate_forgive(Rate *rate, int64_t kept_us) {
    const int64_t dropped_us = MAX(rate_owed_us(rate) - kept_us, 0);
    rate_feed(rate, -dropped_us);
    return dropped_us;
}

void median_filter_add(MedianFilter *filter, int64_t sample_us) {
    if (!filter->seeded) filter->samples_us[0] = filter->samples_us[1] = sample_us;
    *filter = (MedianFilter){{sample_us, filter->samples_us[0], filter->samples_us[1]}, true};
}

int64_t median_filter_us(const MedianFilter *filter) {
    const int64_t *samples_us = filter->samples_us;
    const int64_t low_us = MIN(samples_us[0], samples_us[1]);
    const int64_t high_us = MAX(samples_us[0], samples_us[1]);
    return CLAMP(samples_us[2], low_us, high_us);
}

Pacer pacer_start(int64_t now_us, uint32_t frames_per_second) {
    return (Pacer){.pass_us = now_us, .busy_since_us = NEVER_US, .frames = {frames_per_second, 0}};
}

static uint32_t per_second(uint32_t count, int64_t span_us) {
    return (uint32_t)((count * SECOND_US + span_us / 2) / span_us);
}

static void roll_counts(Pacer *pacer) {
    const PacingCounts counts = pacer->counting;
    const int64_t span_us = pacer->counted_us;
    pacer->per_second =
        (PacingCounts){per_second(counts.passes, span_us), per_second(counts.ticks, span_us),
                       per_second(counts.draws, span_us), per_second(counts.skips, span_us)};
    pacer->counting = (PacingCounts){0};
    pacer->counted_us = 0;
}

int64_t pacer_begin_pass(Pacer *pacer, int64_t now_us) {
    const int64_t elapsed_us = MAX(now_us - pacer->pass_us, 0);
    pacer->pass_us = now_us;
    rate_feed(&pacer->frames, elapsed_us);
    pacer->counted_us += elapsed_us;
    pacer->counting.passes++;
    return elapsed_us;
}

bool pacer_should_draw(Pacer *pacer, bool behind, int64_t now_us) {
    if (pacer->busy_since_us == NEVER_US) pacer->busy_since_us = pacer->pass_us;
    if (behind && now_us - pacer->busy_since_us < SKIP_MAX_US) return false;
    // The counts roll over only between runs of skipped frames, so that each second includes the
    // ticks that were due in it.
    if (pacer->counted_us >= SECOND_US) roll_counts(pacer);
    pacer->busy_since_us = NEVER_US;
    if (!rate_take(&pacer->frames)) return false;
    // Missed frames are dropped, whereas missed ticks are run late.
    pacer->frames.owed %= SECOND_US;
    pacer->counting.draws++;
    return true;
}

int64_t pacer_deadline_us(const Pacer *pacer, const Rate *rate) {
    return pacer->pass_us + rate_wait_us(rate);
}
