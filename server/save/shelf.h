// The folder of saves, which several servers may share: its names, and what is kept and resumed.
// All of it waits for the disk.
#pragma once

#include "server/save/save.h"

enum { SAVE_NAME_MAX = 64 };

typedef struct {
    char text[SAVE_NAME_MAX + 16];
} SaveName;

typedef enum {
    SAVE_NAMED,
    SAVE_AUTO,
    SAVE_AUTO_EMPTY, // Of a run that nobody has played on, which never displaces another kind.
} SaveClass;

typedef struct {
    SaveName name;
    SaveClass class;
    uint16_t port; // Of an autosave.
    int64_t written_unix_us;
} ShelfEntry;

typedef struct {
    size_t count;
    ShelfEntry *items; // The newest first.
} ShelfList;

bool save_name_parse(const char *text, SaveName *name, Error *error);
SaveName save_name_of_autosave(SaveClass class, uint16_t port, uint32_t serial);
ShelfEntry save_name_classify(const SaveName *name);

// `data` is the user's data folder.
Path shelf_folder(const char *data);
Path shelf_path(const char *data, const SaveName *name);
ShelfList shelf_list(const char *data);
Save *shelf_read(const char *data, const SaveName *name, Error *error);

typedef enum {
    STORE_DONE,
    STORE_KEPT_OTHER, // Another server's save had the name, and now has SAVE_KEPT_SUFFIX too.
    STORE_OCCUPIED,   // By a file that does not open, which stays.
    STORE_FAILED,
} StoreResult;
#define SAVE_KEPT_SUFFIX ".previous"

StoreResult shelf_store(const char *data, const SaveName *name, const Save *save, Error *error);

// Says that a server runs on `port`, until file_unlock(). -1 if another does, or on any failure.
int shelf_claim_port(const char *data, uint16_t port);
bool shelf_port_is_claimed(const char *data, uint16_t port);
