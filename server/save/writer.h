// Stores saves one after another, on a thread of their own.
#pragma once

#include "server/save/save_store.h"

enum { SAVES_WAITING_MAX = 16 };

typedef struct SaveWriter SaveWriter;

typedef struct {
    SaveName name;
    StoreResult result;
    Error error;
} Written;

SaveWriter *save_writer_create(const char *data_folder);
void save_writer_destroy(SaveWriter *writer); // Once nothing waits.

size_t save_writer_count(const SaveWriter *writer); // Of those not yet collected.
// Takes the save. There must be room for it.
void save_writer_add(SaveWriter *writer, const SaveName *name, Save *save);
// The oldest's result. False if there is none, or if it has not ended and `wait` is false.
bool save_writer_collect(SaveWriter *writer, bool wait, Written *written);
