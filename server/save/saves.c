#include "server/save/saves.h"

struct Saves {
    Server *server;
};

Saves *saves_create(Server *server) {
    Saves *saves = NEW(Saves, 1);
    saves->server = server;
    return saves;
}

void saves_close(Saves *saves) { memory_free(saves); }
bool saves_save(Saves *saves, const char *name, Error *error) {
    return (void)saves, FAIL(error, "cannot save %s", name);
}
bool saves_load(Saves *saves, const char *name, Error *error) {
    return (void)saves, FAIL(error, "cannot load %s", name);
}
void saves_list(const Saves *saves) { (void)saves; }
void saves_tick(Saves *saves) { (void)saves; }
bool saves_are_busy(const Saves *saves) { return (void)saves, false; }
bool saves_are_shown(const Saves *saves) { return (void)saves, false; }
void saves_fill_frame(Saves *saves, Frame *frame) { (void)saves, (void)frame; }
