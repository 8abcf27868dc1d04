#include "server/script/saved_table.h"

#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "shared/base/text.h"
#include "shared/record/byte_stream.h"

// A copy is a tag and then its value. A table is its keys and values in turn, and then TAG_END.
typedef enum { TAG_FALSE, TAG_TRUE, TAG_INTEGER, TAG_REAL, TAG_TEXT, TAG_TABLE, TAG_END } Tag;

enum { STACK_PER_TABLE = 4 };

// From Lua to a copy

enum { NAMED_OMISSIONS_MAX = 4 };
enum { OVERSIZE_ENTRIES_MAX = 8 }; // Each takes as long to find as a whole save takes to copy.
// Walking a table takes time for every entry that it ever held, and Lua does not tell how many that
// is. The memory limit bounds the first walk of each table, and this bounds the repeated walks.
#define REPEATED_WALKS_MAX_US (10 * MILLISECOND_US)
enum { WALKED_SLOTS = 1 << 16 };

typedef enum { ENTRY_COPIED, ENTRY_LEFT_OUT, ENTRY_TOO_LARGE } EntryResult;

typedef struct {
    const void *table;
    const char *key; // Of the entry that is being copied. NULL if its key is `index`.
    lua_Integer index;
} Place;

// What is undone when a top-level entry proves too large.
typedef struct {
    int64_t values_left, bytes_left;
    unsigned omission_count;
} Counts;

typedef struct {
    lua_State *lua;
    Buffer out;
    int depth;
    Place places[SAVED_DEPTH_MAX];
    Counts counts;
    // The tables already walked, by a hash of their address. On a collision the later one is kept.
    const void **walked;
    CpuTimer timer;
    int64_t repeated_us;
    unsigned oversize_count;
    Error *left_out;
} Copier;

// Names the entry by the first `depth` keys on the way to it.
static EntryResult leave_out(Copier *copier, int depth, const char *why) {
    if (++copier->counts.omission_count > NAMED_OMISSIONS_MAX) return ENTRY_LEFT_OUT;
    Error *note = copier->left_out;
    error_format(note, "%s%ssaved", note->text, *note->text ? "; " : "");
    for (const Place *place = copier->places; place < copier->places + depth; place++) {
        if (place->key)
            error_format(note, "%s.%.32s", note->text, place->key);
        else
            error_format(note, "%s[%lld]", note->text, place->index);
    }
    error_format(note, "%s %s", note->text, why);
    return ENTRY_LEFT_OUT;
}

static EntryResult put(Copier *copier, Tag tag, const void *value, size_t size) {
    uint8_t *bytes = buffer_extend(&copier->out, 1 + size);
    bytes[0] = (uint8_t)tag;
    if (size > 0) memcpy(bytes + 1, value, size);
    return ENTRY_COPIED;
}

// Fails unless the string at `index` is UTF-8 without a NUL, which is what a save can hold.
static bool put_text(Copier *copier, int index) {
    size_t size;
    const uint8_t *text = (const uint8_t *)lua_tolstring(copier->lua, index, &size);
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t code = text[at];
        at += code < 0x80
                  ? 1
                  : (size_t)utf8proc_iterate(text + at, (utf8proc_ssize_t)(size - at), &code);
        if (code <= 0) return false;
    }
    put(copier, TAG_TEXT, text, size + 1);
    return true;
}

static EntryResult copy_key(Copier *copier) {
    lua_State *lua = copier->lua;
    Place *place = &copier->places[copier->depth - 1];
    if (lua_isinteger(lua, -2)) {
        place->key = NULL;
        place->index = lua_tointeger(lua, -2);
        return put(copier, TAG_INTEGER, &place->index, sizeof place->index);
    }
    if (lua_type(lua, -2) != LUA_TSTRING || !put_text(copier, -2))
        return leave_out(copier, copier->depth - 1, "has a key that is no integer or text");
    place->key = lua_tostring(lua, -2);
    return ENTRY_COPIED;
}

static EntryResult copy_table(Copier *copier);

static EntryResult copy_value(Copier *copier) {
    lua_State *lua = copier->lua;
    switch (lua_type(lua, -1)) {
    case LUA_TBOOLEAN:
        return put(copier, lua_toboolean(lua, -1) ? TAG_TRUE : TAG_FALSE, NULL, 0);
    case LUA_TNUMBER:
        if (lua_isinteger(lua, -1))
            return put(copier, TAG_INTEGER, &(lua_Integer){lua_tointeger(lua, -1)},
                       sizeof(lua_Integer));
        return isfinite(lua_tonumber(lua, -1))
                   ? put(copier, TAG_REAL, &(lua_Number){lua_tonumber(lua, -1)}, sizeof(lua_Number))
                   : leave_out(copier, copier->depth, "is not a finite number");
    case LUA_TSTRING:
        return put_text(copier, -1) ? ENTRY_COPIED
                                    : leave_out(copier, copier->depth, "is not UTF-8 text");
    case LUA_TTABLE:
        return copy_table(copier);
    default:
        return leave_out(copier, copier->depth,
                         lua_isfunction(lua, -1) ? "is a function" : "is a coroutine");
    }
}

// Copies the key and the value that are on top of the stack.
static EntryResult copy_entry(Copier *copier) {
    Counts *counts = &copier->counts;
    for (int index = -2; index < 0; index++)
        if (lua_type(copier->lua, index) == LUA_TSTRING)
            counts->bytes_left -= (int64_t)lua_rawlen(copier->lua, index);
    if (--counts->values_left < 0 || counts->bytes_left < 0) return ENTRY_TOO_LARGE;
    return copy_key(copier) == ENTRY_COPIED ? copy_value(copier) : ENTRY_LEFT_OUT;
}

