#include "shared/stats/anim_usage.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/stats/report_file.h"
#include "shared/system/clock.h"

void anim_usage_note(AnimUsage *usage, size_t animation, const char *name) {
    assert(animation < ANIMATIONS_MAX);
    usage->names[animation] = name;
    usage->copies[animation]++;
}

static AnimTally *tallies_of(AnimUsage *usage, const char *map) {
    size_t i = 0;
    while (i < usage->map_count && strcmp(usage->maps[i].name, map) != 0)
        i++;
    if (i >= ANIM_MAPS_MAX - 1) {
        i = ANIM_MAPS_MAX - 1;
        map = "(other maps)";
    }
    if (i == usage->map_count)
        text_copy(usage->maps[usage->map_count++].name, LEVEL_NAME_SIZE, map);
    if (i != usage->last_map) memset(usage->copies_before, 0, sizeof usage->copies_before);
    usage->last_map = i;
    return usage->maps[i].tallies;
}

void anim_usage_end_frame(AnimUsage *usage, const char *map, int64_t length_us) {
    AnimTally *tallies = tallies_of(usage, map);
    for (size_t i = 0; i < ANIMATIONS_MAX; i++) {
        const uint32_t copies = usage->copies[i];
        tallies[i].plays += copies - MIN(usage->copies_before[i], copies);
        tallies[i].shown_us += copies * length_us;
        tallies[i].most_at_once = MAX(tallies[i].most_at_once, copies);
        usage->copies_before[i] = copies;
        usage->copies[i] = 0;
    }
}

bool anim_usage_save(const AnimUsage *usage, const char *path, Error *error) {
    ReportFile report_file;
    FILE *out = report_file_open(&report_file);
    fputs("map,animation,plays,seconds,most_at_once\n", out);
    for (size_t map = 0; map < usage->map_count; map++) {
        for (size_t i = 0; i < ANIMATIONS_MAX; i++) {
            const AnimTally *tally = &usage->maps[map].tallies[i];
            if (tally->most_at_once == 0) continue;
            csv_print_text(out, usage->maps[map].name);
            fputc(',', out);
            csv_print_text(out, usage->names[i]);
            fprintf(out, ",%" PRIu64 ",%.3f,%" PRIu32 "\n", tally->plays,
                    seconds_from_us(tally->shown_us), tally->most_at_once);
        }
    }
    return report_file_save(&report_file, path, error);
}
