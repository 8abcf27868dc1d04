#include "server/script/pattern_cost.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { CAPTURES_MAX = 32, DEPTH_MAX = 200 }; // Lua's own limits.
enum { COMPARED_BYTES_PER_STEP = 64 };

typedef struct {
    const char *start, *end; // `end` is NULL while it is open.
    bool is_position;
} Capture;

typedef struct {
    const PatternSearch *search;
    int64_t steps;
    bool over; // Out of steps, or Lua would raise an error here.
    int depth, capture_count;
    Capture captures[CAPTURES_MAX];
} DryRun;

static const char *give_up(DryRun *run) {
    run->over = true;
    return NULL;
}

static bool spend(DryRun *run, int64_t steps) {
    run->steps += steps;
    run->over |= run->steps > run->search->steps_max;
    return !run->over;
}

// Returns the end of a single-character item: a literal, %x or [set].
static const char *item_end(DryRun *run, const char *item) {
    const char *end = run->search->pattern.end, *at = item + 1;
    if (*item == '%') return at < end ? at + 1 : give_up(run);
    if (*item != '[') return at;
    if (*at == '^') at++;
    do {
        if (at >= end) return give_up(run);
        if (*at++ == '%' && at < end) at++;
    } while (*at != ']');
    return spend(run, (at - item) / 4) ? at + 1 : NULL;
}

static int is_nul(int character) { return character == 0; }

static bool is_in_class(uint8_t character, uint8_t letter) {
    static const char LETTERS[] = "acdglpsuwxz";
    static int (*const TESTS[])(int) = {isalpha, iscntrl, isdigit, isgraph,  islower, ispunct,
                                        isspace, isupper, isalnum, isxdigit, is_nul};
    const char *known = letter ? strchr(LETTERS, tolower(letter)) : NULL;
    if (!known) return character == letter;
    return (TESTS[known - LETTERS](character) != 0) != (isupper(letter) != 0);
}

static bool is_in_set(uint8_t character, TextRange set) {
    const bool negated = set.start[1] == '^';
    const uint8_t *close = (const uint8_t *)set.end - 1;
    for (const uint8_t *at = (const uint8_t *)set.start + 1 + negated; at < close; at++) {
        if (*at == '%') {
            if (is_in_class(character, *++at)) return !negated;
        } else if (at[1] == '-' && at + 2 < close) {
            if (at[0] <= character && character <= at[2]) return !negated;
            at += 2;
        } else if (*at == character) {
            return !negated;
        }
    }
    return negated;
}

static bool fits(DryRun *run, const char *text, TextRange item) {
    if (!spend(run, 1 + (item.end - item.start) / 4) || text >= run->search->text.end) return false;
    if (*item.start == '%') return is_in_class((uint8_t)*text, (uint8_t)item.start[1]);
    if (*item.start == '[') return is_in_set((uint8_t)*text, item);
    return *item.start == '.' || *item.start == *text;
}

// These return where the match ends in the text, or NULL.
static const char *match(DryRun *run, const char *text, const char *pattern);

static const char *match_longest(DryRun *run, const char *text, TextRange item) {
    ptrdiff_t count = 0;
    while (fits(run, text + count, item))
        count++;
    const char *end = NULL;
    for (; !end && count >= 0 && !run->over; count--)
        end = match(run, text + count, item.end + 1);
    return end;
}

static const char *match_shortest(DryRun *run, const char *text, TextRange item) {
    const char *end;
    while (!(end = match(run, text, item.end + 1)) && fits(run, text, item))
        text++;
    return end;
}

static const char *open_capture(DryRun *run, const char *text, const char *pattern) {
    if (run->capture_count == CAPTURES_MAX) return give_up(run);
    const bool is_position = pattern[1] == ')';
    run->captures[run->capture_count++] = (Capture){text, is_position ? text : NULL, is_position};
    const char *end = match(run, text, pattern + 1 + is_position);
    run->capture_count -= !end;
    return end;
}

static const char *close_capture(DryRun *run, const char *text, const char *pattern) {
    int index = run->capture_count - 1;
    while (index >= 0 && run->captures[index].end)
        index--;
    if (index < 0) return give_up(run);
    run->captures[index].end = text;
    const char *end = match(run, text, pattern + 1);
    if (!end) run->captures[index].end = NULL;
    return end;
}

