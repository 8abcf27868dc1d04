#include "client/view/menu/menu_pages.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "client/view/input/key_label.h"
#include "shared/base/text.h"
#include "shared/level/url.h"
#include "shared/settings/console.h"
#include "shared/system/lan.h"

enum { USUAL_BOTS = 5, BOTS_MAX = 15 };

#define NOTE(page, ...) snprintf((page)->note, sizeof(page)->note, __VA_ARGS__)

void frontend_queue(char list[FRONTEND_LIST_SIZE], const char *format, ...) {
    const size_t used = strlen(list), room = FRONTEND_LIST_SIZE - used - 1;
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(list + used, room, format, arguments);
    va_end(arguments);
    text_copy(list + used + (size < room ? size : 0), 2, size < room ? "\n" : "");
}

void menu_choose_game(Menu *menu, const GameView *view) {
    if (view == menu->view) return;
    menu->view = view;
    menu->map = map_list_step(view->game->maps, "", 0);
    menu->mode = MODE_FREE_FOR_ALL;
    menu->bots = view->game->bots.think ? USUAL_BOTS : 0;
}

Menu menu_create(const Settings *settings) {
    Menu menu = {.settings = settings, .px_per_point = 1};
    // With no settings file to keep the answer in, every run would ask.
    const Setting *name = settings_find("client.name", &(Error){0});
    menu.wants_name = settings->file.text[0] != '\0' &&
                      !settings_is_explicit(settings, name->name) &&
                      settings_has_value(settings, name, name->initial);
    menu_choose_game(&menu, game_view_of(settings->run.game));
    return menu;
}

static void keep_name(Menu *menu) {
    char typed[TEXT_FIELD_SIZE];
    text_copy(typed, sizeof typed, menu->field.text);
    const char *name = text_trim(typed);
    if (menu->place == MENU_SETTINGS && *name && strcmp(name, menu->settings->client.name) != 0)
        frontend_queue(menu->out->chosen, "keep client.name=%s", name);
}

// The field has the keyboard for as long as it is selected.
void menu_select(Menu *menu, const MenuPage *page, int index) {
    PageFocus *focus = &menu->focus;
    focus->selected = index;
    focus->first = CLAMP(focus->first, index + 1 - MAX(menu->layout.shown_count, 1), index);
    if (page->items[index].kind == ITEM_FIELD) {
        if (!menu->field.open)
            text_field_open(&menu->field, menu->field.text, menu->field.capacity);
    } else if (menu->field.open) {
        text_field_close(&menu->field);
        keep_name(menu);
    }
}

void menu_go(Menu *menu, MenuPlace place) {
    text_field_close(&menu->field);
    const bool naming = place == MENU_SETTINGS || place == MENU_NAME;
    menu->field = (TextField){.secret = place == MENU_PASSWORD || place == MENU_HOST,
                              .capacity = naming ? NAME_SIZE : SECRET_SIZE};
    if (place == MENU_SETTINGS) text_copy(menu->field.text, NAME_SIZE, menu->settings->client.name);
    if (place == MENU_REPLAYS) replay_list_read(&menu->replays);
    menu->place = place;
    menu->focus = (PageFocus){.hovered = NO_ITEM};
    menu->layout.shown_count = 0; // Nothing can be clicked until it has been seen.
    menu->complaint.text[0] = menu->copied.text[0] = '\0';
    menu->rebinding = NULL;
    if (place == MENU_CLOSED) return;
    MenuPage page;
    menu_build_page(menu, &page);
    const bool after_lab = place == MENU_MAIN && !menu->lobby.in_browser; // Where Play is.
    menu_select(menu, &page, after_lab ? 1 : 0);
}

void menu_confirm_leaving(Menu *menu, const char *command) {
    text_copy(menu->leave_command, sizeof menu->leave_command, command);
    menu->stay_place = menu->place;
    menu_go(menu, MENU_LEAVE);
}

