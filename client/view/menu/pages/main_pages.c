// The main menu and the menu of a match, with their small pages.
#include "client/view/menu/pages/pages.h"

#include "shared/base/text.h"
#include "shared/settings/console.h"

// An empty answer keeps the present name, so that the question is not asked again.
static void give_first_name(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    const char *name = text_trim(menu->field.text);
    frontend_queue(menu->out->chosen, "keep client.name=%s",
                   *name ? name : menu->settings->client.name);
    menu->wants_name = false;
    menu_go(menu, MENU_MAIN);
}

void name_page_build(const Menu *menu, MenuPage *page) {
    page->title = "What is your name?";
    page->under_logo = true;
    PAGE_NOTE(page, "Other players will see it. You can change it in Settings.");
    item_print(page_add(page, ITEM_FIELD, "Name", give_first_name, 0), "%s",
               menu->settings->client.name);
    page_add(page, ITEM_PRIMARY, "Continue", give_first_name, 0);
}

static void open_lab(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    frontend_queue(menu->out->chosen, "set client.lab=on");
}

void main_page_build(const Menu *menu, MenuPage *page) {
    page->under_logo = page->narrow = true;
    if (menu->lobby.in_browser) {
        page_add(page, ITEM_PRIMARY, "Join the match", menu_on_command, COMMAND_RECONNECT);
        page_add(page, ITEM_BUTTON, "Settings", menu_on_go, MENU_SETTINGS);
        return;
    }
    page_add(page, ITEM_BUTTON, "Watch a stall", open_lab, 0);
    page_add(page, ITEM_PRIMARY, "Play", menu_on_go, MENU_PLAY);
    page_add(page, ITEM_BUTTON, "Join a game", menu_on_go, MENU_JOIN);
    page_add(page, ITEM_BUTTON, "Host a game", menu_on_go, MENU_HOST);
    page_add(page, ITEM_BUTTON, "Replays", menu_on_go, MENU_REPLAYS);
    page_add(page, ITEM_BUTTON, "Settings", menu_on_go, MENU_SETTINGS);
    page_add(page, ITEM_BUTTON, "Quit", menu_on_command, COMMAND_QUIT);
}

static void play_replay(Menu *menu, int index, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "replay %s",
                   replay_list_path(&menu->replays.items[index]).text);
}

void replays_page_build(const Menu *menu, MenuPage *page) {
    page->title = "Replays";
    PAGE_NOTE(
        page,
        "%sA match's menu has a Record button. Recordings are listed from %.300s and from the "
        "current folder.",
        menu->replays.count > 0 ? "" : "There are none yet. ", replays_folder().text);
    for (int i = 0; i < menu->replays.count; i++)
        item_print(page_add(page, ITEM_ROW, menu->replays.items[i].name, play_replay, i), "%.1f MB",
                   (double)menu->replays.items[i].size / 1e6);
    page_add(page, ITEM_BUTTON, "Back", menu_on_back, 0);
}

static void leave(Menu *menu, int command, int step) {
    if (menu->lobby.alone || menu->lobby.replaying)
        menu_on_command(menu, command, step);
    else
        menu_confirm_leaving(menu, COMMANDS[command].name);
}

static void toggle_recording(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    frontend_queue(menu->out->chosen, "record %s",
                   menu->lobby.recording ? "stop" : replay_list_new_path().text);
}

static const struct {
    const char *value, *label;
} TEAMS[TEAM_COUNT] = {{"auto", "Either"}, {"blue", "Blue"}, {"red", "Red"}};

static void step_team(Menu *menu, int argument, int step) {
    (void)argument;
    const int next = ((int)menu->settings->client.team + step + TEAM_COUNT) % TEAM_COUNT;
    frontend_queue(menu->out->chosen, "set client.team=%s", TEAMS[next].value);
}

void match_page_build(const Menu *menu, MenuPage *page) {
    page->title = menu->lobby.alone ? "Paused" : "Menu";
    page->narrow = true;
    if (menu->lobby.hosted_port != 0)
        PAGE_NOTE(page, "You are hosting on UDP port %u. The game ends if you leave.",
                  menu->lobby.hosted_port);
    else if (!menu->lobby.alone && !menu->lobby.replaying)
        PAGE_NOTE(page, "The match goes on meanwhile.");
    page_add(page, ITEM_PRIMARY, "Resume", menu_on_back, 0);
    if (menu->lobby.has_teams)
        item_print(page_add(page, ITEM_CHOICE, "Team", step_team, 0), "%s",
                   TEAMS[menu->settings->client.team].label);
    if (menu->lobby.hosted_port != 0)
        page_add(page, ITEM_BUTTON, "Invite friends", menu_on_go, MENU_INVITE);
    page_add(page, ITEM_BUTTON, "Settings", menu_on_go, MENU_SETTINGS);
    if (!menu->lobby.replaying && !menu->lobby.in_browser)
        page_add(page, ITEM_BUTTON, menu->lobby.recording ? "Stop recording" : "Record",
                 toggle_recording, 0);
    page_add(page, ITEM_BUTTON, menu->lobby.replaying ? "Close the replay" : "Leave the match",
             leave, COMMAND_DISCONNECT);
    if (!menu->lobby.in_browser) page_add(page, ITEM_BUTTON, "Quit", leave, COMMAND_QUIT);
}

static void leave_as_confirmed(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    frontend_queue(menu->out->chosen, "%s", menu->leave_command);
    menu_go(menu, MENU_CLOSED);
}

// Stay comes first, so that a second press of Enter does not leave.
void leave_page_build(const Menu *menu, MenuPage *page) {
    page->title = "Leave the match?";
    page->narrow = true;
    page->alarming = menu->lobby.hosted_port != 0;
    PAGE_NOTE(page, page->alarming
                        ? "You are hosting, so the game ends for everyone."
                        : "The match goes on. The server keeps your score in case you come back.");
    page_add(page, ITEM_PRIMARY, "Stay", menu_on_back, 0);
    page_add(page, ITEM_BUTTON, "Leave", leave_as_confirmed, 0);
}
