#include "server/script/saved_table.h"

#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/text.h"

enum { NAMED_OMISSIONS_MAX = 4, STACK_PER_TABLE = 4 };
enum { OVERSIZE_ENTRIES_MAX = 8 }; // Each takes as long to measure as a whole save.
// Walking a table takes time for every entry that it ever held, and Lua does not tell how many that
// is. The memory limit bounds the first walk of each table, and this bounds the repeated walks.
#define REPEATED_WALKS_MAX_US (10 * MILLISECOND_US)
enum { WALKED_SLOTS = 1 << 16 };

typedef struct {
    const void *table;
    const char *key; // Of the entry that is being written. NULL if its key is `index`.
    lua_Integer index;
} Place;

typedef struct {
    lua_State *lua;
    int depth;
    Place places[SAVED_DEPTH_MAX];
    int64_t values_left, bytes_left;
    // The tables already walked, by a hash of their address. On a collision the later one is kept.
    const void **walked;
    CpuTimer timer;
    int64_t repeated_us;
    unsigned omission_count, oversize_count;
    Error *left_out;
} Writer;

static json_t *leave_out(Writer *writer, int depth, const char *why) {
    if (++writer->omission_count > NAMED_OMISSIONS_MAX) return NULL;
    Error *note = writer->left_out;
    error_format(note, "%s%ssaved", note->text, *note->text ? "; " : "");
    for (const Place *place = writer->places; place < writer->places + depth; place++) {
        if (place->key)
            error_format(note, "%s.%.32s", note->text, place->key);
        else
            error_format(note, "%s[%lld]", note->text, place->index);
    }
    error_format(note, "%s %s", note->text, why);
    return NULL;
}

// NULL unless it is UTF-8 without a NUL, which is what a save can hold.
static json_t *text_to_json(Writer *writer, int index) {
    size_t size;
    const char *text = lua_tolstring(writer->lua, index, &size);
    return strlen(text) == size ? json_stringn(text, size) : NULL;
}

// Converts the key of the entry on top of the stack to a JSON key. NULL if that is impossible.
static json_t *key_to_json(Writer *writer, Place *place) {
    lua_State *lua = writer->lua;
    if (lua_isinteger(lua, -2)) {
        place->key = NULL;
        place->index = lua_tointeger(lua, -2);
        return json_sprintf("#%lld", place->index);
    }
    json_t *key = lua_type(lua, -2) == LUA_TSTRING ? text_to_json(writer, -2) : NULL;
    if (!key) return leave_out(writer, writer->depth - 1, "has a key that is no integer or text");
    place->key = lua_tostring(lua, -2);
    if (*place->key != '#') return key;
    json_decref(key);
    return json_sprintf("#%s", place->key);
}

// Whether the table on top of the stack is already being written, which means a cycle.
static bool is_inside_itself(const Writer *writer) {
    const void *table = lua_topointer(writer->lua, -1);
    for (int i = 0; i < writer->depth; i++)
        if (writer->places[i].table == table) return true;
    return false;
}

static bool is_too_deep(const Writer *writer) {
    return writer->depth == SAVED_DEPTH_MAX || !lua_checkstack(writer->lua, STACK_PER_TABLE);
}

static bool measure_entry(Writer *writer);

static bool measure_table(Writer *writer) {
    lua_State *lua = writer->lua;
    if (is_inside_itself(writer) || is_too_deep(writer)) return true; // It will be left out.
    const void *table = writer->places[writer->depth++].table = lua_topointer(lua, -1);
    const void **slot = &writer->walked[(uintptr_t)table / sizeof(max_align_t) % WALKED_SLOTS];
    const bool repeated = *slot == table;
    *slot = table;
    const int top = lua_gettop(lua);
    bool fits = true;
    for (lua_pushnil(lua); fits && lua_next(lua, top); lua_pop(lua, 1))
        fits = measure_entry(writer);
    lua_settop(lua, top);
    writer->depth--;
    const int64_t spent_us = cpu_timer_poll(&writer->timer);
    if (!repeated) return fits;
    writer->repeated_us += spent_us;
    return fits && writer->repeated_us <= REPEATED_WALKS_MAX_US;
}

// Subtracts the size of the key and value on top of the stack from the remaining limits. Returns
// false if they do not fit.
static bool measure_entry(Writer *writer) {
    lua_State *lua = writer->lua;
    writer->values_left--;
    for (int index = -2; index < 0; index++)
        if (lua_type(lua, index) == LUA_TSTRING)
            writer->bytes_left -= (int64_t)lua_rawlen(lua, index);
    return writer->values_left >= 0 && writer->bytes_left >= 0 &&
           (!lua_istable(lua, -1) || measure_table(writer));
}

