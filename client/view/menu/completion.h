// What a half-typed console command may become, from the tables of commands and of settings.
#pragma once

#include <stddef.h>

enum { CANDIDATES_MAX = 64 };

typedef struct {
    char name[64];
    const char *argument, *help;
} Candidate;

typedef struct {
    size_t word_start;    // In the line, of the word that they would replace.
    size_t shared_length; // Of what all their names begin with.
    size_t count;
    Candidate items[CANDIDATES_MAX];
} Completion;

// Past the words that it can complete, the one candidate is the command or setting being written,
// with a `shared_length` of 0.
Completion complete_command(const char *line);
