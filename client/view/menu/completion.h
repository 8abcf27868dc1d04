// Tab completion for the console, from the tables of commands and of settings.
#pragma once

#include <stddef.h>

enum { CANDIDATES_MAX = 64 };

typedef struct {
    char name[64];
    const char *argument, *help;
} Candidate;

typedef struct {
    size_t word_start;    // Where in the line the word to be completed starts.
    size_t shared_length; // The length of the prefix that all the candidates share.
    size_t count;
    Candidate items[CANDIDATES_MAX];
} Completion;

// If the last word cannot be completed, the one candidate is the command or setting that it belongs
// to, for its help text, and `shared_length` is 0.
Completion complete_command(const char *line);