static const char *match_capture(DryRun *run, const char *text, int index) {
    if (index < 0 || index >= run->capture_count || !run->captures[index].end) return give_up(run);
    const Capture *capture = &run->captures[index];
    const ptrdiff_t size = capture->end - capture->start;
    const bool same = !capture->is_position && size <= run->search->text.end - text &&
                      spend(run, size / COMPARED_BYTES_PER_STEP) &&
                      memcmp(text, capture->start, (size_t)size) == 0;
    return same ? text + size : NULL;
}

static const char *match_balanced(DryRun *run, const char *text, const char *pair) {
    if (pair + 2 > run->search->pattern.end) return give_up(run);
    if (text >= run->search->text.end || *text != pair[0]) return NULL;
    for (int open_count = 1; ++text < run->search->text.end && spend(run, 1);) {
        open_count += *text == pair[1] ? -1 : *text == pair[0];
        if (open_count == 0) return text + 1;
    }
    return NULL;
}

static bool is_frontier(const DryRun *run, const char *text, TextRange set) {
    const char before = (char)(text > run->search->text.start ? text[-1] : 0);
    return !is_in_set((uint8_t)before, set) && is_in_set((uint8_t)*text, set);
}

static const char *match_items(DryRun *run, const char *text, const char *pattern) {
    const PatternSearch *search = run->search;
    while (text && spend(run, 1) && pattern < search->pattern.end) {
        if (*pattern == '(') return open_capture(run, text, pattern);
        if (*pattern == ')') return close_capture(run, text, pattern);
        if (*pattern == '$' && pattern + 1 == search->pattern.end)
            return text == search->text.end ? text : NULL;
        const uint8_t escaped = *pattern == '%' ? (uint8_t)pattern[1] : 0;
        if (escaped == 'b') {
            text = match_balanced(run, text, pattern + 2);
            if (text) pattern += 4;
        } else if (isdigit(escaped)) {
            text = match_capture(run, text, escaped - '1');
            pattern += 2;
        } else if (escaped == 'f') {
            if (pattern[2] != '[') return give_up(run);
            const TextRange set = {pattern + 2, item_end(run, pattern + 2)};
            if (!set.end || !is_frontier(run, text, set)) return NULL;
            pattern = set.end;
        } else {
            const TextRange item = {pattern, item_end(run, pattern)};
            if (!item.end) return NULL;
            const char repeat = *item.end;
            const bool optional = repeat == '*' || repeat == '-' || repeat == '?';
            pattern = item.end + optional;
            if (!fits(run, text, item)) {
                if (!optional) return NULL;
            } else if (repeat == '*' || repeat == '+') {
                return match_longest(run, text + (repeat == '+'), item);
            } else if (repeat == '-') {
                return match_shortest(run, text, item);
            } else if (repeat == '?') {
                const char *end = match(run, text + 1, pattern);
                if (end) return end;
            } else {
                text++;
            }
        }
    }
    return run->over ? NULL : text;
}

static const char *match(DryRun *run, const char *text, const char *pattern) {
    if (run->depth > DEPTH_MAX) return give_up(run);
    run->depth++;
    const char *end = match_items(run, text, pattern);
    run->depth--;
    return end;
}

PatternCost pattern_cost(const PatternSearch *search) {
    const bool anchored = search->kind != SEARCH_ITERATE && *search->pattern.start == '^';
    const int64_t matches_max = search->kind == SEARCH_FIRST ? 1 : search->matches_max;
    const size_t size = (size_t)(search->text.end - search->text.start);
    DryRun run = {.search = search};
    int64_t matches = 0;
    const char *last_end = NULL;
    for (size_t at = search->from; at <= size && matches < matches_max && !run.over;) {
        run.capture_count = 0;
        const char *end = match(&run, search->text.start + at, search->pattern.start + anchored);
        if (end && end != last_end) {
            matches++;
            last_end = end;
            at = (size_t)(end - search->text.start);
        } else {
            at++;
        }
        if (anchored) break;
    }
    return (PatternCost){run.steps, matches};
}
