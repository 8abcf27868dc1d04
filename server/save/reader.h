// Reads the JSON fields of a save. A field that is left out is zero, false or empty. The first bad
// field sets the error, later reads return harmless values, and the caller checks once at the end.
#pragma once

#include <jansson.h>

#include "shared/base/error.h"
#include "shared/sim/tick_input.h"

typedef struct {
    bool failed;
    Error *error;
    char place[48]; // Where the fields that are being read are, such as "players[2]."
} SaveReader;

// Fails with "KEY must be WANTED".
void save_refuse(SaveReader *reader, const char *key, const char *wanted);

// An object, a list or a string. NULL if it is left out or refused.
const json_t *save_read_part(SaveReader *reader, const json_t *object, const char *key,
                             json_type type, bool required);
int64_t save_read_integer(SaveReader *reader, const json_t *object, const char *key, int64_t min,
                          int64_t max);
bool save_read_flag(SaveReader *reader, const json_t *object, const char *key);
void save_read_text(SaveReader *reader, const json_t *object, const char *key, char *text,
                    size_t capacity);
// An index into `words`, which ends with NULL. Case is ignored.
int save_read_word(SaveReader *reader, const json_t *object, const char *key,
                   const char *const words[]);
Spot save_read_spot(SaveReader *reader, const json_t *object); // From `x_px` and `y_px`.

// A save holds times in milliseconds, so that it outlasts a change of the tick rate.
uint32_t save_read_ticks(SaveReader *reader, const json_t *object, const char *key,
                         uint32_t ticks_max);
// Rounds up, so that save_read_ticks() gives back the same tick.
static inline json_int_t save_ms_from_ticks(uint32_t ticks) {
    return ((json_int_t)ticks * 1000 + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND;
}
