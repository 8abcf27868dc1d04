#include "client/lab/view/control_bars.h"

#include "client/lab/knobs.h"

#define COLOUR_BUTTON UINT32_C(0xff1a2232)

enum { GAP = 6, ARROW_WIDTH = 26 };

typedef struct {
    const char *label;
    SDL_Scancode key;
    LabRequest request;
    Colour accent; // Fills the button, or is 0.
} LabButton;

// Returns where the next one goes.
static float draw_button(const Ui *ui, Box box, LabButton button, Buttons *buttons) {
    const bool hovered = buttons_add(buttons, box, button.key, button.request);
    const float y = box.y + box.height / 2;
    ui_panel(ui, box, button.accent ? button.accent : hovered ? COLOUR_TRACK : COLOUR_BUTTON);
    const float left = box.x + 16 + key_cap_draw(ui, box.x + 8, y, button.key);
    ui_text(ui, left, y, BOLD(14, button.accent ? COLOUR_BACKDROP : COLOUR_TEXT), button.label);
    return box.x + box.width + GAP;
}

void scene_bar_draw(const Ui *ui, Box box, const Experiment *experiment, Buttons *buttons) {
    ui_text(ui, box.x + 2, box.y + box.height / 2, BOLD(20, COLOUR_TEXT), "The stall lab");
    Box tab = {box.x + 170, box.y, 0, box.height};
    for (int i = 0; i < LAB_SCENE_COUNT; i++) {
        tab.width = ui_text_width(ui, BOLD(14, COLOUR_TEXT), LAB_SCENES[i].title) + 46;
        const LabButton button = {LAB_SCENES[i].title,
                                  (SDL_Scancode)(SDL_SCANCODE_1 + i),
                                  {REQUEST_SCENE, i, 0},
                                  (int)experiment->id == i ? COLOUR_ACCENT : 0};
        tab.x = draw_button(ui, tab, button, buttons);
    }
    draw_button(ui, (Box){box.x + box.width - 96, box.y, 96, box.height},
                (LabButton){"Menu", SDL_SCANCODE_ESCAPE, {.kind = REQUEST_LEAVE}, 0}, buttons);
}

// The key that turns a knob up lies above the one that turns it down.
static void draw_knob(const Ui *ui, Box box, Knob knob, const Settings *settings,
                      Buttons *buttons) {
    static const SDL_Scancode keys[KNOB_COUNT][2] = {
        {SDL_SCANCODE_A, SDL_SCANCODE_Q}, {SDL_SCANCODE_S, SDL_SCANCODE_W},
        {SDL_SCANCODE_D, SDL_SCANCODE_E}, {SDL_SCANCODE_F, SDL_SCANCODE_R},
        {SDL_SCANCODE_G, SDL_SCANCODE_T}, {SDL_SCANCODE_H, SDL_SCANCODE_Y},
        {SDL_SCANCODE_J, SDL_SCANCODE_U}};
    ui_panel(ui, box, COLOUR_BUTTON);
    for (int up = 0; up < 2; up++) {
        const Box half = {box.x + (float)up * box.width / 2, box.y, box.width / 2, box.height};
        const Box arrow = {box.x + (float)up * (box.width - ARROW_WIDTH), box.y, ARROW_WIDTH,
                           box.height};
        if (buttons_add(buttons, half, keys[knob][up],
                        (LabRequest){REQUEST_KNOB, (int)knob, up ? 1 : -1}))
            ui_panel(ui, arrow, COLOUR_TRACK);
        ui_text(ui, arrow.x + ARROW_WIDTH / 2.0f, box.y + 13,
                BOLD(14, COLOUR_ACCENT, .align = ALIGN_CENTRE), up ? "+" : "−");
        key_cap_draw(ui, arrow.x + 5, box.y + 31, keys[knob][up]);
    }
    const float x = box.x + box.width / 2, room = box.width - 2 * ARROW_WIDTH + 4;
    ui_text(ui, x, box.y + 13, REGULAR(11, COLOUR_MUTED, .align = ALIGN_CENTRE), knob_label(knob));
    ui_text(ui, x, box.y + 31, BOLD(15, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = room),
            knob_value(knob, settings).text);
}

void control_bar_draw(const Ui *ui, Box box, const Experiment *experiment, bool paused,
                      Buttons *buttons) {
    const LabButton start = {experiment->server_count > 1 ? "Travel now" : "Stall now",
                             SDL_SCANCODE_SPACE,
                             {.kind = REQUEST_START},
                             COLOUR_WARP};
    const LabButton pause = {paused ? "Run" : "Pause",
                             SDL_SCANCODE_P,
                             {.kind = REQUEST_PAUSE},
                             paused ? COLOUR_ACCENT : 0};
    const LabButton step = {"Step", SDL_SCANCODE_N, {.kind = REQUEST_STEP}, 0};
    float x = draw_button(ui, (Box){box.x, box.y, 150, box.height}, start, buttons);
    x = draw_button(ui, (Box){x, box.y, 88, box.height}, pause, buttons);
    x = draw_button(ui, (Box){x, box.y, 78, box.height}, step, buttons) + GAP;
    const float pitch = (box.x + box.width + GAP - x) / KNOB_COUNT;
    for (Knob knob = 0; knob < KNOB_COUNT; knob++)
        draw_knob(ui, (Box){x + pitch * (float)knob, box.y, pitch - GAP, box.height}, knob,
                  experiment->desc.settings, buttons);
}
