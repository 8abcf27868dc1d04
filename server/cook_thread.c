#include "server/cook_thread.h"

#include "shared/base/thread.h"

typedef struct {
    MapCook base;
    CookDesc desc;
    BackgroundJob job;
    // The job's, while it runs.
    Path map;
    CookedMap cooked;
    Error error;
} CookThread;

static void work(void *argument) {
    CookThread *self = argument;
    cook_and_load(&self->desc, self->map.text, &self->cooked, &self->error);
}

static void start(MapCook *cook, const char *map) {
    CookThread *self = (CookThread *)cook;
    self->map = path_format("%s", map);
    background_job_start(&self->job, work, self);
}

static CookState poll_cook(MapCook *cook, CookedMap *map, Error *error) {
    CookThread *self = (CookThread *)cook;
    if (!background_job_is_finished(&self->job)) return COOK_RUNNING;
    background_job_join(&self->job);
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
    if (self->job.running) {
        background_job_join(&self->job);
        cooked_map_free(&self->cooked);
    }
    memory_free(self);
}
