#include "tests/support/pest.h"

#include "shared/base/memory.h"

Pest *pest_create(Transport *transport, Address server) {
    Pest *pest = NEW(Pest, 1);
    pest->transport = transport;
    pest->server = server;
    return pest;
}

void pest_destroy(Pest *pest) {
    pest->transport->destroy(pest->transport);
    memory_free(pest);
}

Caller *pest_call(Pest *pest, uint16_t index, Stage goal) {
    Caller *caller = &pest->callers[index];
    channel_close(&caller->channel);
    *caller = (Caller){.goal = goal, .identity = identity_generate(), .seat = NO_SEAT};
    channel_open(&caller->channel, pest->transport, link_id(index, pest->dial_count++), END_CLIENT);
    pest->transport->connect(pest->transport, caller->channel.link, pest->server);
    return caller;
}

Message caller_login(const Caller *caller) {
    return (Message){.kind = MESSAGE_LOGIN,
                     .login = {.identity = caller->identity.public_key,
                               .proof = seal_prove(&caller->channel.seal, &caller->identity),
                               .name = "pest",
                               .spectating = caller->spectating}};
}

static void reach(Caller *caller, Stage stage) {
    if (stage <= caller->stage) return;
    caller->stage = stage;
    if (stage >= caller->goal) return;
    Message message = {.kind = MESSAGE_JOIN, .join.ping.spectating = caller->spectating};
    if (stage == STAGE_CONNECTED) message = channel_hello(&caller->channel);
    if (stage == STAGE_CHALLENGED) message = caller_login(caller);
    channel_send(&caller->channel, &message);
}

static void hear(Caller *caller, const Message *message) {
    caller->heard[message->kind]++;
    if (message->kind == MESSAGE_REFUSE) caller->refusal = message->refuse;
    if (message->kind == MESSAGE_USE) caller->use = message->use;
    if (message->kind == MESSAGE_WELCOME) reach(caller, STAGE_WELCOMED);
    if (message->kind == MESSAGE_CHALLENGE &&
        seal_agree(&caller->channel.seal, &message->challenge.exchange_key)) {
        caller->channel.seal.server_identity = message->challenge.identity;
        reach(caller, STAGE_CHALLENGED);
    }
    if (message->kind != MESSAGE_PULSE) return;
    caller->seat = message->pulse.seat;
    reach(caller, STAGE_PLAYING);
}

void pest_listen(Pest *pest) {
    for (NetEvent event; pest->transport->receive(pest->transport, &event);) {
        Caller *caller = &pest->callers[link_slot(event.link)];
        Message message;
        if (event.link != caller->channel.link) continue;
        if (event.kind == NET_CONNECTED) reach(caller, STAGE_CONNECTED);
        if (event.kind == NET_PACKET &&
            channel_read(&caller->channel, &event, &message) == READ_MESSAGE)
            hear(caller, &message);
    }
    pest->transport->flush(pest->transport);
}

uint32_t pest_count_at(const Pest *pest, Stage stage) {
    uint32_t count = 0;
    for (const Caller *one = pest->callers; one < pest->callers + CALLERS_PER_PEST; one++)
        count += one->stage == stage && one->heard[MESSAGE_REFUSE] == 0;
    return count;
}
