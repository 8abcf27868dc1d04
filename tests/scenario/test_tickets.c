// Travel tickets: which ones are valid, and what they carry within a game and between games.
#include "tests/support/rig.h"
#include "tests/support/testing.h"

enum { NOW_S = 1000 };

// The part of a server that grants and redeems tickets.
typedef struct {
    Identity identity;
    Game game;
    World *world;
    Seats seats;
    Tickets tickets;
} Site;

// Two servers that trust each other. The player has a seat on the near one.
typedef struct {
    Rig *rig;
    Site near, far;
    PublicKey player;
} Sites;

static const Standing EARNED = {.score = 30, .earlier_score = 4, .tallies = {5}};

static void pack_seven(const World *world, uint16_t seat, Inventory *inventory) {
    (void)world, (void)seat;
    inventory->bytes[0] = 7;
}

static void open_site(Site *site, const Rig *rig, const char *game, const Site *trusted) {
    const World *model = rig->server->world;
    site->game = *model->game;
    site->game.name = game;
    site->game.pack_inventory = pack_seven;
    site->world = world_create(model->level, &(WorldDesc){.game = &site->game, .players_max = 4});
    site->seats = seats_create(rig->server->seats.settings, rig->server->seats.log, site->world, 1);
    Error error;
    assert_true(tickets_init(&site->tickets, &site->identity, 1,
                             public_key_text(&trusted->identity.public_key).text, &error));
}

static Sites *open_sites(const char *far_game) {
    Sites *sites = NEW(Sites, 1);
    sites->rig = rig_create(1, "");
    sites->near.identity = identity_generate();
    sites->far.identity = identity_generate();
    sites->player = identity_generate().public_key;
    open_site(&sites->near, sites->rig, "one", &sites->far);
    open_site(&sites->far, sites->rig, far_game, &sites->near);
    seats_claim(&sites->near.seats, &sites->player, "Ann", NULL, &(Arrival){.standing = EARNED});
    return sites;
}

static void close_sites(Sites *sites) {
    seats_destroy(&sites->near.seats);
    seats_destroy(&sites->far.seats);
    world_destroy(sites->near.world);
    world_destroy(sites->far.world);
    rig_destroy(sites->rig);
    memory_free(sites);
}

static TicketGrant ask(Site *from, PublicKey destination, const char *game) {
    TicketAsk request = {destination, 1, ""};
    snprintf(request.game, sizeof request.game, "%s", game);
    return tickets_grant(&from->tickets, &from->seats, 0, &request, NOW_S);
}

static bool redeem(Site *site, const Ticket *ticket, PublicKey player, uint64_t now_s,
                   Error *error) {
    return tickets_redeem(&site->tickets, &site->seats, ticket, &player, now_s, &(Arrival){0},
                          error);
}

// Returns what the player has on arriving. `named_game` is the game that the client asks for.
static Arrival travel(const Sites *sites, Site *from, Site *to, const char *named_game) {
    const TicketGrant grant = ask(from, to->identity.public_key, named_game);
    assert_true(grant.granted);
    assert_string_equal(grant.ticket.game, from->game.name);
    seats_quit(&from->seats, &sites->player);
    Arrival arrival;
    Error error;
    assert_true(tickets_redeem(&to->tickets, &to->seats, &grant.ticket, &sites->player, NOW_S,
                               &arrival, &error));
    return seats_belongings(&to->seats,
                            seats_claim(&to->seats, &sites->player, "Ann", NULL, &arrival));
}

static void assert_brings(Arrival arrival, uint16_t tally, uint8_t item) {
    assert_int_equal(arrival.standing.score, EARNED.score);
    assert_int_equal(arrival.standing.earlier_score, EARNED.earlier_score);
    assert_int_equal(arrival.standing.tallies[0], tally);
    assert_int_equal(arrival.inventory.bytes[0], item);
}

static void a_ticket_is_good_once_briefly_and_for_one_player(void **state) {
    (void)state;
    Sites *sites = open_sites("one");
    Site *near = &sites->near, *far = &sites->far;
    assert_false(ask(near, sites->player, "one").granted);
    const TicketGrant grant = ask(near, far->identity.public_key, "one");
    assert_true(grant.granted);

    Error error;
    Ticket other_score = grant.ticket, other_game = grant.ticket;
    other_score.standing.score++;
    other_game.game[0] = 'x';
    assert_false(redeem(far, &other_score, sites->player, NOW_S + 1, &error));
    assert_false(redeem(far, &other_game, sites->player, NOW_S + 1, &error));
    assert_false(redeem(far, &grant.ticket, near->identity.public_key, NOW_S + 1, &error));
    assert_false(redeem(near, &grant.ticket, sites->player, NOW_S + 1, &error));
    assert_false(redeem(far, &grant.ticket, sites->player, NOW_S + TICKET_LIFE_S, &error));
    assert_true(redeem(far, &grant.ticket, sites->player, NOW_S + 1, &error));
    assert_false(redeem(far, &grant.ticket, sites->player, NOW_S + 2, &error));
    assert_string_equal(error.text, "the ticket has been used");
    assert_false(tickets_init(&near->tickets, &near->identity, 1, "not-a-key", &error));
    close_sites(sites);
}

static void everything_travels_within_a_game(void **state) {
    (void)state;
    Sites *sites = open_sites("one");
    assert_brings(travel(sites, &sites->near, &sites->far, "one"), 5, 7);
    assert_brings(travel(sites, &sites->far, &sites->near, "one"), 5, 7);
    close_sites(sites);
}

static void only_the_score_enters_another_game_and_tallies_wait_behind(void **state) {
    (void)state;
    Sites *sites = open_sites("two");
    assert_brings(travel(sites, &sites->near, &sites->far, "two"), 0, 0);
    assert_brings(travel(sites, &sites->far, &sites->near, "one"), 5, 0);
    close_sites(sites);
}

static void naming_the_wrong_game_carries_nothing_more(void **state) {
    (void)state;
    Sites *sites = open_sites("two");
    assert_brings(travel(sites, &sites->near, &sites->far, "one"), 0, 0);
    close_sites(sites);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ticket_is_good_once_briefly_and_for_one_player),
        cmocka_unit_test(everything_travels_within_a_game),
        cmocka_unit_test(only_the_score_enters_another_game_and_tallies_wait_behind),
        cmocka_unit_test(naming_the_wrong_game_carries_nothing_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
