// The menus' state, and the moves between their pages. A page changes no setting itself: all that
// the player chooses leaves as console commands.
#pragma once

#include "client/platform.h"
#include "client/view/game_view.h"
#include "client/view/menu/page.h"
#include "client/view/replay/replay_list.h"

typedef enum {
    MENU_CLOSED,
    MENU_NAME, // Asks for a name, on the first run.
    MENU_MAIN,
    MENU_MATCH,
    MENU_LEAVE, // Asks before the player leaves a match that others can be in.
    MENU_PLAY,
    MENU_HOST,
    MENU_INVITE, // The addresses of the game that the player hosts.
    MENU_JOIN,
    MENU_FAILED,
    MENU_PASSWORD,
    MENU_KEY_CHANGED,
    MENU_REPLAYS,
    MENU_SETTINGS,
    MENU_KEYS,
} MenuPlace;

struct Menu {
    const Settings *settings;
    FrontendInput *out; // Set only while menu_take() runs.

    // From the last frame drawn.
    Screen screen;
    Lobby lobby;
    Error failure;
    PageLayout layout;
    float px_per_point;

    bool wants_name;    // The player has never chosen one.
    AddressText copied; // What this page last put on the clipboard.
    MenuPlace place;
    PageFocus focus;
    TextField field;
    Error complaint;         // What is wrong with the text that was typed, or empty.
    const Action *rebinding; // The action that the next key is for, or NULL.
    bool stick_held[2];      // Across, and up or down.
    const GameView *view;    // The game that is chosen, or being played.
    MapName map;
    int bots;
    BotSkill bot_skill;
    GameMode mode;
    ReplayList replays;
    char leave_command[160]; // What MENU_LEAVE runs if the player confirms,
    MenuPlace stay_place;    // and where it goes if they do not.
};

Menu menu_create(const Settings *settings);
void menu_choose_game(Menu *menu, const GameView *view);
void menu_go(Menu *menu, MenuPlace place);
// Opens MENU_LEAVE, which runs `command` only if the player confirms.
void menu_confirm_leaving(Menu *menu, const char *command);
void menu_back(Menu *menu);
void menu_select(Menu *menu, const MenuPage *page, int index);
void menu_keep_name(Menu *menu); // Stores the name in the Settings page's field, if it has changed.

// Items that several pages have. The handlers' arguments are a CommandId, a MenuPlace and nothing.
ItemHandler menu_on_command, menu_on_go, menu_on_back;
void menu_add_game_choice(const Menu *menu, MenuPage *page);
// A row that puts `text` on the clipboard.
void menu_add_copyable(const Menu *menu, MenuPage *page, const char *label, const char *text);

// Adds a command to one of a FrontendInput's lists. One that does not fit is dropped whole.
void frontend_queue(char list[FRONTEND_LIST_SIZE], const char *format, ...) PRINTF_LIKE(2);
