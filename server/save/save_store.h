// The folder of saves, which several servers may share: naming, listing, reading, writing and
// pruning. These functions block on the disk, so a running server calls them through worker.h.
#pragma once

#include "server/save/save.h"

enum { SAVE_NAME_MAX = 64 };

typedef struct {
    char text[SAVE_NAME_MAX + 16];
} SaveName;

typedef enum {
    SAVE_NAMED,
    SAVE_AUTO,
    SAVE_AUTO_EMPTY, // From a run that nobody has played on. These are pruned separately.
} SaveClass;

typedef struct {
    SaveName name;
    SaveClass class;
    Address address; // Its server's. An unreadable autosave still has the port, from its name.

    bool readable; // The fields below are from the file, and zero if it does not open.
    const Game *game;
    bool local;
    int64_t sequence, saved_unix_us;
    json_t *unreadable; // As in Save.
} StoredSave;

typedef struct {
    size_t count;
    StoredSave *items; // Newest first, by `sequence`. Unreadable saves come last.
} StoredSaves;

bool save_name_parse(const char *text, SaveName *name, Error *error);
SaveName save_name_of_autosave(SaveClass class, uint16_t port, uint32_t serial);
StoredSave save_name_classify(const SaveName *name);

// `data` is the user's data folder.
Path save_store_folder(const char *data);
Path save_store_path(const char *data, const SaveName *name);
StoredSaves save_store_list(const char *data); // Reads every save.
void save_store_list_free(StoredSaves *list);
// Whether `unreadable` was already unreadable when `entry` was saved, and so is the older.
bool save_store_entry_supersedes(const StoredSave *entry, const StoredSave *unreadable);
Save *save_store_read(const char *data, const SaveName *name, Error *error);

typedef enum {
    STORE_DONE,
    STORE_KEPT_OTHER, // A save of another server or game had the name, and has been renamed.
    STORE_OCCUPIED,   // An unreadable file has the name, and is left in place.
    STORE_FAILED,
} StoreResult;
#define SAVE_KEPT_SUFFIX ".previous" // What STORE_KEPT_OTHER adds to the name.

// Gives the save a sequence number above all those in the folder, and writes it.
StoreResult save_store_store(const char *data, const SaveName *name, Save *save, Error *error);

// Whether two runs count as the same server. A run on :: or 0.0.0.0 has every address of its port.
bool save_store_is_same_server(Address a, Address b);
// Marks `address` as in use by a running server, until file_unlock(). Returns -1 if another server
// has marked it, or on any failure.
int save_store_claim_address(const char *data, Address address);
bool save_store_address_is_claimed(const char *data, Address address);
