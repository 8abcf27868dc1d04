#include "client/view/menu/menu_pages.h"

#include <ctype.h>
#include <stdio.h>

#include "client/view/menu/settings_pages.h"
#include "shared/base/text.h"
#include "shared/level/url.h"
#include "shared/settings/console.h"

enum { BOTS_MAX = 15 };

#define NOTE(page, ...) snprintf((page)->note, sizeof(page)->note, __VA_ARGS__)

static void run(Menu *menu, int command, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "%s", COMMANDS[command].name);
}

void menu_pages_go(Menu *menu, int place, int step) {
    menu_go(menu, (MenuPlace)place);
    if (place == MENU_JOIN) run(menu, COMMAND_SERVERS, step);
}

void menu_pages_back(Menu *menu, int argument, int step) {
    (void)argument;
    if (menu->field.open) settings_page_keep_name(menu);
    if (menu->place == MENU_FAILED || menu->place == MENU_PASSWORD)
        run(menu, COMMAND_DISCONNECT, step);
    else if (menu->place == MENU_MATCH)
        menu_go(menu, MENU_CLOSED);
    else if (menu->place == MENU_LEAVE)
        menu_go(menu, menu->stay_place);
    else if (menu->place == MENU_KEYS)
        menu_go(menu, MENU_SETTINGS);
    else if (menu->place != MENU_MAIN)
        menu_go(menu, menu->screen == SCREEN_LEFT ? MENU_MAIN : MENU_MATCH);
}

static void build_main(MenuPage *page) {
    page->under_logo = page->narrow = true;
    page_add(page, ITEM_PRIMARY, "Play", menu_pages_go, MENU_PLAY);
    page_add(page, ITEM_BUTTON, "Join a game", menu_pages_go, MENU_JOIN);
    page_add(page, ITEM_BUTTON, "Host a game", menu_pages_go, MENU_HOST);
    page_add(page, ITEM_BUTTON, "Settings", menu_pages_go, MENU_SETTINGS);
    page_add(page, ITEM_BUTTON, "Quit", run, COMMAND_QUIT);
}

static void leave(Menu *menu, int command, int step) {
    if (menu->lobby.alone)
        run(menu, command, step);
    else
        menu_confirm_leaving(menu, COMMANDS[command].name);
}

static void build_match(const Menu *menu, MenuPage *page) {
    page->title = menu->lobby.alone ? "Paused" : "Menu";
    page->narrow = true;
    if (menu->lobby.hosted_port != 0)
        NOTE(page, "You are hosting on UDP port %u. The game ends if you leave.",
             menu->lobby.hosted_port);
    else if (!menu->lobby.alone)
        NOTE(page, "The match goes on meanwhile.");
    page_add(page, ITEM_PRIMARY, "Resume", menu_pages_back, 0);
    page_add(page, ITEM_BUTTON, "Settings", menu_pages_go, MENU_SETTINGS);
    page_add(page, ITEM_BUTTON, "Leave the match", leave, COMMAND_DISCONNECT);
    page_add(page, ITEM_BUTTON, "Quit", leave, COMMAND_QUIT);
}

static void leave_as_confirmed(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    frontend_queue(menu->out->chosen, "%s", menu->leave_command);
    menu_go(menu, MENU_CLOSED);
}

// Stay comes first, so that a second press of Enter does not leave.
static void build_leave(const Menu *menu, MenuPage *page) {
    page->title = "Leave the match?";
    page->narrow = true;
    page->alarming = menu->lobby.hosted_port != 0;
    NOTE(page, page->alarming
                   ? "You are hosting, so the game ends for everyone."
                   : "The match goes on. The server keeps your score in case you come back.");
    page_add(page, ITEM_PRIMARY, "Stay", menu_pages_back, 0);
    page_add(page, ITEM_BUTTON, "Leave", leave_as_confirmed, 0);
}

static void step_map(Menu *menu, int argument, int step) {
    (void)argument;
    if (menu->mode == MODE_COOP) return;
    menu->map = map_list_step(menu->view->game->maps, menu->map.text, step);
}

static void step_bots(Menu *menu, int argument, int step) {
    (void)argument;
    menu->bots = (menu->bots + step + BOTS_MAX + 1) % (BOTS_MAX + 1);
}

static void step_mode(Menu *menu, int argument, int step) {
    (void)argument;
    const int count = menu->view->coop_maps ? MODE_COUNT : MODE_COOP;
    menu->mode = (GameMode)(((int)menu->mode + step + count) % count);
}

static MapName chosen_map(const Menu *menu) {
    return menu->mode == MODE_COOP ? map_list_step(menu->view->coop_maps, "", 0) : menu->map;
}

static void start_local(Menu *menu, int hosted, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "open absolute %s%s?bots=%d%s%s", chosen_map(menu).text,
                   game_url_option(menu->view->game, menu->settings).text, menu->bots,
                   menu->mode == MODE_TEAMS ? "?mode=teams" : "", hosted ? "?listen" : "");
}

