#include "tests/support/bad_client.h"

#include "shared/base/memory.h"

BadClient *bad_client_create(Transport *transport, Address server) {
    BadClient *bad_client = NEW(BadClient, 1);
    bad_client->transport = transport;
    bad_client->server = server;
    return bad_client;
}

void bad_client_destroy(BadClient *bad_client) {
    bad_client->transport->destroy(bad_client->transport);
    memory_free(bad_client);
}

Caller *bad_client_call(BadClient *bad_client, uint16_t index, Stage goal) {
    Caller *caller = &bad_client->callers[index];
    session_close(&caller->session);
    *caller = (Caller){.goal = goal, .identity = identity_generate(), .seat = NO_SEAT};
    session_open(&caller->session, bad_client->transport, link_id(index, bad_client->dial_count++),
                 END_CLIENT);
    bad_client->transport->connect(bad_client->transport, caller->session.link, bad_client->server);
    return caller;
}

Message caller_login(const Caller *caller) {
    return (Message){
        .kind = MESSAGE_LOGIN,
        .login = {.identity = caller->identity.public_key,
                  .proof = encryption_prove(&caller->session.encryption, &caller->identity),
                  .name = "pest",
                  .spectating = caller->spectating}};
}

static void reach(Caller *caller, Stage stage) {
    if (stage <= caller->stage) return;
    caller->stage = stage;
    if (stage >= caller->goal) return;
    Message message = {.kind = MESSAGE_JOIN, .join.ping.spectating = caller->spectating};
    if (stage == STAGE_CONNECTED) message = session_hello(&caller->session);
    if (stage == STAGE_CHALLENGED) message = caller_login(caller);
    session_send(&caller->session, &message);
}

static void hear(Caller *caller, const Message *message) {
    caller->heard[message->kind]++;
    if (message->kind == MESSAGE_REFUSE) caller->refusal = message->refuse;
    if (message->kind == MESSAGE_USE) caller->use = message->use;
    if (message->kind == MESSAGE_WELCOME) reach(caller, STAGE_WELCOMED);
    if (message->kind == MESSAGE_CHALLENGE &&
        encryption_agree(&caller->session.encryption, &message->challenge.exchange_key)) {
        caller->session.encryption.server_identity = message->challenge.identity;
        reach(caller, STAGE_CHALLENGED);
    }
    if (message->kind != MESSAGE_PONG) return;
    caller->seat = message->pong.seat;
    reach(caller, STAGE_PLAYING);
}

void bad_client_listen(BadClient *bad_client) {
    for (NetEvent event; bad_client->transport->receive(bad_client->transport, &event);) {
        Caller *caller = &bad_client->callers[link_slot(event.link)];
        Message message;
        if (event.link != caller->session.link) continue;
        if (event.kind == NET_CONNECTED) reach(caller, STAGE_CONNECTED);
        if (event.kind == NET_PACKET &&
            session_read(&caller->session, &event, &message) == READ_MESSAGE)
            hear(caller, &message);
    }
    bad_client->transport->flush(bad_client->transport);
}

uint32_t bad_client_count_at(const BadClient *bad_client, Stage stage) {
    uint32_t count = 0;
    for (const Caller *one = bad_client->callers;
         one < bad_client->callers + CALLERS_PER_BAD_CLIENT; one++)
        count += one->stage == stage && one->heard[MESSAGE_REFUSE] == 0;
    return count;
}