// Takes an object, and gives an array instead if its keys are 1 to n.
static json_t *as_list_if_possible(json_t *object) {
    json_t *list = json_array();
    for (size_t i = 1; i <= json_object_size(object); i++) {
        char key[24];
        snprintf(key, sizeof key, "#%zu", i);
        if (json_array_append(list, json_object_get(object, key)) != 0) break;
    }
    const bool is_list = json_array_size(list) == MAX(json_object_size(object), 1);
    json_decref(is_list ? object : list);
    return is_list ? list : object;
}

static json_t *value_to_json(Writer *writer);

// A top-level entry that does not fit is left out whole, and uses up none of the limits.
static bool make_room(Writer *writer) {
    const int64_t values_left = writer->values_left, bytes_left = writer->bytes_left;
    cpu_timer_poll(&writer->timer); // Discards the time spent writing the previous entry.
    if (measure_entry(writer)) return true;
    writer->values_left = values_left;
    writer->bytes_left = bytes_left;
    writer->oversize_count++;
    return false;
}

static json_t *table_to_json(Writer *writer) {
    lua_State *lua = writer->lua;
    if (is_inside_itself(writer))
        return leave_out(writer, writer->depth, "is a table that it is inside of");
    if (is_too_deep(writer)) return leave_out(writer, 1, "is nested too deeply");
    Place *place = &writer->places[writer->depth++];
    place->table = lua_topointer(lua, -1);
    json_t *object = json_object();
    const int top = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, top); lua_pop(lua, 1)) {
        if (writer->oversize_count > OVERSIZE_ENTRIES_MAX) {
            writer->omission_count++;
            continue;
        }
        const bool fits = writer->depth > 1 || make_room(writer);
        json_t *key = key_to_json(writer, place);
        json_t *value = !key   ? NULL
                        : fits ? value_to_json(writer)
                               : leave_out(writer, 1, "is too large");
        if (value) json_object_set_new(object, json_string_value(key), value);
        json_decref(key);
    }
    writer->depth--;
    return as_list_if_possible(object);
}

static json_t *value_to_json(Writer *writer) {
    lua_State *lua = writer->lua;
    switch (lua_type(lua, -1)) {
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        if (lua_isinteger(lua, -1)) return json_integer(lua_tointeger(lua, -1));
        return isfinite(lua_tonumber(lua, -1))
                   ? json_real(lua_tonumber(lua, -1))
                   : leave_out(writer, writer->depth, "is not a finite number");
    case LUA_TSTRING: {
        json_t *text = text_to_json(writer, -1);
        return text ? text : leave_out(writer, writer->depth, "is not UTF-8 text");
    }
    case LUA_TTABLE:
        return table_to_json(writer);
    default:
        return leave_out(writer, writer->depth,
                         lua_isfunction(lua, -1) ? "is a function" : "is a coroutine");
    }
}

json_t *saved_table_to_json(lua_State *lua, Error *left_out) {
    Writer writer = {.lua = lua,
                     .values_left = SAVED_VALUES_MAX,
                     .bytes_left = SAVED_TEXT_MAX_BYTES,
                     .walked = NEW(const void *, WALKED_SLOTS),
                     .timer = cpu_timer_start(),
                     .left_out = left_out};
    *left_out->text = '\0';
    json_t *json =
        lua_istable(lua, -1) ? table_to_json(&writer) : leave_out(&writer, 0, "is not a table");
    lua_pop(lua, 1);
    memory_free(writer.walked);
    if (writer.omission_count > NAMED_OMISSIONS_MAX)
        error_format(left_out, "%s; and %u more", left_out->text,
                     writer.omission_count - NAMED_OMISSIONS_MAX);
    text_make_plain(left_out->text);
    return json ? json : json_object();
}

static void push_key(lua_State *lua, const char *key) {
    if (key[0] == '#' && key[1] != '#') {
        char *end;
        errno = 0;
        const long long index = strtoll(key + 1, &end, 10);
        if (errno == 0 && end > key + 1 && *end == '\0') {
            lua_pushinteger(lua, index);
            return;
        }
    }
    lua_pushstring(lua, key + (strncmp(key, "##", 2) == 0));
}

void saved_table_push(lua_State *lua, json_t *json) {
    luaL_checkstack(lua, STACK_PER_TABLE, "the saved table is nested too deeply");
    const char *key;
    size_t index;
    json_t *value;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        lua_newtable(lua);
        json_object_foreach(json, key, value) {
            push_key(lua, key);
            saved_table_push(lua, value);
            lua_rawset(lua, -3);
        }
        break;
    case JSON_ARRAY:
        lua_newtable(lua);
        json_array_foreach(json, index, value) {
            saved_table_push(lua, value);
            lua_rawseti(lua, -2, (lua_Integer)index + 1);
        }
        break;
    case JSON_STRING:
        lua_pushstring(lua, json_string_value(json));
        break;
    case JSON_INTEGER:
        lua_pushinteger(lua, json_integer_value(json));
        break;
    case JSON_REAL:
        lua_pushnumber(lua, json_real_value(json));
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        lua_pushboolean(lua, json_is_true(json));
        break;
    case JSON_NULL:
        lua_pushnil(lua);
        break;
    }
}
