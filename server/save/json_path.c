#include "server/save/json_path.h"

#include <sodium.h>
#include <string.h>

#include "shared/base/text.h"

static Path hex_key(const char *key) { return path_format("%s_hex", key); }

json_t *path_put_in_json(json_t *object, const char *key, const Path *path) {
    if (json_object_set_new(object, key, json_string(path->text)) == 0) return object;
    char hex[2 * sizeof path->text];
    sodium_bin2hex(hex, sizeof hex, (const uint8_t *)path->text, strlen(path->text));
    json_object_set_new(object, hex_key(key).text, json_string(hex));
    return object;
}

bool path_get_from_json(const json_t *object, const char *key, Path *path) {
    *path = (Path){""};
    const json_t *text = json_object_get(object, key);
    const json_t *field = text ? text : json_object_get(object, hex_key(key).text);
    if (!json_is_string(field)) return !field;
    size_t size = json_string_length(field);
    if (text)
        text_copy(path->text, sizeof path->text, json_string_value(field));
    else if (sodium_hex2bin((uint8_t *)path->text, sizeof path->text - 1, json_string_value(field),
                            size, NULL, &size, NULL) != 0)
        return false;
    return strlen(path->text) == size;
}
