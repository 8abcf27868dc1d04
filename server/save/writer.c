#include "server/save/writer.h"

#include <assert.h>

#include "shared/system/thread.h"

typedef struct {
    Save *save;
    Written written;
} Entry;

struct SaveWriter {
    Path data_folder;
    Entry queue[SAVES_WAITING_MAX]; // A ring. The first is the job's, while it runs.
    size_t first, count;
    BackgroundJob job;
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

static void store_first(void *argument) {
    SaveWriter *writer = argument;
    Entry *entry = &writer->queue[writer->first];
    Written *written = &entry->written;
    written->result =
        save_store_store(writer->data_folder.text, &written->name, entry->save, &written->error);
    save_destroy(entry->save);
}

void save_writer_add(SaveWriter *writer, const SaveName *name, Save *save) {
    assert(writer->count < SAVES_WAITING_MAX);
    writer->queue[(writer->first + writer->count) % SAVES_WAITING_MAX] =
        (Entry){save, {.name = *name}};
    if (writer->count++ == 0) background_job_start(&writer->job, store_first, writer);
}

bool save_writer_collect(SaveWriter *writer, bool wait, Written *written) {
    if (writer->count == 0 || !(wait || background_job_is_finished(&writer->job))) return false;
    background_job_join(&writer->job);
    *written = writer->queue[writer->first].written;
    writer->first = (writer->first + 1) % SAVES_WAITING_MAX;
    if (--writer->count > 0) background_job_start(&writer->job, store_first, writer);
    return true;
}
