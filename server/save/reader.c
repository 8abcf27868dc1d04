#include "server/save/reader.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/system/files.h"

#define TIME_MAX_MS (INT64_C(1000) * 24 * 60 * 60 * 1000) // A thousand days.

void save_refuse(SaveReader *reader, const char *key, const char *wanted) {
    if (!reader->failed)
        error_format(reader->error, "is damaged: %s%s must be %s", reader->place, key, wanted);
    reader->failed = true;
}

const json_t *save_read_part(SaveReader *reader, const json_t *object, const char *key,
                             json_type type, bool required) {
    const json_t *part = json_object_get(object, key);
    if (part ? json_typeof(part) == type : !required) return part;
    save_refuse(reader, key,
                type == JSON_OBJECT  ? "an object"
                : type == JSON_ARRAY ? "a list"
                                     : "a string");
    return NULL;
}

int64_t save_read_integer(SaveReader *reader, const json_t *object, const char *key, int64_t min,
                          int64_t max) {
    const json_t *field = json_object_get(object, key);
    const int64_t value = json_integer_value(field);
    if ((!field || json_is_integer(field)) && value >= min && value <= max) return value;
    save_refuse(
        reader, key,
        path_format("a whole number from %lld to %lld", (long long)min, (long long)max).text);
    return min;
}

bool save_read_flag(SaveReader *reader, const json_t *object, const char *key) {
    const json_t *field = json_object_get(object, key);
    if (field && !json_is_boolean(field)) save_refuse(reader, key, "true or false");
    return json_is_true(field);
}

void save_read_text(SaveReader *reader, const json_t *object, const char *key, char *text,
                    size_t capacity) {
    const json_t *field = save_read_part(reader, object, key, JSON_STRING, false);
    if (field && (!text_copy(text, capacity, json_string_value(field)) ||
                  strlen(text) != json_string_length(field) || !text_is_plain(text)))
        save_refuse(reader, key, path_format("plain text of under %zu bytes", capacity).text);
}

int save_read_word(SaveReader *reader, const json_t *object, const char *key,
                   const char *const words[]) {
    const json_t *field = json_object_get(object, key);
    if (!field) return 0;
    for (int i = 0; json_is_string(field) && words[i]; i++)
        if (strcasecmp(json_string_value(field), words[i]) == 0) return i;
    Path wanted = path_format("one of: %s", words[0]);
    for (int i = 1; words[i]; i++)
        wanted = path_format("%s, %s", wanted.text, words[i]);
    save_refuse(reader, key, wanted.text);
    return 0;
}

uint32_t save_read_ticks(SaveReader *reader, const json_t *object, const char *key,
                         uint32_t ticks_max) {
    const int64_t length_ms = save_read_integer(reader, object, key, 0, TIME_MAX_MS);
    return (uint32_t)MIN(length_ms * TICKS_PER_SECOND / 1000, ticks_max);
}

Spot save_read_spot(SaveReader *reader, const json_t *object) {
    const uint16_t x_px = (uint16_t)save_read_integer(reader, object, "x_px", 0, UINT16_MAX);
    return (Spot){x_px, (uint16_t)save_read_integer(reader, object, "y_px", 0, UINT16_MAX)};
}
