#include "tests/fuzz/text_edits.h"

// clang-format off
static const char *const EDGES[] = {
    "", "0", "1", "-1", "2", "3", "7", "129", "255", "256", "1023", "2049", "8192", "65535", "65536",
    "1048576", "1000000000", "-1000000000", "2147483647", "-2147483648", "4294967295",
    "9223372036854775807", "0.5", "1e-9", "-1e30", "1e300", "nan", ".", "0,0 1e9,-1e9 5,1e-9",
    "true", "false", "null", "[]", "{}", "\"\"", "\"\\u0000\"", "[[null, 1], {\"#1\": 2, \"##\": 3}]",
};
// clang-format on

// Empty if the search, which starts anywhere, finds none.
static Feed pick(Feed text, const char *opening, const char *ends, Random *random) {
    const uint8_t *end = text.data + text.size;
    const uint8_t *from = text.data + random_below(random, (uint32_t)text.size);
    const uint8_t *found = memmem(from, (size_t)(end - from), opening, strlen(opening));
    Feed picked = {found ? found + strlen(opening) : end, 0};
    while (picked.data + picked.size < end && !strchr(ends, picked.data[picked.size]))
        picked.size++;
    return picked;
}

static size_t splice(uint8_t *data, size_t size, size_t size_max, Feed old, Feed new) {
    if (size - old.size + new.size > size_max) return size;
    Bytes copy = bytes_copy(new.data, new.size);
    const size_t at = (size_t)(old.data - data);
    memmove(data + at + new.size, data + at + old.size, size - at - old.size);
    memcpy(data + at, copy.data, new.size);
    bytes_free(&copy);
    return size - old.size + new.size;
}

size_t text_mutate(uint8_t *data, size_t size, size_t size_max, Random *random, const char *opening,
                   const char *ends) {
    const Feed text = {data, size};
    const Feed value = pick(text, opening, ends, random), line = pick(text, "\n", "\n", random);
    const char *edge = EDGES[random_below(random, COUNT_OF(EDGES))];
    switch (random_below(random, 8)) {
    case 0:
        return LLVMFuzzerMutate(data, size, size_max);
    case 1:
        return splice(data, size, size_max, line, (Feed){data, 0});
    case 2:
        return splice(data, size, size_max, (Feed){line.data, 0}, pick(text, "\n", "\n", random));
    case 3:
    case 4:
        return splice(data, size, size_max, value, pick(text, opening, ends, random));
    default:
        return splice(data, size, size_max, value, (Feed){(const uint8_t *)edge, strlen(edge)});
    }
}