static void run(Menu *menu, int command, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "%s", COMMANDS[command].name);
}

static void go_to(Menu *menu, int place, int step) {
    menu_go(menu, (MenuPlace)place);
    if (place == MENU_JOIN) run(menu, COMMAND_SERVERS, step);
}

// An empty answer keeps the present name, so that the question is not asked again.
static void give_first_name(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    const char *name = text_trim(menu->field.text);
    frontend_queue(menu->out->chosen, "keep client.name=%s",
                   *name ? name : menu->settings->client.name);
    menu->wants_name = false;
    menu_go(menu, MENU_MAIN);
}

static void build_name(const Menu *menu, MenuPage *page) {
    page->title = "What is your name?";
    page->under_logo = true;
    NOTE(page, "Other players will see it. You can change it in Settings.");
    item_print(page_add(page, ITEM_FIELD, "Name", give_first_name, 0), "%s",
               menu->settings->client.name);
    page_add(page, ITEM_PRIMARY, "Continue", give_first_name, 0);
}

void menu_back(Menu *menu) {
    if (menu->field.open) keep_name(menu);
    if (menu->screen == SCREEN_FAILED)
        run(menu, COMMAND_DISCONNECT, 1);
    else if (menu->place == MENU_MATCH || menu->place == MENU_KEY_CHANGED)
        menu_go(menu, MENU_CLOSED);
    else if (menu->place == MENU_LEAVE)
        menu_go(menu, menu->stay_place);
    else if (menu->place == MENU_KEYS)
        menu_go(menu, MENU_SETTINGS);
    else if (menu->place != MENU_MAIN)
        menu_go(menu, menu->screen == SCREEN_LEFT ? MENU_MAIN : MENU_MATCH);
}

static void go_back(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    menu_back(menu);
}

enum { OPTIONS_MAX = 8 };

typedef struct {
    const char *value, *label;
} Option;

typedef struct {
    const char *label, *setting;
    Option options[OPTIONS_MAX];
    bool native_only; // In a browser, the browser decides it.
} Choice;

// clang-format off
#define SWITCH {{"off", "Off"}, {"on", "On"}}
static const Choice CHOICES[] = {
    {"Volume", "client.volume",
     {{"0", "Off"}, {"10", "10%"}, {"25", "25%"}, {"40", "40%"}, {"55", "55%"}, {"70", "70%"},
      {"85", "85%"}, {"100", "100%"}}, false},
    {"Full screen", "window.full_screen", SWITCH, true},
    {"Frame rate", "client.max_fps",
     {{"0", "Vsync"}, {"30", "30"}, {"60", "60"}, {"120", "120"}, {"144", "144"}, {"240", "240"}}, true},
    {"Lock the mouse in the window", "window.mouse_lock", SWITCH, true},
    {"Stall when the window", "client.stall_on",
     {{"minimise", "Is minimised"}, {"focus", "Loses focus"}, {"never", "Never"}}, true},
    {"Catch up after a stall", "client.catch_up",
     {{"fast-forward", "Fast-forward"}, {"instant", "Instant"}, {"skip", "Skip"}}, false},
    {"Show the controls", "client.hint", {{"off", "No"}, {"on", "Once more"}}, false},
};
// clang-format on

static int count_options(const Choice *choice) {
    int count = 1;
    while (count < OPTIONS_MAX && choice->options[count].value)
        count++;
    return count;
}

// The count, if the user has set a value that the menu does not offer.
static int find_option(const Menu *menu, const Choice *choice) {
    const Setting *setting = settings_find(choice->setting, &(Error){0});
    int index = 0;
    while (index < count_options(choice) &&
           !settings_has_value(menu->settings, setting, choice->options[index].value))
        index++;
    return index;
}

static void step_choice(Menu *menu, int index, int step) {
    const Choice *choice = &CHOICES[index];
    const int count = count_options(choice), now = find_option(menu, choice);
    const int next = now == count ? 0 : (now + step + count) % count;
    frontend_queue(menu->out->chosen, "keep %s=%s", choice->setting, choice->options[next].value);
}