static void build_local(const Menu *menu, MenuPage *page) {
    const char *const mode_labels[MODE_COUNT] = {
        [MODE_FREE_FOR_ALL] = "Free for all",
        [MODE_TEAMS] = "Teams",
        [MODE_COOP] = menu->view->coop_label ? menu->view->coop_label : "Co-op"};
    const bool hosted = menu->place == MENU_HOST;
    page->title = hosted ? "Host a game" : "Play";
    NOTE(page, "%s %s", menu->view->summary,
         hosted ? "Others join at this machine's address. Bots give their seats up to them."
                : "A match with bots, on this machine.");
    page_add(page, ITEM_PRIMARY, "Start", start_local, hosted);
    settings_page_add_game_choice(menu, page);
    Item *map = page_add(page, ITEM_CHOICE, "Map", step_map, 0);
    item_print(map, "%s", chosen_map(menu).text);
    map->value[0] = (char)toupper((unsigned char)map->value[0]);
    if (!menu->view->game->has_mode)
        item_print(page_add(page, ITEM_CHOICE, "Mode", step_mode, 0), "%s",
                   mode_labels[menu->mode]);
    item_print(page_add(page, ITEM_CHOICE, "Bots", step_bots, 0), "%d", menu->bots);
    page_add(page, ITEM_BUTTON, "Back", menu_pages_back, 0);
}

// Here even a bare word is a host.
static void join_typed(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    char typed[TEXT_FIELD_SIZE];
    text_copy(typed, sizeof typed, menu->field.text);
    const char *address = text_trim(typed);
    const Path text = path_format("%s%s", strstr(address, "://") ? "" : "tickwarp://", address);
    Url url;
    if (!url_parse(text.text, &url, &menu->complaint)) return;
    if (url.host[0] == '\0')
        error_format(&menu->complaint, "type the server's address first");
    else
        frontend_queue(menu->out->chosen, "open absolute %s", text.text);
}

static void join_recent(Menu *menu, int index, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "open absolute %s", menu->lobby.recents.items[index].address);
}

static void describe_recent(Item *item, const RecentServer *server) {
    const Info *info = &server->info;
    if (server->state != RECENT_ANSWERED)
        item_print(item, server->state == RECENT_ASKING ? "asking…" : "no answer");
    else
        item_print(item, "%s%.24s · %u/%u players · %u ms", info->locked ? "locked · " : "",
                   info->map, info->people, info->players_max, server->ping_ms);
}

static void build_join(const Menu *menu, MenuPage *page) {
    const RecentList *recents = &menu->lobby.recents;
    page->title = "Join a game";
    NOTE(page, recents->count > 0 ? "Type an address, or pick a recent server."
                                  : "Servers that you join will be listed here.");
    item_print(page_add(page, ITEM_FIELD, "Address", join_typed, 0), "host or host:port");
    page_add(page, ITEM_PRIMARY, "Connect", join_typed, 0);
    for (int i = 0; i < recents->count; i++)
        describe_recent(page_add(page, ITEM_ROW, recents->items[i].address, join_recent, i),
                        &recents->items[i]);
    if (recents->count > 0) page_add(page, ITEM_BUTTON, "Refresh", run, COMMAND_SERVERS);
    page_add(page, ITEM_BUTTON, "Back", menu_pages_back, 0);
}

static void build_failed(const Menu *menu, MenuPage *page) {
    page->title = "Connection failed";
    page->alarming = true;
    NOTE(page, "%s", menu->failure.text);
    page_add(page, ITEM_PRIMARY, "Try again", run, COMMAND_RECONNECT);
    page_add(page, ITEM_BUTTON, "Back to the menu", menu_pages_back, 0);
}

static void give_password(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    text_copy(menu->out->password, sizeof menu->out->password, menu->field.text);
}

static void build_password(const Menu *menu, MenuPage *page) {
    page->title = "Password";
    page->alarming = menu->lobby.gave_password;
    NOTE(page, page->alarming ? "That is not the password of %s." : "%s asks for a password.",
         menu->lobby.server);
    page_add(page, ITEM_FIELD, "Password", give_password, 0);
    page_add(page, ITEM_PRIMARY, "Connect", give_password, 0);
    page_add(page, ITEM_BUTTON, "Back to the menu", menu_pages_back, 0);
}

void menu_pages_build(const Menu *menu, MenuPage *page) {
    *page = (MenuPage){0};
    switch (menu->place) {
    case MENU_CLOSED:
    case MENU_MAIN:
        build_main(page);
        break;
    case MENU_MATCH:
        build_match(menu, page);
        break;
    case MENU_LEAVE:
        build_leave(menu, page);
        break;
    case MENU_PLAY:
    case MENU_HOST:
        build_local(menu, page);
        break;
    case MENU_JOIN:
        build_join(menu, page);
        break;
    case MENU_FAILED:
        build_failed(menu, page);
        break;
    case MENU_PASSWORD:
        build_password(menu, page);
        break;
    case MENU_SETTINGS:
        settings_page_build(menu, page);
        break;
    case MENU_KEYS:
        settings_page_build_keys(menu, page);
        break;
    }
    if (menu->complaint.text[0] == '\0') return;
    page->alarming = true;
    NOTE(page, "%s", menu->complaint.text);
    page->note[0] = (char)toupper((unsigned char)page->note[0]);
}
