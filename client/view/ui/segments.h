// Text segmentation: cuts text into the pieces that are rendered and cached whole.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PIECE_SIZE_MAX = 64 };

// A letter with its marks; or a word, in a script whose letters take their shape and place from
// their neighbours, such as Arabic or Devanagari.
typedef struct {
    const char *text;
    size_t size;
    uint32_t first_code; // This code point chooses the font.
    bool right_to_left;
    bool letter; // As opposed to a space, a digit or a sign, which have no direction of their own.
} Piece;

// `text` must not be empty. A byte that is not UTF-8 is a piece by itself.
Piece piece_at(const char *text);
// The piece at `text`. A right-to-left piece is extended over the following right-to-left pieces,
// up to the next left-to-right letter.
Piece run_at(const char *text, const char *end);
// The size of the next word in a right-to-left run. A word is one right-to-left piece, a space, or
// a sequence of digits and signs.
size_t word_size(const char *text, const char *end);