static const Option TEAMS[TEAM_COUNT] = {{"auto", "Either"}, {"blue", "Blue"}, {"red", "Red"}};

static void step_team(Menu *menu, int argument, int step) {
    (void)argument;
    const int next = ((int)menu->settings->client.team + step + TEAM_COUNT) % TEAM_COUNT;
    frontend_queue(menu->out->chosen, "set client.team=%s", TEAMS[next].value);
}

static void enter_name(Menu *menu, int argument, int step) {
    (void)argument;
    keep_name(menu);
    text_field_close(&menu->field);
    menu->focus.selected += step;
}

static void build_settings(const Menu *menu, MenuPage *page) {
    page->title = "Settings";
    item_print(page_add(page, ITEM_FIELD, "Name", enter_name, 0), "what others call you");
    item_print(page_add(page, ITEM_ROW, "Keys", go_to, MENU_KEYS), "change…");
    for (int i = 0; i < (int)COUNT_OF(CHOICES); i++) {
        const Choice *choice = &CHOICES[i];
        if (choice->native_only && menu->lobby.in_browser) continue;
        const int now = find_option(menu, choice);
        item_print(page_add(page, ITEM_CHOICE, choice->label, step_choice, i), "%s",
                   now < count_options(choice) ? choice->options[now].label : "Custom");
    }
    page_add(page, ITEM_BUTTON, "Back", go_back, 0);
}

// The keys page lists the moves, then the chosen game's actions, then the rest of the engine's.
// Returns NULL past the end.
static const Action *listed_action(const Menu *menu, int row) {
    const Action *own = menu->view->game->actions;
    const int moves = KEY_RIGHT + 1, count = action_count(own);
    if (row < moves) return &ENGINE_ACTIONS[row];
    if (row < moves + count) return &own[row - moves];
    return row - count < ENGINE_KEY_COUNT ? &ENGINE_ACTIONS[row - count] : NULL;
}

static Binding without(const Binding *binding, Button button) {
    Binding rest = {0};
    for (size_t i = 0, count = 0; i < BINDING_BUTTONS_MAX; i++)
        if (binding->buttons[i] != button) rest.buttons[count++] = binding->buttons[i];
    return rest;
}

// The key stops doing whatever else it did.
void menu_rebind(Menu *menu, const SDL_Event *event) {
    const Button button = button_pressed(event);
    if (!button_name(button)) return;
    const Action *action;
    for (int row = 0; (action = listed_action(menu, row)); row++) {
        const Binding old = settings_binding(menu->settings, action);
        const Binding binding =
            action == menu->rebinding ? (Binding){.buttons = {button}} : without(&old, button);
        if (memcmp(binding.buttons, old.buttons, sizeof old.buttons) != 0)
            frontend_queue(menu->out->chosen, "keep " KEYS_PREFIX "%s=%s", action->name,
                           binding_text(&binding).text);
    }
    menu->rebinding = NULL;
}

static void await_key(Menu *menu, int row, int step) {
    (void)step;
    menu->rebinding = listed_action(menu, row);
}

static void reset_keys(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    const Action *action;
    for (int row = 0; (action = listed_action(menu, row)); row++) {
        const Setting *setting =
            settings_find(path_format(KEYS_PREFIX "%s", action->name).text, &(Error){0});
        if (!settings_has_value(menu->settings, setting, setting->initial))
            frontend_queue(menu->out->chosen, "keep %s=%s", setting->name, setting->initial);
    }
}

static void step_game(Menu *menu, int argument, int step) {
    (void)argument;
    const int count = (int)game_view_count(), index = (int)game_view_index(menu->view->game);
    menu_choose_game(menu, GAME_VIEWS[(index + step + count) % count]);
}

