// The page that joins a server, and those that follow a failure to.
#include "client/view/menu/pages/pages.h"

#include "shared/base/text.h"
#include "shared/level/url.h"
#include "shared/settings/console.h"

// On this page a bare word names a host, and not a map.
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

void join_page_build(const Menu *menu, MenuPage *page) {
    const RecentList *recents = &menu->lobby.recents;
    const LanList *lan = &menu->lobby.lan;
    page->title = "Join a game";
    PAGE_NOTE(page, lan->count > 0
                        ? "Pick a server, or type an address."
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
    if (recents->count > 0)
        page_add(page, ITEM_BUTTON, "Refresh", menu_on_command, COMMAND_SERVERS);
    page_add(page, ITEM_BUTTON, "Back", menu_on_back, 0);
}

void failed_page_build(const Menu *menu, MenuPage *page) {
    static const char *const titles[FAILURE_COUNT] = {[FAILURE_TO_CONNECT] = "Connection failed",
                                                      [FAILURE_LOST] = "Connection lost",
                                                      [FAILURE_SHUTDOWN] = "The game has ended",
                                                      [FAILURE_KICKED] = "You were kicked",
                                                      [FAILURE_BANNED] = "You are banned"};
    const Failure failure = menu->lobby.failure;
    page->title = titles[failure];
    page->alarming = true;
    PAGE_NOTE(page, "%s", menu->failure.text);
    // Someone who was sent away is not invited to go straight back.
    const bool unwelcome = failure == FAILURE_KICKED || failure == FAILURE_BANNED;
    if (!unwelcome) page_add(page, ITEM_PRIMARY, "Try again", menu_on_command, COMMAND_RECONNECT);
    page_add(page, unwelcome ? ITEM_PRIMARY : ITEM_BUTTON, "Back to the menu", menu_on_back, 0);
}

static void accept_key(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    menu->out->accepted_key = menu->lobby.key_change.key;
    if (menu->screen != SCREEN_FAILED) menu_go(menu, MENU_CLOSED);
}

// The page can open in the middle of play. So the safe answer comes first, and the risky one is not
// next to it in either direction.
void key_changed_page_build(const Menu *menu, MenuPage *page) {
    const KeyChange *change = &menu->lobby.key_change;
    page->title = "This server's key has changed";
    page->alarming = true;
    PAGE_NOTE(
        page,
        "%.80s is not using the key that it had before. Its host may have reinstalled it, or "
        "someone may be posing as it, to read your chat and to guess its password. Accept the new "
        "key only if the host tells you that it is theirs.",
        change->server);
    page_add(page, ITEM_PRIMARY, "Do not connect", menu_on_back, 0);
    menu_add_copyable(menu, page, "New key", change->key.text);
    page_add(page, ITEM_BUTTON, "The host has confirmed this key: connect", accept_key, 0);
    page_add(page, ITEM_BUTTON, "Back", menu_on_back, 0);
}

static void give_password(Menu *menu, int argument, int step) {
    (void)argument, (void)step;
    text_copy(menu->out->password, sizeof menu->out->password, menu->field.text);
}

void password_page_build(const Menu *menu, MenuPage *page) {
    page->title = "Password";
    page->alarming = menu->lobby.gave_password;
    PAGE_NOTE(page, page->alarming ? "That is not the password of %s." : "%s asks for a password.",
              menu->lobby.server);
    page_add(page, ITEM_FIELD, "Password", give_password, 0);
    page_add(page, ITEM_PRIMARY, "Connect", give_password, 0);
    page_add(page, ITEM_BUTTON, "Back to the menu", menu_on_back, 0);
}
