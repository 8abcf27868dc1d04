// One line of editable text, for the menus, the console and chat. It holds only plain UTF-8.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "client/view/ui/ui.h"

enum { TEXT_FIELD_SIZE = 256 };

// All zeros is empty and closed.
typedef struct {
    bool open;   // Whether the field has the keyboard focus.
    bool secret; // Whether the text is shown as dots.
    char text[TEXT_FIELD_SIZE];
    size_t capacity, cursor; // In bytes; the capacity counts the NUL.
    // Text that an input method has not committed yet.
    char composing[SDL_TEXTEDITINGEVENT_TEXT_SIZE];
} TextField;

typedef enum {
    FIELD_PASSED, // Not for the field: mouse and window events, key releases, and all while closed.
    FIELD_TAKEN,
    FIELD_ENTERED,   // The field has closed, and keeps its text.
    FIELD_CANCELLED, // The same, but by Escape.
} FieldResult;

// Takes the keyboard and turns the system's input method on, which is off during play.
void text_field_open(TextField *field, const char *text, size_t capacity);
void text_field_close(TextField *field);
// Offer it each event before the game's controls, which should see only those that it passes.
FieldResult text_field_take(TextField *field, const SDL_Event *event);

// The text and the cursor, with no background. `hint` shows while it is empty.
void text_field_draw(const TextField *field, const Ui *ui, Box box, TextStyle style,
                     const char *hint);
