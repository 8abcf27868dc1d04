#include "protocol/message.h"

#include <assert.h>

static_assert(sizeof(Info) <= PART_SIZE, "a Query is padded to the size of its answer");

static void wire_any_u16(Wire *wire, uint16_t *value) { wire_u16(wire, value, 0, UINT16_MAX); }
static void wire_any_u32(Wire *wire, uint32_t *value) { wire_u32(wire, value, 0, UINT32_MAX); }
static void wire_key(Wire *wire, PublicKey *key) { wire_bytes(wire, key->bytes, KEY_SIZE); }
static void wire_hash(Wire *wire, Hash *hash) { wire_bytes(wire, hash->bytes, HASH_SIZE); }

static void wire_any_u8(Wire *wire, uint8_t *value) { wire_u8(wire, value, 0, UINT8_MAX); }
static void wire_count(Wire *wire, uint32_t *value) {
    *value = wire_small(wire, *value, INT32_MAX);
}

// Pads a request to the size of its answer. A server sends an unproven address no more than it got.
static void wire_padding(Wire *wire, size_t size) {
    static const uint8_t zeros[PART_SIZE];
    const uint8_t *padding = zeros;
    wire_span(wire, &padding, size);
}

static void wire_hello(Wire *wire, Message *message) {
    Hello *hello = &message->hello;
    wire_any_u16(wire, &hello->version);
    wire_u64(wire, &hello->rules);
    if (hello->version != PROTOCOL_VERSION && wire_reading(wire)) {
        wire->position_bits = wire->capacity_bits;
        return;
    }
    wire_key(wire, &hello->exchange_key);
    wire_padding(wire, REFUSE_TEXT_SIZE);
}

static void wire_refuse(Wire *wire, Message *message) {
    Refuse *refuse = &message->refuse;
    wire_text(wire, refuse->text, sizeof refuse->text);
    const bool text_only =
        wire_reading(wire) ? wire_done(wire) : refuse->reason == REFUSE_INCOMPATIBLE;
    refuse->reason = text_only ? REFUSE_INCOMPATIBLE
                               : wire_range(wire, refuse->reason, REFUSE_INCOMPATIBLE + 1,
                                            REFUSE_REASON_COUNT - 1);
}

static void wire_query(Wire *wire, Message *message) {
    wire_any_u32(wire, &message->query.stamp);
    wire_u8(wire, &message->query.page, 0, INFO_PAGES_MAX - 1);
    wire_padding(wire, sizeof(Info));
}

static void wire_info(Wire *wire, Message *message) {
    Info *info = &message->info;
    wire_any_u32(wire, &info->stamp);
    wire_u16(wire, &info->people, 0, PLAYERS_MAX);
    wire_u16(wire, &info->bots, 0, PLAYERS_MAX);
    wire_u16(wire, &info->players_max, 1, PLAYERS_MAX);
    wire_bool(wire, &info->locked);
    WIRE_ENUM(wire, info->mode, MODE_COUNT);
    wire_text(wire, info->name, sizeof info->name);
    wire_text(wire, info->game, sizeof info->game);
    wire_text(wire, info->map, sizeof info->map);
    wire_u8(wire, &info->page, 0, INFO_PAGES_MAX - 1);
    wire_u8(wire, &info->page_count, 0, INFO_PAGES_MAX);
    for (InfoSeat *seat = info->seats; seat < info->seats + INFO_PAGE_SEATS; seat++) {
        wire_bool(wire, &seat->present);
        if (!seat->present) continue;
        wire_bool(wire, &seat->bot);
        wire_bool(wire, &seat->away);
        wire_i32(wire, &seat->score, -SCORE_MAX, SCORE_MAX);
        wire_text(wire, seat->name, sizeof seat->name);
    }
}

static void wire_challenge(Wire *wire, Message *message) {
    Challenge *challenge = &message->challenge;
    wire_key(wire, &challenge->exchange_key);
    wire_key(wire, &challenge->identity);
    wire_bytes(wire, challenge->proof.bytes, SIGNATURE_SIZE);
}

static void wire_login(Wire *wire, Message *message) {
    Login *login = &message->login;
    wire_key(wire, &login->identity);
    wire_bytes(wire, login->proof.bytes, SIGNATURE_SIZE);
    wire_u64(wire, &login->instance);
    wire_u16(wire, &login->first_use, 0, PACKAGES_MAX - 1);
    wire_text(wire, login->name, sizeof login->name);
    wire_bytes(wire, login->password.bytes, KEY_SIZE);
    wire_bool(wire, &login->returning);
    wire_bool(wire, &login->spectating);
}

