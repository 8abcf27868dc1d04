// The interface between C and JavaScript.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What C asks of the browser: page/library.js.
double browser_now_ms(void);
double browser_unix_ms(void);
void browser_dial(uint32_t link);
void browser_close(uint32_t link);
void browser_send(uint32_t link, const uint8_t *data, size_t size);
void browser_keep_setting(const char *name, const char *value);
int browser_script_kind(uint32_t code); // A ScriptKind.

typedef struct {
    int32_t left_px, top_px; // From the pen on the baseline.
    int32_t width_px, height_px, advance_px;
} TextBox;

// Draws white text on a hidden canvas, and browser_read_text() then copies the box's pixels.
void browser_draw_text(const char *text, size_t size, bool bold, int size_px, bool right_to_left,
                       TextBox *box);
void browser_read_text(void *pixels);

// What the page calls: page/page.js.
// `settings` has one SECTION.KEY=VALUE on each line. Returns NULL, or why the client cannot start.
const char *web_start(const char *server, const char *settings, const char *name, bool has_gpu);
bool web_frame(void); // False once the client has ended.
void web_set_hidden(bool hidden);
void web_paste(const char *text);
void web_command(const char *line);
void web_receive(int kind, uint32_t link, const uint8_t *data, size_t size); // A NetEventKind.
