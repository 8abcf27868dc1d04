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
    uint32_t first_code; // Which chooses the font.
    uint32_t script;     // An ISO 15924 tag.
    bool right_to_left;
    bool letter; // As opposed to a space, a digit or a sign, which have no direction of their own.
} Piece;

Piece piece_at(const char *text); // Which is not empty. A byte that is no UTF-8 is a piece too.
// The piece at `text`; if it is right-to-left, grown to the last such piece before any other
// letter.
Piece run_at(const char *text, const char *end);
// Within such a run: of one of its pieces, a space, or the digits and signs between those.
size_t word_size(const char *text, const char *end);
