#include "client/view/ui/segments.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "client/view/ui/script.h"
#include "shared/base/util.h"

enum { REPLACEMENT = 0xfffd };

static size_t decode(const char *text, utf8proc_int32_t *code) {
    const utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), code);
    if (size <= 0) *code = REPLACEMENT;
    return (size_t)MAX(size, 1);
}

static bool is_ascii(char byte) { return (unsigned char)byte < 0x80; }

Piece piece_at(const char *text) {
    if (is_ascii(text[0]) && is_ascii(text[1]))
        return (Piece){text, 1, (uint32_t)*text, .letter = isalpha(*text)};

    utf8proc_int32_t last, code, break_state = 0;
    Piece piece = {text, .size = decode(text, &last)};
    const Script script = script_of((uint32_t)last);
    const bool digit = utf8proc_category(last) == UTF8PROC_CATEGORY_ND;
    const bool shaped = script.kind >= SCRIPT_SHAPED && !digit;
    piece.first_code = (uint32_t)last;
    piece.right_to_left = shaped && script.kind == SCRIPT_RIGHT_TO_LEFT;
    piece.letter = script.kind != SCRIPT_COMMON && !digit;
    for (; text[piece.size] != '\0'; last = code) {
        const size_t size = decode(text + piece.size, &code);
        const bool new_letter = utf8proc_grapheme_break_stateful(last, code, &break_state);
        // Inside the piece, punctuation lands at the proper end of a right-to-left word.
        const bool same_word = script_of((uint32_t)code).id == script.id
                                   ? utf8proc_category(code) != UTF8PROC_CATEGORY_ND
                                   : piece.right_to_left && strchr(".,:;!?", text[piece.size]);
        // Some scripts have no spaces, so a long word ends early, but between letters if it can.
        const bool goes_on = shaped && same_word && piece.size < PIECE_SIZE_MAX - 16;
        if ((new_letter && !goes_on) || piece.size + size > PIECE_SIZE_MAX) break;
        piece.size += size;
    }
    return piece;
}

Piece run_at(const char *text, const char *end) {
    Piece run = piece_at(text);
    for (const char *next = text + run.size; run.right_to_left && next < end;) {
        const Piece piece = piece_at(next);
        next += piece.size;
        if (piece.right_to_left)
            run.size = (size_t)(next - text);
        else if (piece.letter)
            break;
    }
    return run;
}

static bool stands_alone(Piece piece) { return piece.right_to_left || piece.first_code == ' '; }

size_t word_size(const char *text, const char *end) {
    const Piece first = piece_at(text);
    size_t size = first.size;
    while (!stands_alone(first) && text + size < end && !stands_alone(piece_at(text + size)))
        size += piece_at(text + size).size;
    return size;
}