static void add_game_choice(const Menu *menu, MenuPage *page) {
    if (game_view_count() > 1 && menu->screen == SCREEN_LEFT)
        item_print(page_add(page, ITEM_CHOICE, "Game", step_game, 0), "%s", menu->view->title);
}

static void build_keys(const Menu *menu, MenuPage *page) {
    page->title = "Keys";
    text_copy(page->note, sizeof page->note,
              "Pick an action, then press its new key or mouse button.");
    add_game_choice(menu, page);
    const Action *action;
    for (int row = 0; (action = listed_action(menu, row)); row++)
        item_print(page_add(page, ITEM_ROW, action->label, await_key, row), "%s",
                   action == menu->rebinding ? "Press a key, or Esc to cancel"
                                             : action_keys(menu->settings, action).text);
    page_add(page, ITEM_BUTTON, "Restore the usual keys", reset_keys, 0);
    page_add(page, ITEM_BUTTON, "Back", go_back, 0);
}

static void open_lab(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    frontend_queue(menu->out->chosen, "set client.lab=on");
}

static void build_main(const Menu *menu, MenuPage *page) {
    page->under_logo = page->narrow = true;
    if (menu->lobby.in_browser) {
        page_add(page, ITEM_PRIMARY, "Join the match", run, COMMAND_RECONNECT);
        page_add(page, ITEM_BUTTON, "Settings", go_to, MENU_SETTINGS);
        return;
    }
    page_add(page, ITEM_BUTTON, "Watch a stall", open_lab, 0);
    page_add(page, ITEM_PRIMARY, "Play", go_to, MENU_PLAY);
    page_add(page, ITEM_BUTTON, "Join a game", go_to, MENU_JOIN);
    page_add(page, ITEM_BUTTON, "Host a game", go_to, MENU_HOST);
    page_add(page, ITEM_BUTTON, "Replays", go_to, MENU_REPLAYS);
    page_add(page, ITEM_BUTTON, "Settings", go_to, MENU_SETTINGS);
    page_add(page, ITEM_BUTTON, "Quit", run, COMMAND_QUIT);
}

static void leave(Menu *menu, int command, int step) {
    if (menu->lobby.alone || menu->lobby.replaying)
        run(menu, command, step);
    else
        menu_confirm_leaving(menu, COMMANDS[command].name);
}

static void toggle_recording(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    frontend_queue(menu->out->chosen, "record %s",
                   menu->lobby.recording ? "stop" : replay_list_new_path().text);
}

static void play_replay(Menu *menu, int index, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "replay %s",
                   replay_list_path(&menu->replays.items[index]).text);
}

static void build_replays(const Menu *menu, MenuPage *page) {
    page->title = "Replays";
    NOTE(page,
         "%sA match's menu has a Record button. Recordings are listed from %.300s and from the "
         "current folder.",
         menu->replays.count > 0 ? "" : "There are none yet. ", replays_folder().text);
    for (int i = 0; i < menu->replays.count; i++)
        item_print(page_add(page, ITEM_ROW, menu->replays.items[i].name, play_replay, i), "%.1f MB",
                   (double)menu->replays.items[i].size / 1e6);
    page_add(page, ITEM_BUTTON, "Back", go_back, 0);
}

