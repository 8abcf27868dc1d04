#include "server/script/rehash_cost.h"

#include <assert.h>
#include <lauxlib.h>
#include <stdlib.h>

#include "server/script/cpu_timer.h"

// Lua's API does not tell an allocator which table is growing, so this file reads the nodes itself.
static_assert(LUA_VERSION_NUM == 504, "Node has the layout of Lua 5.4's");
typedef union {
    lua_Integer integer;
    lua_Number number;
} Value;
typedef struct {
    Value value;
    uint8_t value_type, key_type;
    int next;
    Value key;
} Node;
enum { TYPE_MASK = 0x0F, TYPE_INTEGER = LUA_TNUMBER, TYPE_FLOAT = LUA_TNUMBER | 0x10 };

// Fewer keys than this take under 15 ms to reinsert, even if they all collide.
enum { LARGE_NODE_COUNT = 4096, KEYS_PER_POLL = 16 };

// 0 if no large hash part has that size.
static size_t node_count_of(size_t size) {
    const size_t count = size / sizeof(Node);
    const bool fits = size % sizeof(Node) == 0 && (count & (count - 1)) == 0;
    return fits && count >= LARGE_NODE_COUNT ? count : 0;
}

void hash_parts_add(HashParts *parts, const void *block, size_t size) {
    if (node_count_of(size) == 0) return;
    assert(parts->count < LARGE_HASH_PARTS_MAX);
    parts->items[parts->count++] = (HashPart){block, node_count_of(size)};
}

void hash_parts_remove(HashParts *parts, const void *block, size_t size) {
    if (node_count_of(size) == 0) return;
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].block == block) parts->items[i] = parts->items[--parts->count];
}

// A lookup follows the chain of keys that collide, and `next` is an offset along that chain.
bool hash_parts_are_degenerate(const HashParts *parts) {
    enum { NODES_PER_SAMPLE = 256, LINKS_MAX = 4 << 20 };
    size_t link_count = 0;
    for (const HashPart *part = parts->items; part < parts->items + parts->count; part++) {
        const Node *nodes = part->block;
        for (size_t first = 0; first < part->node_count; first += NODES_PER_SAMPLE)
            for (size_t i = first; i < part->node_count && nodes[i].next != 0;
                 i += (size_t)nodes[i].next) {
                link_count += NODES_PER_SAMPLE;
                if (link_count > LINKS_MAX) return true;
            }
    }
    return false;
}

static bool is_full(HashPart part) {
    const Node *nodes = part.block;
    for (size_t i = 0; i < part.node_count; i++)
        if (nodes[i].key_type == LUA_TNIL) return false;
    return true;
}

typedef struct {
    HashPart from;
    size_t node_count;
    CpuTimer timer;
    int64_t spent_us, limit_us;
} Trial;

// Only number keys are tried, because a script cannot choose addresses and Lua seeds string hashes.
static int insert_number_keys(lua_State *scratch) {
    Trial *trial = lua_touserdata(scratch, 1);
    const Node *nodes = trial->from.block;
    size_t count = 0;
    for (size_t i = 0; i < trial->from.node_count && count < trial->node_count; i++) {
        const Node *node = &nodes[i];
        if ((node->key_type != TYPE_INTEGER && node->key_type != TYPE_FLOAT) ||
            (node->value_type & TYPE_MASK) == LUA_TNIL)
            continue;
        if (count++ == 0) lua_createtable(scratch, 0, (int)trial->node_count);
        if (node->key_type == TYPE_INTEGER)
            lua_pushinteger(scratch, node->key.integer);
        else
            lua_pushnumber(scratch, node->key.number);
        lua_pushboolean(scratch, true);
        lua_rawset(scratch, -3);
        if (count % KEYS_PER_POLL == 0) trial->spent_us += cpu_timer_poll(&trial->timer);
        if (trial->spent_us > trial->limit_us) break;
    }
    return 0;
}

static void run_trial(Trial *trial) {
    lua_State *scratch = luaL_newstate();
    if (!scratch) abort(); // Out of memory.
    lua_pushcfunction(scratch, insert_number_keys);
    lua_pushlightuserdata(scratch, trial);
    lua_pcall(scratch, 1, 0, 0); // A failure means that the block was not a hash part.
    lua_close(scratch);
    trial->spent_us += cpu_timer_read(&trial->timer);
}

// The growing table is unknown, so every candidate is tried: each full hash part, and each of the
// new size, which a table constructor may rehash before it is full.
int64_t rehash_cost_us(const HashParts *parts, size_t size, int64_t limit_us) {
    const size_t node_count = node_count_of(size);
    if (node_count == 0) return 0;
    Trial trial = {.node_count = node_count, .timer = cpu_timer_start(), .limit_us = limit_us};
    for (size_t i = 0; i < parts->count && trial.spent_us <= limit_us; i++) {
        trial.from = parts->items[i];
        if (trial.from.node_count == node_count || is_full(trial.from)) run_trial(&trial);
    }
    return trial.spent_us;
}
