#include "client/view/menu/overlay.h"

#include "client/view/hud/hint.h"
#include "client/view/input/key_label.h"
#include "client/view/menu/title.h"

enum { NOTICE_PADDING = 4 };

Overlay overlay_create(const Settings *settings) {
    return (Overlay){.menu = menu_create(settings)};
}

bool overlay_is_open(const Overlay *overlay) {
    return overlay->console.field.open || overlay->menu.place != MENU_CLOSED;
}

bool overlay_replaces(const Overlay *overlay, Screen screen) {
    return screen_is_between_games(screen) ||
           (screen == SCREEN_PAUSED && overlay->menu.place != MENU_CLOSED);
}

// The overlay keeps only presses from the game's controls. They still get window, pointer and
// device events, and every release.
static bool is_press(const SDL_Event *event) {
    return event->type == SDL_KEYDOWN || event->type == SDL_MOUSEBUTTONDOWN ||
           event->type == SDL_MOUSEWHEEL || event->type == SDL_CONTROLLERBUTTONDOWN;
}

// The keys that work everywhere, unless a menu wants them for itself.
static bool take_hot_key(Overlay *overlay, Button button, FrontendInput *out) {
    const Menu *menu = &overlay->menu;
    const Settings *settings = menu->settings;
    if (menu->rebinding) return false;
    const Binding full_screen = settings_binding(settings, &ENGINE_ACTIONS[KEY_FULL_SCREEN]),
                  console = settings_binding(settings, &ENGINE_ACTIONS[KEY_CONSOLE]);
    if (binding_has(&full_screen, button))
        frontend_queue(out->chosen, "keep window.full_screen=%s",
                       settings->window.full_screen ? "off" : "on");
    else if (!binding_has(&console, button) || menu->field.open)
        return false;
    else if (overlay->console.field.open)
        text_field_close(&overlay->console.field);
    else
        console_panel_open(&overlay->console);
    return true;
}

static bool asks_for_menu(const Overlay *overlay, const SDL_Event *event) {
    const bool start = event->type == SDL_CONTROLLERBUTTONDOWN &&
                       event->cbutton.button == SDL_CONTROLLER_BUTTON_START;
    return start ||
           (button_pressed(event) == SDL_SCANCODE_ESCAPE && !overlay->menu.lobby.travelling);
}

bool overlay_take(Overlay *overlay, const SDL_Event *event, bool stale, FrontendInput *out) {
    if (stale && !overlay_is_open(overlay)) return false;
    if (take_hot_key(overlay, button_pressed(event), out)) return true;
    if (overlay->console.field.open)
        console_panel_take(&overlay->console, event, out);
    else if (overlay->menu.place != MENU_CLOSED)
        menu_take(&overlay->menu, event, out);
    else if (asks_for_menu(overlay, event))
        menu_go(&overlay->menu, MENU_MATCH);
    else
        return false;
    return is_press(event);
}

void overlay_end_poll(Overlay *overlay, FrontendInput *out) {
    const bool alone = overlay->menu.lobby.alone;
    const bool pausing = alone && overlay->menu.place != MENU_CLOSED;
    // The command is queued as if typed, so that it waits for any admin command before it.
    if (alone && pausing != overlay->pausing)
        frontend_queue(out->typed, "admin pause %s", pausing ? "on" : "off");
    overlay->pausing = pausing;
    out->browsing = overlay->menu.place == MENU_JOIN;

    if (overlay->hint_shown_us < HINT_US) return;
    overlay->hint_shown_us = 0;
    frontend_queue(out->chosen, "keep client.hint=off");
}

static bool wants_hint(const Overlay *overlay, const Scene *scene) {
    return scene->settings->client.hint && !scene->bot && scene->world && scene->seat != NO_SEAT &&
           scene->screen == SCREEN_NONE && scene->catch_up.phase == PHASE_LIVE && !scene->split &&
           scene->notice[0] == '\0' && !overlay_is_open(overlay);
}

// Draws the notice along the bottom edge, since its usual place would cover the menu.
static void draw_notice(const Ui *ui, const char *notice) {
    const TextStyle style =
        REGULAR(14, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = ui->width - 2 * UI_MARGIN);
    const float height = ui_paragraph_height(ui, style, notice) + 2 * NOTICE_PADDING;
    ui_fill(ui, (Box){0, ui->height - height, ui->width, height}, COLOUR_BACKDROP);
    ui_paragraph(ui, ui->width / 2, ui->height - height + NOTICE_PADDING, style, notice);
}

void overlay_draw(Overlay *overlay, const Ui *ui, SDL_Texture *const *sprites, const Scene *scene,
                  float clock_seconds, bool hint_waits) {
    Menu *menu = &overlay->menu;
    menu_follow(menu, scene);
    if (menu->field.open) overlay->console.field.open = false; // A prompt takes the keyboard.
    if (screen_is_between_games(scene->screen)) {
        title_draw_backdrop(ui, clock_seconds);
        if (menu->view->draw_title)
            menu->view->draw_title(ui, sprites[game_view_index(menu->view->game)], clock_seconds);
    } else if (menu->place != MENU_CLOSED) {
        ui_fill(ui, ui_whole(ui), colour_faded(COLOUR_BACKDROP, 0.6f));
    }
    if (!hint_waits && wants_hint(overlay, scene)) {
        overlay->hint_shown_us += MIN(scene->elapsed_us, SECOND_US / 4);
        hint_draw(ui, scene, overlay->hint_shown_us);
    }
    if (menu->place != MENU_CLOSED) menu_draw(menu, ui);
    if (overlay_is_open(overlay) && scene->notice[0] != '\0') draw_notice(ui, scene->notice);
    if (overlay->console.field.open) console_panel_draw(&overlay->console, ui, scene->log_tail);
}
