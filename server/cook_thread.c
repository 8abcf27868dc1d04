#include "server/cook_thread.h"

#include <stdatomic.h>

#include "shared/base/thread.h"

typedef struct {
    MapCook base;
    CookDesc desc;
    pthread_t thread;
    bool started;
    // The worker's, until it sets `finished`.
    Path map;
    CookedMap cooked;
    Error error;
    atomic_bool finished;
} CookThread;

bool cook_and_load(const CookDesc *desc, const char *map, CookedMap *cooked, Error *error) {
    *cooked = (CookedMap){0};
    if (cook_map_and_script(desc, map, &cooked->packages, &cooked->script, error))
        cooked->level = level_load(&cooked->packages, error);
    if (!cooked->level) cooked_map_free(cooked);
    return cooked->level != NULL;
}

static void *work(void *argument) {
    CookThread *self = argument;
    thread_yield_to_others();
    cook_and_load(&self->desc, self->map.text, &self->cooked, &self->error);
    atomic_store(&self->finished, true);
    return NULL;
}

static void start(MapCook *cook, const char *map) {
    CookThread *self = (CookThread *)cook;
    self->map = path_format("%s", map);
    atomic_store(&self->finished, false);
    self->started = true;
    self->thread = thread_start(work, self);
}

static CookState poll_cook(MapCook *cook, CookedMap *map, Error *error) {
    CookThread *self = (CookThread *)cook;
    if (!atomic_load(&self->finished)) return COOK_RUNNING;
    pthread_join(self->thread, NULL);
    self->started = false;
    *map = self->cooked;
    *error = self->error;
    return map->level ? COOK_DONE : COOK_FAILED;
}

MapCook *cook_thread_create(const CookDesc *desc) {
    CookThread *self = NEW(CookThread, 1);
    self->base = (MapCook){start, poll_cook};
    self->desc = *desc;
    return &self->base;
}

void cook_thread_destroy(MapCook *cook) {
    CookThread *self = (CookThread *)cook;
    if (self->started) {
        pthread_join(self->thread, NULL);
        cooked_map_free(&self->cooked);
    }
    memory_free(self);
}