static void build_match(const Menu *menu, MenuPage *page) {
    page->title = menu->lobby.alone ? "Paused" : "Menu";
    page->narrow = true;
    if (menu->lobby.hosted_port != 0)
        NOTE(page, "You are hosting on UDP port %u. The game ends if you leave.",
             menu->lobby.hosted_port);
    else if (!menu->lobby.alone && !menu->lobby.replaying)
        NOTE(page, "The match goes on meanwhile.");
    page_add(page, ITEM_PRIMARY, "Resume", go_back, 0);
    if (menu->lobby.has_teams)
        item_print(page_add(page, ITEM_CHOICE, "Team", step_team, 0), "%s",
                   TEAMS[menu->settings->client.team].label);
    if (menu->lobby.hosted_port != 0)
        page_add(page, ITEM_BUTTON, "Invite friends", go_to, MENU_INVITE);
    page_add(page, ITEM_BUTTON, "Settings", go_to, MENU_SETTINGS);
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
static void build_leave(const Menu *menu, MenuPage *page) {
    page->title = "Leave the match?";
    page->narrow = true;
    page->alarming = menu->lobby.hosted_port != 0;
    NOTE(page, page->alarming
                   ? "You are hosting, so the game ends for everyone."
                   : "The match goes on. The server keeps your score in case you come back.");
    page_add(page, ITEM_PRIMARY, "Stay", go_back, 0);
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

static void step_bot_skill(Menu *menu, int argument, int step) {
    (void)argument;
    menu->bot_skill = (BotSkill)(((int)menu->bot_skill + step + BOT_SKILL_COUNT) % BOT_SKILL_COUNT);
}

static bool has_opposing_bots(const Menu *menu) {
    return menu->bots > 0 && menu->mode != MODE_COOP;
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
    // A local game's bots are easy unless its URL says otherwise.
    const Path skill = has_opposing_bots(menu) && menu->bot_skill != BOT_SKILL_EASY
                           ? path_format("?skill=%s", BOT_SKILL_NAMES[menu->bot_skill])
                           : (Path){0};
    const Path url =
        path_format("%s%s?bots=%d%s%s%s", chosen_map(menu).text,
                    game_url_option(menu->view->game, menu->settings).text, menu->bots, skill.text,
                    menu->mode == MODE_TEAMS ? "?mode=teams" : "", hosted ? "?listen" : "");
    if (menu->field.text[0] == '\0') {
        frontend_queue(menu->out->chosen, "open absolute %s", url.text);
        return;
    }
    text_copy(menu->out->password, sizeof menu->out->password, menu->field.text);
    text_copy(menu->out->password_url, sizeof menu->out->password_url, url.text);
}

static void toggle_web(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    frontend_queue(menu->out->chosen, "keep host.web=%s", menu->settings->host.web ? "off" : "on");
}

static void build_local(const Menu *menu, MenuPage *page) {
    const char *const mode_labels[MODE_COUNT] = {
        [MODE_FREE_FOR_ALL] = "Free for all",
        [MODE_TEAMS] = "Teams",
        [MODE_COOP] = menu->view->coop_label ? menu->view->coop_label : "Co-op"};
    const bool hosted = menu->place == MENU_HOST;
    page->title = hosted ? "Host a game" : "Play";
    NOTE(page, "%s %s", menu->view->summary,
         hosted ? "Friends on your network see it on their Join page, and Esc shows addresses for "
                  "the rest."
         : menu->view->game->bots.think ? "A match with bots, on this machine."
                                        : "A match on this machine.");
    page_add(page, ITEM_PRIMARY, "Start", start_local, hosted);
    add_game_choice(menu, page);
    Item *map = page_add(page, ITEM_CHOICE, "Map", step_map, 0);
    item_print(map, "%s", chosen_map(menu).text);
    map->value[0] = (char)toupper((unsigned char)map->value[0]);
    if (!menu->view->game->has_mode)
        item_print(page_add(page, ITEM_CHOICE, "Mode", step_mode, 0), "%s",
                   mode_labels[menu->mode]);
    if (menu->view->game->bots.think)
        item_print(page_add(page, ITEM_CHOICE, "Bots", step_bots, 0), "%d", menu->bots);
    static const char *const SKILL_LABELS[BOT_SKILL_COUNT] = {"Easy", "Medium", "Hard"};
    if (has_opposing_bots(menu))
        item_print(page_add(page, ITEM_CHOICE, "Bots' skill", step_bot_skill, 0), "%s",
                   SKILL_LABELS[menu->bot_skill]);
    if (hosted)
        item_print(page_add(page, ITEM_CHOICE, "Browsers can join", toggle_web, 0),
                   menu->settings->host.web ? "Yes" : "No");
    if (hosted)
        item_print(page_add(page, ITEM_FIELD, "Password", start_local, hosted),
                   menu->settings->run.password[0] != '\0' ? "the one in your password file"
                                                           : "none: anyone can join");
    page_add(page, ITEM_BUTTON, "Back", go_back, 0);
}

static void copy(Menu *menu, const char *text) {
    if (SDL_SetClipboardText(text) == 0)
        text_copy(menu->copied.text, sizeof menu->copied.text, text);
}

static void copy_address(Menu *menu, int index, int step) {
    (void)step;
    copy(menu, address_text(menu->lobby.hosted_addresses.items[index]).text);
}

static void copy_web_link(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    copy(menu, menu->lobby.web_link.text);
}

static void copy_key(Menu *menu, int hosted, int step) {
    (void)step;
    copy(menu, hosted ? menu->lobby.hosted_key.text : menu->lobby.key_change.key.text);
}

static void show_copyable(const Menu *menu, Item *item, const char *text) {
    item_print(item, "%s", text);
    if (strcmp(text, menu->copied.text) == 0) item->detail = "copied";
}

static void build_invite(const Menu *menu, MenuPage *page) {
    const AddressList *list = &menu->lobby.hosted_addresses;
    page->title = "Invite friends";
    NOTE(page,
         "%s For friends on the internet, open or forward UDP port %u on your router. Over IPv4 "
         "they then use the router's public address.",
         list->count > 0 ? "Choose an address to copy it."
                         : "This machine has no address to give, but friends on its network may "
                           "see the game on their Join page.",
         menu->lobby.hosted_port);
    for (int i = 0; i < list->count; i++) {
        const Ip ip = list->items[i].ip;
        const char *reach = ip_is_loopback(ip)  ? "This machine only"
                            : ip_is_private(ip) ? "Your network"
                                                : "The internet";
        show_copyable(menu, page_add(page, ITEM_ROW, reach, copy_address, i),
                      address_text(list->items[i]).text);
    }
    if (menu->lobby.web_link.text[0] != '\0')
        show_copyable(menu, page_add(page, ITEM_ROW, "In a browser (TCP)", copy_web_link, 0),
                      menu->lobby.web_link.text);
    show_copyable(menu, page_add(page, ITEM_ROW, "Server's key", copy_key, true),
                  menu->lobby.hosted_key.text);
    page_add(page, ITEM_BUTTON, "Back", go_back, 0);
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

static void join_lan(Menu *menu, int index, int step) {
    (void)step;
    frontend_queue(menu->out->chosen, "open absolute %s",
                   menu->lobby.lan.items[index].address.text);
}

static void describe_server(Item *item, const char *game, const char *map, unsigned people,
                            unsigned seats, bool locked, uint32_t ping_ms) {
    item_print(item, "%s%.16s · %.20s · %u/%u · %u ms", locked ? "locked · " : "", game, map,
               people, seats, ping_ms);
}

static bool is_on_lan(const LanList *lan, const char *address) {
    for (int i = 0; i < lan->count; i++)
        if (strcmp(lan->items[i].address.text, address) == 0) return true;
    return false;
}

static void build_join(const Menu *menu, MenuPage *page) {
    const RecentList *recents = &menu->lobby.recents;
    const LanList *lan = &menu->lobby.lan;
    page->title = "Join a game";
    NOTE(page, lan->count > 0 ? "Pick a server, or type an address."
                              : "Looking for games on your network. You can also type an address.");
    item_print(page_add(page, ITEM_FIELD, "Address", join_typed, 0), "host or host:port");
    page_add(page, ITEM_PRIMARY, "Connect", join_typed, 0);
    for (int i = 0; i < lan->count; i++) {
        const Advert *advert = &lan->items[i].advert;
        Item *item = page_add(page, ITEM_ROW, advert->name, join_lan, i);
        item->detail = lan->items[i].address.text;
        describe_server(item, advert->game, advert->map, advert->people, advert->players_max,
                        advert->locked, lan->items[i].ping_ms);
    }
    for (int i = 0; i < recents->count; i++) {
        const RecentServer *server = &recents->items[i];
        const Info *info = &server->info;
        if (is_on_lan(lan, server->address)) continue;
        Item *item = page_add(page, ITEM_ROW, server->address, join_recent, i);
        item->detail = "recent";
        if (server->state == RECENT_ANSWERED)
            describe_server(item, info->game, info->map, info->people, info->players_max,
                            info->locked, server->ping_ms);
        else
            item_print(item, server->state == RECENT_ASKING ? "asking…" : "no answer");
    }
    if (recents->count > 0) page_add(page, ITEM_BUTTON, "Refresh", run, COMMAND_SERVERS);
    page_add(page, ITEM_BUTTON, "Back", go_back, 0);
}

static void build_failed(const Menu *menu, MenuPage *page) {
    static const char *const titles[FAILURE_COUNT] = {[FAILURE_TO_CONNECT] = "Connection failed",
                                                      [FAILURE_LOST] = "Connection lost",
                                                      [FAILURE_SHUTDOWN] = "The game has ended",
                                                      [FAILURE_KICKED] = "You were kicked",
                                                      [FAILURE_BANNED] = "You are banned"};
    const Failure failure = menu->lobby.failure;
    page->title = titles[failure];
    page->alarming = true;
    NOTE(page, "%s", menu->failure.text);
    // Someone who was sent away is not invited to go straight back.
    const bool unwelcome = failure == FAILURE_KICKED || failure == FAILURE_BANNED;
    if (!unwelcome) page_add(page, ITEM_PRIMARY, "Try again", run, COMMAND_RECONNECT);
    page_add(page, unwelcome ? ITEM_PRIMARY : ITEM_BUTTON, "Back to the menu", go_back, 0);
}

static void accept_key(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    menu->out->accepted_key = menu->lobby.key_change.key;
    if (menu->screen != SCREEN_FAILED) menu_go(menu, MENU_CLOSED);
}

// The page can open in the middle of play. So the safe answer comes first, and the risky one is not
// next to it in either direction.
static void build_key_changed(const Menu *menu, MenuPage *page) {
    const KeyChange *change = &menu->lobby.key_change;
    page->title = "This server's key has changed";
    page->alarming = true;
    NOTE(page,
         "%.80s is not using the key that it had before. Its host may have reinstalled it, or "
         "someone may be posing as it, to read your chat and to guess its password. Accept the new "
         "key only if the host tells you that it is theirs.",
         change->server);
    page_add(page, ITEM_PRIMARY, "Do not connect", go_back, 0);
    show_copyable(menu, page_add(page, ITEM_ROW, "New key", copy_key, false), change->key.text);
    page_add(page, ITEM_BUTTON, "The host has confirmed this key: connect", accept_key, 0);
    page_add(page, ITEM_BUTTON, "Back", go_back, 0);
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
    page_add(page, ITEM_BUTTON, "Back to the menu", go_back, 0);
}

void menu_build_page(const Menu *menu, MenuPage *page) {
    *page = (MenuPage){0};
    switch (menu->place) {
    case MENU_CLOSED:
    case MENU_MAIN:
        build_main(menu, page);
        break;
    case MENU_NAME:
        build_name(menu, page);
        break;
    case MENU_INVITE:
        build_invite(menu, page);
        break;
    case MENU_KEY_CHANGED:
        build_key_changed(menu, page);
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
    case MENU_REPLAYS:
        build_replays(menu, page);
        break;
    case MENU_SETTINGS:
        build_settings(menu, page);
        break;
    case MENU_KEYS:
        build_keys(menu, page);
        break;
    }
    if (menu->complaint.text[0] == '\0') return;
    page->alarming = true;
    NOTE(page, "%s", menu->complaint.text);
    page->note[0] = (char)toupper((unsigned char)page->note[0]);
}