static void wire_welcome(Wire *wire, Message *message) {
    Welcome *welcome = &message->welcome;
    wire_u64(wire, &welcome->run_id);
    wire_any_u32(wire, &welcome->tick);
    wire_u16(wire, &welcome->players_max, 1, PLAYERS_MAX);
    wire_u16(wire, &welcome->package_count, 1, PACKAGES_MAX);
    wire_text(wire, welcome->map, sizeof welcome->map);
    wire_text(wire, welcome->game, sizeof welcome->game);
    wire_count(wire, &welcome->epoch);
    wire_u64(wire, &welcome->game_rules);
}

void wire_use(Wire *wire, Use *use) {
    wire_u16(wire, &use->index, 0, PACKAGES_MAX - 1);
    wire_u32(wire, &use->size, 0, PACKAGE_SIZE_MAX);
    wire_hash(wire, &use->hash);
    wire_text(wire, use->name, sizeof use->name);
    wire_count(wire, &use->epoch);
}

static void wire_use_message(Wire *wire, Message *message) { wire_use(wire, &message->use); }

static void wire_ping_fields(Wire *wire, Ping *ping) {
    wire_any_u32(wire, &ping->stamp);
    wire_u8(wire, &ping->repeats, 0, REPEATS_MAX);
    wire_count(wire, &ping->readiness.ready_epoch);
    wire_any_u8(wire, &ping->readiness.flush_serial);
    wire_any_u8(wire, &ping->readiness.redirect_serial);
    wire_any_u16(wire, &ping->readiness.stepped_tick);
    bool desynced = ping->readiness.desync_tick != 0;
    wire_bool(wire, &desynced);
    if (desynced)
        wire_any_u32(wire, &ping->readiness.desync_tick);
    else
        ping->readiness.desync_tick = 0;
    wire_bool(wire, &ping->spectating);
    wire_bool(wire, &ping->timed_stall);
    wire_u16(wire, &ping->rtt_ms, 0, RTT_MAX_MS);
    WIRE_ENUM(wire, ping->team, TEAM_COUNT);
}

static void wire_ping(Wire *wire, Message *message) { wire_ping_fields(wire, &message->ping); }

static void wire_join(Wire *wire, Message *message) {
    Join *join = &message->join;
    wire_ping_fields(wire, &join->ping);
    wire_text(wire, join->portal, sizeof join->portal);
    wire_bool(wire, &join->has_ticket);
    if (join->has_ticket) wire_ticket(wire, &join->ticket);
}

static void wire_seat_rtts(Wire *wire, SeatRtts *rtts) {
    wire_u8(wire, &rtts->count, 0, PONG_RTTS_MAX);
    wire_u16(wire, &rtts->first_seat, 0, (uint16_t)(PLAYERS_MAX - rtts->count));
    for (uint8_t i = 0; i < rtts->count; i++)
        wire_u16(wire, &rtts->rtts_ms[i], 0, RTT_MAX_MS);
}

static void wire_pong(Wire *wire, Message *message) {
    Pong *pong = &message->pong;
    wire_any_u32(wire, &pong->stamp);
    wire_any_u32(wire, &pong->tick);
    wire_any_u32(wire, &pong->late_inputs);
    wire_any_u16(wire, &pong->seat);
    wire_any_u16(wire, &pong->serial);
    wire_bool(wire, &pong->resumed);
    wire_u8(wire, &pong->repeats, 0, REPEATS_MAX);
    wire_count(wire, &pong->maps.epoch);
    wire_count(wire, &pong->maps.next_epoch);
    WIRE_ENUM(wire, pong->maps.how, SWAP_KIND_COUNT);
    wire_any_u32(wire, &pong->maps.travel_tick);
    wire_any_u8(wire, &pong->maps.flush_serial);
    wire_count(wire, &pong->chat_serial);
    wire_seat_rtts(wire, &pong->rtts);
    wire_bool(wire, &pong->saving);
    WIRE_ENUM(wire, pong->wait, WAIT_REASON_COUNT);
}