// A top-level entry that does not fit is left out whole, and uses up none of the limits.
static EntryResult copy_top_level_entry(Copier *copier) {
    if (copier->oversize_count > OVERSIZE_ENTRIES_MAX) {
        copier->counts.omission_count++;
        return ENTRY_LEFT_OUT;
    }
    const Counts before = copier->counts;
    char *note_end = strchr(copier->left_out->text, '\0');
    const EntryResult result = copy_entry(copier);
    if (result != ENTRY_TOO_LARGE) return result;
    copier->counts = before;
    *note_end = '\0';
    copier->oversize_count++;
    return copy_key(copier) == ENTRY_COPIED ? leave_out(copier, 1, "is too large") : ENTRY_LEFT_OUT;
}

// Call it after each walk. Returns false once repeated walks have had all their time.
static bool note_walk(Copier *copier, const void *table) {
    const void **slot = &copier->walked[(uintptr_t)table / sizeof(max_align_t) % WALKED_SLOTS];
    const int64_t spent_us = cpu_timer_poll(&copier->timer);
    const bool repeated = *slot == table;
    *slot = table;
    if (repeated) copier->repeated_us += spent_us;
    return !repeated || copier->repeated_us <= REPEATED_WALKS_MAX_US;
}

static EntryResult copy_table(Copier *copier) {
    lua_State *lua = copier->lua;
    const void *table = lua_topointer(lua, -1);
    for (int i = 0; i < copier->depth; i++)
        if (copier->places[i].table == table)
            return leave_out(copier, copier->depth, "is a table that it is inside of");
    if (copier->depth == SAVED_DEPTH_MAX || !lua_checkstack(lua, STACK_PER_TABLE))
        return leave_out(copier, 1, "is nested too deeply");
    copier->places[copier->depth++].table = table;
    put(copier, TAG_TABLE, NULL, 0);
    const int top = lua_gettop(lua);
    EntryResult result = ENTRY_COPIED;
    for (lua_pushnil(lua); result != ENTRY_TOO_LARGE && lua_next(lua, top); lua_pop(lua, 1)) {
        const size_t size_before = copier->out.size;
        result = copier->depth == 1 ? copy_top_level_entry(copier) : copy_entry(copier);
        if (result != ENTRY_COPIED) copier->out.size = size_before;
    }
    lua_settop(lua, top);
    copier->depth--;
    put(copier, TAG_END, NULL, 0);
    return note_walk(copier, table) && result != ENTRY_TOO_LARGE ? ENTRY_COPIED : ENTRY_TOO_LARGE;
}

Bytes saved_table_copy(lua_State *lua, Error *left_out) {
    Copier copier = {.lua = lua,
                     .counts = {SAVED_VALUES_MAX, SAVED_TEXT_MAX_BYTES, 0},
                     .walked = NEW(const void *, WALKED_SLOTS),
                     .timer = cpu_timer_start(),
                     .left_out = left_out};
    *left_out->text = '\0';
    if (lua_istable(lua, -1))
        copy_table(&copier);
    else
        leave_out(&copier, 0, "is not a table");
    lua_pop(lua, 1);
    memory_free(copier.walked);
    if (copier.out.size == 0) buffer_put(&copier.out, (uint8_t[]){TAG_TABLE, TAG_END}, 2);
    if (copier.counts.omission_count > NAMED_OMISSIONS_MAX)
        error_format(left_out, "%s; and %u more", left_out->text,
                     copier.counts.omission_count - NAMED_OMISSIONS_MAX);
    text_make_plain(left_out->text);
    return (Bytes){copier.out.data, copier.out.size};
}

// From a copy to JSON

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

static json_t *take_value(Cursor *copy);

// Takes a key, and gives it as a JSON object holds it.
static json_t *spell_key(json_t *key) {
    const char *text = json_string_value(key);
    if (text && *text != '#') return key;
    json_t *spelled =
        text ? json_sprintf("#%s", text) : json_sprintf("#%lld", json_integer_value(key));
    json_decref(key);
    return spelled;
}

static json_t *take_table(Cursor *copy) {
    json_t *object = json_object();
    for (json_t *key; (key = take_value(copy)); json_decref(key)) {
        key = spell_key(key);
        json_object_set_new(object, json_string_value(key), take_value(copy));
    }
    return as_list_if_possible(object);
}

// NULL at the end of a table.
static json_t *take_value(Cursor *copy) {
    const Tag tag = *cursor_take(copy, 1).at;
    lua_Integer integer;
    lua_Number real;
    switch (tag) {
    case TAG_FALSE:
    case TAG_TRUE:
        return json_boolean(tag == TAG_TRUE);
    case TAG_INTEGER:
        memcpy(&integer, cursor_take(copy, sizeof integer).at, sizeof integer);
        return json_integer(integer);
    case TAG_REAL:
        memcpy(&real, cursor_take(copy, sizeof real).at, sizeof real);
        return json_real(real);
    case TAG_TEXT:
        return json_string((const char *)cursor_take(copy, strlen((const char *)copy->at) + 1).at);
    case TAG_TABLE:
        return take_table(copy);
    case TAG_END:
        break;
    }
    return NULL;
}

json_t *saved_table_to_json(Bytes copy) {
    return take_value(&(Cursor){copy.data, copy.size, false});
}

// From JSON to Lua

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
        lua_createtable(lua, (int)json_array_size(json), 0);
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
