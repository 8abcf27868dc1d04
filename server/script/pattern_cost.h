// Estimates the cost of a search with a Lua pattern. Lua matches in C, where no hook can stop it,
// and a short pattern can backtrack for years, so this file first does a dry run with a step limit.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *start, *end;
} TextRange;

typedef enum {
    SEARCH_FIRST,   // find and match.
    SEARCH_REPLACE, // gsub.
    SEARCH_ITERATE, // gmatch, to which ^ is an ordinary character.
} SearchKind;

typedef struct {
    SearchKind kind;
    TextRange text, pattern; // Each followed by a NUL, as Lua's strings are.
    size_t from;             // An offset into the text.
    int64_t matches_max, steps_max;
} PatternSearch;

typedef struct {
    int64_t steps; // Over `steps_max` if it was given up.
    int64_t matches;
} PatternCost;

// The dry run stops at a malformed part of the pattern, where Lua's search raises an error.
PatternCost pattern_cost(const PatternSearch *search);
