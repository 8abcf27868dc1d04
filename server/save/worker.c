#include "server/save/worker.h"

#include <assert.h>

#include "shared/system/thread.h"

struct SaveWorker {
    Path data_folder;
    SaveJob queue[SAVE_JOBS_MAX]; // A ring. The thread owns the first while it runs.
    size_t first, count;
    BackgroundJob thread;
};

void save_job_free(SaveJob *job) {
    save_destroy(job->save);
    job->save = NULL;
    save_store_list_free(&job->list);
}

SaveWorker *save_worker_create(const char *data_folder) {
    SaveWorker *worker = NEW(SaveWorker, 1);
    worker->data_folder = path_format("%s", data_folder);
    return worker;
}

void save_worker_destroy(SaveWorker *worker) {
    assert(worker->count == 0);
    memory_free(worker);
}

size_t save_worker_count(const SaveWorker *worker) { return worker->count; }

static void run_first(void *argument) {
    SaveWorker *worker = argument;
    SaveJob *job = &worker->queue[worker->first];
    const char *data = worker->data_folder.text;
    switch (job->kind) {
    case SAVE_JOB_WRITE:
        job->written = save_store_store(data, &job->name, job->save, &job->error);
        save_job_free(job);
        break;
    case SAVE_JOB_READ:
        if (file_exists(save_store_path(data, &job->name).text))
            job->save = save_store_read(data, &job->name, &job->error);
        else
            error_format(&job->error, "there is no save named '%s'; `saves` lists them",
                         job->name.text);
        break;
    case SAVE_JOB_LIST:
        job->list = save_store_list(data);
        break;
    }
}

void save_worker_add(SaveWorker *worker, const SaveJob *job) {
    assert(worker->count < SAVE_JOBS_MAX);
    worker->queue[(worker->first + worker->count) % SAVE_JOBS_MAX] = *job;
    if (worker->count++ == 0) background_job_start(&worker->thread, run_first, worker);
}

bool save_worker_collect(SaveWorker *worker, bool wait, SaveJob *job) {
    if (worker->count == 0 || !(wait || background_job_is_finished(&worker->thread))) return false;
    background_job_join(&worker->thread);
    *job = worker->queue[worker->first];
    worker->first = (worker->first + 1) % SAVE_JOBS_MAX;
    if (--worker->count > 0) background_job_start(&worker->thread, run_first, worker);
    return true;
}
