#include "client/lab/view/requests.h"

#include <assert.h>

bool buttons_add(Buttons *buttons, Box box, SDL_Scancode key, LabRequest request) {
    assert(buttons->count < BUTTONS_MAX);
    buttons->items[buttons->count].box = box;
    buttons->items[buttons->count].key = key;
    buttons->items[buttons->count++].request = request;
    return box_contains(box, buttons->pointer.x, buttons->pointer.y);
}

static Point in_points(int32_t x_px, int32_t y_px, float px_per_point) {
    return (Point){(float)x_px / px_per_point, (float)y_px / px_per_point};
}

LabRequest buttons_take(Buttons *buttons, const SDL_Event *event, float px_per_point) {
    if (event->type == SDL_QUIT) return (LabRequest){.kind = REQUEST_QUIT};
    if (event->type == SDL_KEYDOWN && event->key.keysym.scancode == SDL_SCANCODE_F11 &&
        !event->key.repeat)
        return (LabRequest){.kind = REQUEST_FULL_SCREEN};
    if (event->type == SDL_CONTROLLERBUTTONDOWN)
        return (LabRequest){.kind = event->cbutton.button == SDL_CONTROLLER_BUTTON_A
                                        ? REQUEST_START
                                        : REQUEST_LEAVE};
    if (event->type == SDL_MOUSEMOTION)
        buttons->pointer = in_points(event->motion.x, event->motion.y, px_per_point);
    const bool click =
        event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT;
    if (click) buttons->pointer = in_points(event->button.x, event->button.y, px_per_point);
    for (size_t i = 0; i < buttons->count; i++) {
        const LabRequest request = buttons->items[i].request;
        const bool pressed = event->type == SDL_KEYDOWN &&
                             event->key.keysym.scancode == buttons->items[i].key &&
                             (!event->key.repeat || request.kind == REQUEST_STEP);
        if (pressed ||
            (click && box_contains(buttons->items[i].box, buttons->pointer.x, buttons->pointer.y)))
            return request;
    }
    return (LabRequest){.kind = REQUEST_NONE};
}

// Keys are bound by their place, so the cap shows what the user's layout prints there.
float key_cap_draw(const Ui *ui, float x, float y, SDL_Scancode key) {
    const char *name =
        key == SDL_SCANCODE_ESCAPE ? "Esc" : SDL_GetKeyName(SDL_GetKeyFromScancode(key));
    const TextStyle style = BOLD(10, COLOUR_MUTED, .align = ALIGN_CENTRE);
    const float width = MAX(ui_text_width(ui, style, name) + 8, 16);
    ui_fill(ui, (Box){x, y - 8, width, 16}, COLOUR_BACKDROP);
    ui_text(ui, x + width / 2, y, style, name);
    return width;
}
