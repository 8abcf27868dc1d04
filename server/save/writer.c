#include "server/save/writer.h"

#include <assert.h>
#include <stdatomic.h>

#include "shared/base/thread.h"

typedef struct {
    Save *save;
    Written written;
} Job;

struct SaveWriter {
    Path data_folder;
    Job jobs[SAVES_WAITING_MAX]; // A ring. The first is the thread's, until it sets `finished`.
    size_t first, count;
    pthread_t thread;
    atomic_bool finished;
};

SaveWriter *save_writer_create(const char *data_folder) {
    SaveWriter *writer = NEW(SaveWriter, 1);
    writer->data_folder = path_format("%s", data_folder);
    return writer;
}

void save_writer_destroy(SaveWriter *writer) {
    assert(writer->count == 0);
    memory_free(writer);
}

size_t save_writer_count(const SaveWriter *writer) { return writer->count; }

static void *store_first(void *argument) {
    SaveWriter *writer = argument;
    Job *job = &writer->jobs[writer->first];
    Written *written = &job->written;
    thread_yield_to_others();
    written->result =
        shelf_store(writer->data_folder.text, &written->name, job->save, &written->error);
    save_destroy(job->save);
    atomic_store(&writer->finished, true);
    return NULL;
}

static void start_first(SaveWriter *writer) {
    atomic_store(&writer->finished, false);
    writer->thread = thread_start(store_first, writer);
}

void save_writer_add(SaveWriter *writer, const SaveName *name, Save *save) {
    assert(writer->count < SAVES_WAITING_MAX);
    writer->jobs[(writer->first + writer->count) % SAVES_WAITING_MAX] =
        (Job){save, {.name = *name}};
    if (writer->count++ == 0) start_first(writer);
}

bool save_writer_collect(SaveWriter *writer, bool wait, Written *written) {
    if (writer->count == 0 || !(wait || atomic_load(&writer->finished))) return false;
    pthread_join(writer->thread, NULL);
    *written = writer->jobs[writer->first].written;
    writer->first = (writer->first + 1) % SAVES_WAITING_MAX;
    if (--writer->count > 0) start_first(writer);
    return true;
}