// From 1 to 1 + REPEATS_MAX, in one bit on a clean link.
static void wire_copy_count(Wire *wire, uint8_t *count) {
    *count = (uint8_t)(1 + wire_small(wire, *count - 1u, REPEATS_MAX));
}

static void wire_inputs(Wire *wire, Message *message) {
    Inputs *inputs = &message->inputs;
    wire->failed |= !message->input_schema;
    wire_u16(wire, &inputs->tick, 0, INPUT_TICK_SPAN - 1);
    wire_copy_count(wire, &inputs->count);
    for (uint8_t age = 0; age < inputs->count && !wire->failed; age++)
        wire_input_sample(wire, message->input_schema, &inputs->samples[age],
                          age > 0 ? &inputs->samples[age - 1] : NULL);
    bool draws_slowly = inputs->draw_ticks > 0;
    wire_bool(wire, &draws_slowly);
    if (draws_slowly) wire_u8(wire, &inputs->draw_ticks, 1, DRAW_MAX_TICKS);
}

// A client adjusts its clock to keep this at 0 or 1, so those values take the fewest bits.
static void wire_early(Wire *wire, int32_t *early_ticks) {
    bool usual = *early_ticks == 0 || *early_ticks == 1;
    wire_bool(wire, &usual);
    wire_i32(wire, early_ticks, usual ? 0 : -EARLY_MAX_TICKS, usual ? 1 : EARLY_MAX_TICKS);
}

static void wire_ticks(Wire *wire, Message *message) {
    Ticks *ticks = &message->ticks;
    wire_any_u32(wire, &ticks->tick);
    wire_bool(wire, &ticks->has_early);
    if (ticks->has_early) wire_early(wire, &ticks->early_ticks);
    wire_copy_count(wire, &ticks->count);
    for (TickPart *part = ticks->parts; part < ticks->parts + ticks->count; part++) {
        part->tick =
            ticks->tick - wire_small(wire, ticks->tick - part->tick, MIN(ticks->tick, REPEATS_MAX));
        wire_u16(wire, &part->input_size, 1, TICK_INPUT_SIZE_MAX);
        wire_u8(wire, &part->index, 0, (uint8_t)(part_count(part->input_size) - 1));
        wire_span(wire, &part->bytes, part_size(part->input_size, part->index));
    }
}

static void wire_chunk_request(Wire *wire, Message *message) {
    ChunkRequest *request = &message->request;
    wire_any_u16(wire, &request->transfer);
    wire_any_u32(wire, &request->stamp);
    WIRE_ENUM(wire, request->object.kind, BULK_KIND_COUNT);
    if (request->object.kind == BULK_PACKAGE) wire_hash(wire, &request->object.package);
    if (request->object.kind == BULK_SNAPSHOT || request->object.kind == BULK_MANIFEST)
        wire_count(wire, &request->object.epoch);
    if (request->object.kind == BULK_TICKS) {
        wire_any_u32(wire, &request->object.first_tick);
        wire_any_u32(wire, &request->object.last_tick);
    }
    wire_u8(wire, &request->range_count, 1, REQUEST_RANGES_MAX);
    for (ChunkRange *range = request->ranges; range < request->ranges + request->range_count;
         range++) {
        wire_u32(wire, &range->first, 0, part_count(PACKAGE_SIZE_MAX) - 1);
        wire_u8(wire, &range->count, 1, REQUEST_CHUNKS_MAX);
    }
}

static void wire_chunk(Wire *wire, Message *message) {
    Chunk *chunk = &message->chunk;
    wire_any_u16(wire, &chunk->transfer);
    wire_any_u32(wire, &chunk->stamp);
    wire_u32(wire, &chunk->object_size, 0, PACKAGE_SIZE_MAX);
    wire_u32(wire, &chunk->index, 0, part_count(chunk->object_size) - 1);
    wire_span(wire, &chunk->bytes, part_size(chunk->object_size, chunk->index));
}

static void wire_not_found(Wire *wire, Message *message) {
    wire_any_u16(wire, &message->not_found.transfer);
}

static void wire_redirect(Wire *wire, Message *message) {
    wire_any_u8(wire, &message->redirect.serial);
    wire_text(wire, message->redirect.url, sizeof message->redirect.url);
}

static void wire_ticket_ask(Wire *wire, Message *message) {
    wire_key(wire, &message->ticket_ask.destination);
    wire_u64(wire, &message->ticket_ask.run_id);
    wire_text(wire, message->ticket_ask.game, sizeof message->ticket_ask.game);
}

