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
    SAVE_AUTO_EMPTY, // Of a run that nobody has played on. It is pruned apart from SAVE_AUTO.
} SaveClass;

typedef struct {
    SaveName name;
    SaveClass class;
    Address address; // Of its server. An autosave's name gives the port even if it does not open.

    bool readable; // The fields below are from the file, and zero if it does not open.
    const Game *game;
    bool local;
    int64_t sequence, saved_unix_us;
    json_t *unreadable; // As in Save.
} StoredSave;

typedef struct {
    size_t count;
    StoredSave *items; // The newest first, by what they hold; then those that do not open.
} StoredSaves;

bool save_name_parse(const char *text, SaveName *name, Error *error);
SaveName save_name_of_autosave(SaveClass class, uint16_t port, uint32_t serial);
StoredSave save_name_classify(const SaveName *name);

// `data` is the user's data folder.
Path save_store_folder(const char *data);
Path save_store_path(const char *data, const SaveName *name);
StoredSaves save_store_list(const char *data); // Reads every save.
void save_store_list_free(StoredSaves *list);
// Whether `unreadable` already did not open when `entry` was saved, and so is the older of the two.
bool save_store_entry_supersedes(const StoredSave *entry, const StoredSave *unreadable);
Save *save_store_read(const char *data, const SaveName *name, Error *error);

typedef enum {
    STORE_DONE,
    STORE_KEPT_OTHER, // A save of another server or game had the name, and has been renamed.
    STORE_OCCUPIED,   // By a file that does not open, which stays.
    STORE_FAILED,
} StoreResult;
#define SAVE_KEPT_SUFFIX ".previous" // What STORE_KEPT_OTHER adds to the name.

// Gives the save its place after all those in the folder, and writes it.
StoreResult save_store_store(const char *data, const SaveName *name, Save *save, Error *error);

// Whether two runs count as the same server. A run on :: or 0.0.0.0 has every address of its port.
bool save_store_is_same_server(Address a, Address b);
// Says that a server runs on `address`, until file_unlock(). -1 if another does, or on any failure.
int save_store_claim_address(const char *data, Address address);
bool save_store_address_is_claimed(const char *data, Address address);
