// One line of editable text, for the menus, the console and chat. It holds only plain UTF-8.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "client/view/ui/ui.h"

enum { TEXT_FIELD_SIZE = 256 };

// All zeros is empty and closed.
typedef struct {
    bool open;   // It has the keyboard.
    bool secret; // It shows dots.
    char text[TEXT_FIELD_SIZE];
    size_t capacity, cursor;                        // In bytes; the capacity counts the NUL.
    char composing[SDL_TEXTEDITINGEVENT_TEXT_SIZE]; // What an input method has not yet settled.
} TextField;

typedef enum {
    FIELD_PASSED, // Not the field's: the mouse, the window, a key let go, or anything while closed.
    FIELD_TAKEN,
    FIELD_ENTERED,   // It has closed, and keeps its text.
    FIELD_CANCELLED, // Likewise.
} FieldResult;

// Takes the keyboard and turns the system's input method on, which is off during play.
void text_field_open(TextField *field, const char *text, size_t capacity);
void text_field_close(TextField *field);
// Offer it each event before the game's controls, which should see only those that it passes.
FieldResult text_field_take(TextField *field, const SDL_Event *event);

// The text and the cursor, with no background. `hint` shows while it is empty.
void text_field_draw(const TextField *field, const Ui *ui, Box box, TextStyle style,
                     const char *hint);