static void wire_ticket_grant(Wire *wire, Message *message) {
    wire_bool(wire, &message->ticket_grant.granted);
    wire_ticket(wire, &message->ticket_grant.ticket);
}

static void wire_admin(Wire *wire, Message *message) {
    Admin *admin = &message->admin;
    wire_any_u16(wire, &admin->serial);
    wire_bytes(wire, admin->secret.bytes, KEY_SIZE);
    wire_text(wire, admin->command, sizeof admin->command);
}

static void wire_admin_reply(Wire *wire, Message *message) {
    wire_any_u16(wire, &message->admin_reply.serial);
    wire_text(wire, message->admin_reply.problem, sizeof message->admin_reply.problem);
    wire_bool(wire, &message->admin_reply.has_output);
}

static void wire_say(Wire *wire, Message *message) {
    wire_count(wire, &message->say.serial);
    wire_text(wire, message->say.text, sizeof message->say.text);
}

static void wire_say_reply(Wire *wire, Message *message) { wire_count(wire, &message->say_serial); }

static void wire_chat(Wire *wire, Message *message) {
    ChatLine *line = &message->chat.line;
    wire_count(wire, &line->serial);
    wire_any_u32(wire, &line->tick);
    wire_any_u16(wire, &line->seat);
    wire_bool(wire, &message->chat.oldest);
    wire_text(wire, line->name, sizeof line->name);
    wire_text(wire, line->text, sizeof line->text);
}

static void wire_chat_ask(Wire *wire, Message *message) {
    wire_count(wire, &message->heard_serial);
}

static const struct {
    const char *name;
    void (*wire_fields)(Wire *wire, Message *message);
} MESSAGES[MESSAGE_KIND_COUNT] = {
    [MESSAGE_HELLO] = {"Hello", wire_hello},
    [MESSAGE_REFUSE] = {"Refuse", wire_refuse},
    [MESSAGE_QUERY] = {"Query", wire_query},
    [MESSAGE_INFO] = {"Info", wire_info},
    [MESSAGE_CHALLENGE] = {"Challenge", wire_challenge},
    [MESSAGE_LOGIN] = {"Login", wire_login},
    [MESSAGE_WELCOME] = {"Welcome", wire_welcome},
    [MESSAGE_USE] = {"Use", wire_use_message},
    [MESSAGE_JOIN] = {"Join", wire_join},
    [MESSAGE_PING] = {"Ping", wire_ping},
    [MESSAGE_PONG] = {"Pong", wire_pong},
    [MESSAGE_INPUTS] = {"Inputs", wire_inputs},
    [MESSAGE_TICKS] = {"Ticks", wire_ticks},
    [MESSAGE_CHUNK_REQUEST] = {"ChunkRequest", wire_chunk_request},
    [MESSAGE_CHUNK] = {"Chunk", wire_chunk},
    [MESSAGE_NOT_FOUND] = {"NotFound", wire_not_found},
    [MESSAGE_QUIT] = {"Quit", NULL},
    [MESSAGE_REDIRECT] = {"Redirect", wire_redirect},
    [MESSAGE_TICKET_ASK] = {"TicketAsk", wire_ticket_ask},
    [MESSAGE_TICKET_GRANT] = {"TicketGrant", wire_ticket_grant},
    [MESSAGE_ADMIN] = {"Admin", wire_admin},
    [MESSAGE_ADMIN_REPLY] = {"AdminReply", wire_admin_reply},
    [MESSAGE_SAY] = {"Say", wire_say},
    [MESSAGE_SAY_REPLY] = {"SayReply", wire_say_reply},
    [MESSAGE_CHAT] = {"Chat", wire_chat},
    [MESSAGE_CHAT_ASK] = {"ChatAsk", wire_chat_ask},
};

bool message_wire(Wire *wire, Message *message) {
    // Five bits however many kinds there are, so that a new one moves no bit of Hello.
    message->kind = wire_range(wire, message->kind, 0, 31);
    if (message->kind >= MESSAGE_KIND_COUNT) return false;
    if (MESSAGES[message->kind].wire_fields) MESSAGES[message->kind].wire_fields(wire, message);
    return wire_done(wire);
}

const char *message_name(MessageKind kind) { return MESSAGES[kind].name; }
