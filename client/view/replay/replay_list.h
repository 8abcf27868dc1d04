// The recordings that the menu offers: those in the user's replays folder, and in the current one.
#pragma once

#include "shared/system/files.h"

enum { LISTED_REPLAYS_MAX = 40 };

typedef struct {
    char name[256];
    bool in_current_folder;
    uint64_t size;
    int64_t modified_us;
} ListedReplay;

typedef struct {
    int count;
    ListedReplay items[LISTED_REPLAYS_MAX + 1]; // The newest first. The last is spare.
} ReplayList;

Path replays_folder(void);
void replay_list_read(ReplayList *list);
Path replay_list_path(const ListedReplay *replay);
Path replay_list_new_path(void); // Named after the date and time.
