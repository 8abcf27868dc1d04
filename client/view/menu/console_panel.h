// The console that drops down over the game: the log's latest lines, and a line to type in.
#pragma once

#include "client/platform.h"
#include "client/view/ui/text_field.h"

enum { HISTORY_LINES = 32 };

// All zeros is closed.
typedef struct {
    TextField field;                              // Open while the console is.
    char history[HISTORY_LINES][TEXT_FIELD_SIZE]; // The latest first.
    int history_count, recalled;                  // How many lines back; 0 for a new one.
    uint32_t scrolled_lines;
} ConsolePanel;

void console_panel_open(ConsolePanel *panel);
void console_panel_take(ConsolePanel *panel, const SDL_Event *event, FrontendInput *out);
void console_panel_draw(ConsolePanel *panel, const Ui *ui, const LogTail *tail);
