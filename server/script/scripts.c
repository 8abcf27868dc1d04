#include "server/script/scripts.h"

struct Scripts {
    Server *server;
};

Scripts *scripts_create(Server *server, Error *error) {
    (void)error;
    Scripts *scripts = NEW(Scripts, 1);
    scripts->server = server;
    return scripts;
}

void scripts_destroy(Scripts *scripts) { memory_free(scripts); }
void scripts_fill_frame(Scripts *scripts, Frame *frame) { (void)scripts, (void)frame; }
void scripts_hear(Scripts *scripts, const Frame *frame, const WorldEvents *events) {
    (void)scripts, (void)frame, (void)events;
}
json_t *scripts_save(Scripts *scripts) { return (void)scripts, NULL; }
void scripts_restore(Scripts *scripts, json_t *saved) { (void)scripts, (void)saved; }
void scripts_collect_profile(Scripts *scripts) { (void)scripts; }
bool scripts_run_profile(Scripts *scripts, const char *argument, Error *error) {
    return (void)scripts, (void)argument, FAIL(error, "no script is running");
}
