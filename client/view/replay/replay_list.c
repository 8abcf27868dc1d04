#include "client/view/replay/replay_list.h"

#include <string.h>

#include "shared/base/text.h"
#include "shared/record/format.h"
#include "shared/system/clock.h"
#include "shared/system/folder.h"

Path replays_folder(void) {
    const Path data = path_of_user_folder(FOLDER_DATA);
    return data.text[0] != '\0' ? path_format("%s/replays", data.text) : path_from_root(".");
}

static void insert(ReplayList *list, const ListedReplay *replay) {
    int at = list->count;
    for (; at > 0 && list->items[at - 1].modified_us < replay->modified_us; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = *replay;
    list->count = MIN(list->count + 1, LISTED_REPLAYS_MAX);
}

// A name becomes part of a command, so one that is not plain text is left out.
static void add_folder(ReplayList *list, const char *path, bool is_current) {
    Folder *folder = folder_open(path);
    for (const char *name; (name = folder_next(folder));) {
        const char *extension = strrchr(name, '.');
        if (!extension || strcmp(extension, RECORDING_EXTENSION) != 0 || !text_is_plain(name))
            continue;
        const FileStatus status = folder_file_status(folder, name);
        ListedReplay replay = {"", is_current, status.size, status.modified_us};
        if (status.regular && text_copy(replay.name, sizeof replay.name, name))
            insert(list, &replay);
    }
    folder_close(folder);
}

void replay_list_read(ReplayList *list) {
    const Path own = path_from_root(replays_folder().text);
    list->count = 0;
    add_folder(list, own.text, false);
    if (strcmp(own.text, path_from_root(".").text) != 0) add_folder(list, ".", true);
}

Path replay_list_path(const ListedReplay *replay) {
    return path_format("%s/%s", replay->in_current_folder ? "." : replays_folder().text,
                       replay->name);
}

Path replay_list_new_path(void) {
    const time_t now = (time_t)(clock_unix_us() / SECOND_US);
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%d-%H%M%S", localtime_r(&now, &(struct tm){0}));
    return path_format("%s/%s" RECORDING_EXTENSION, replays_folder().text, date);
}
