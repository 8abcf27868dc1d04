// The pages that start a game on this machine, and the one that invites others to it.
#include "client/view/menu/pages/pages.h"

#include <ctype.h>

#include "shared/base/text.h"
#include "shared/system/lan.h"

enum { BOTS_MAX = 15 };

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

void local_page_build(const Menu *menu, MenuPage *page) {
    const char *const mode_labels[MODE_COUNT] = {
        [MODE_FREE_FOR_ALL] = "Free for all",
        [MODE_TEAMS] = "Teams",
        [MODE_COOP] = menu->view->coop_label ? menu->view->coop_label : "Co-op"};
    const bool hosted = menu->place == MENU_HOST;
    page->title = hosted ? "Host a game" : "Play";
    PAGE_NOTE(
        page, "%s %s", menu->view->summary,
        hosted ? "Friends on your network see it on their Join page, and Esc shows addresses for "
                 "the rest."
        : menu->view->game->bots.think ? "A match with bots, on this machine."
                                       : "A match on this machine.");
    page_add(page, ITEM_PRIMARY, "Start", start_local, hosted);
    menu_add_game_choice(menu, page);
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
    page_add(page, ITEM_BUTTON, "Back", menu_on_back, 0);
}

void invite_page_build(const Menu *menu, MenuPage *page) {
    const AddressList *list = &menu->lobby.hosted_addresses;
    page->title = "Invite friends";
    PAGE_NOTE(
        page,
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
        menu_add_copyable(menu, page, reach, address_text(list->items[i]).text);
    }
    if (menu->lobby.web_link.text[0] != '\0')
        menu_add_copyable(menu, page, "In a browser (TCP)", menu->lobby.web_link.text);
    menu_add_copyable(menu, page, "Server's key", menu->lobby.hosted_key.text);
    page_add(page, ITEM_BUTTON, "Back", menu_on_back, 0);
}
