#include "server/cook/cook_thread.h"

#include "shared/level/cook_process.h"
#include "shared/level/loader.h"
#include "shared/system/thread.h"

typedef struct {
    MapCook base;
    CookDesc desc;
    BackgroundJob job;
    atomic_bool cancelled;
    // Only the job may touch these while it runs.
    Path map;
    CookedMap cooked;
    Error error;
} CookThread;

// An upper estimate of what a swap to the level allocates: the world, and a route to each object.
static size_t play_size_bytes(const Level *level) {
    enum { WORLD_BYTES_PER_CELL = 6, ROUTES_BYTES_MAX = 64 << 20 };
    const size_t cell_count = level_cell_count(level);
    return WORLD_BYTES_PER_CELL * cell_count +
           MIN(level->object_count * cell_count, ROUTES_BYTES_MAX);
}

static bool check_room(CookThread *self, size_t size_bytes) {
    return memory_has_room(size_bytes) ||
           FAIL(&self->error, "cannot load %s: out of memory", self->map.text);
}

static bool load(CookThread *self) {
    CookedMap *cooked = &self->cooked;
    if (!check_room(self, package_set_size(&cooked->packages))) return false;
    PackageSet copy = package_set_copy(&cooked->packages);
    LevelLoader *loader = level_loader_create(&copy);
    LoadState state = LOAD_RUNNING;
    while (state == LOAD_RUNNING && !atomic_load(&self->cancelled))
        state = level_loader_step(loader, &cooked->level, &self->error);
    level_loader_destroy(loader);
    return state == LOAD_DONE && game_check_level(self->desc.game, cooked->level, &self->error) &&
           check_room(self, play_size_bytes(cooked->level));
}

static void work(void *argument) {
    CookThread *self = argument;
    const CookProcessDesc child = {PATH_OF_THIS_PROGRAM, self->desc.game, self->desc.content,
                                   self->desc.log, &self->cancelled};
    CookedMap *cooked = &self->cooked;
    if (!cook_process_run(&child, self->map.text, &cooked->packages, &cooked->script,
                          &self->error) ||
        !load(self))
        cooked_map_free(cooked);
}

static void start(MapCook *cook, const char *map) {
    CookThread *self = (CookThread *)cook;
    self->map = path_format("%s", map);
    self->cooked = (CookedMap){0};
    atomic_store(&self->cancelled, false);
    background_job_start(&self->job, work, self);
}

static void cancel(MapCook *cook) { atomic_store(&((CookThread *)cook)->cancelled, true); }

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
    self->base = (MapCook){start, cancel, poll_cook};
    self->desc = *desc;
    return &self->base;
}

void cook_thread_destroy(MapCook *cook) {
    CookThread *self = (CookThread *)cook;
    if (self->job.running) {
        cancel(cook);
        background_job_join(&self->job);
        cooked_map_free(&self->cooked);
    }
    memory_free(self);
}
