// Writes, reads and lists saves on a background thread, so that the tick never waits for the disk.
// Jobs run one at a time, in the order in which they were added.
#pragma once

#include "server/save/save_store.h"

enum { SAVE_JOBS_MAX = 16 };

typedef enum { SAVE_JOB_WRITE, SAVE_JOB_READ, SAVE_JOB_LIST } SaveJobKind;

typedef struct {
    SaveJobKind kind;
    SaveName name;       // Empty for a list.
    Save *save;          // What to write; or what was read, and NULL if that failed.
    StoreResult written; // The result of a write.
    StoredSaves list;    // The result of a list.
    Error error;
} SaveJob;

void save_job_free(SaveJob *job);

typedef struct SaveWorker SaveWorker;

SaveWorker *save_worker_create(const char *data_folder);
void save_worker_destroy(SaveWorker *worker); // Every job must have been collected.

size_t save_worker_count(const SaveWorker *worker); // Of the jobs that are not yet collected.
// Takes the job's save. The count must be under SAVE_JOBS_MAX.
void save_worker_add(SaveWorker *worker, const SaveJob *job);
// Gives the oldest job to the caller. False if there is none, or if it runs and `wait` is false.
bool save_worker_collect(SaveWorker *worker, bool wait, SaveJob *job);
