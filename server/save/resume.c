#include "server/save/resume.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// The newest of the highest rank is resumed.
typedef enum {
    RANK_NONE, // A local game's, or a running server's.
    RANK_OTHER_EMPTY,
    RANK_OTHER, // From another port: the server may have moved.
    RANK_OWN_EMPTY,
    RANK_OWN,
} Rank;

static Rank rank_of(const char *data, SaveClass class, uint16_t made_on, uint16_t port) {
    const bool empty = class == SAVE_AUTO_EMPTY;
    if (made_on == port) return empty ? RANK_OWN_EMPTY : RANK_OWN;
    if (shelf_port_is_claimed(data, made_on)) return RANK_NONE;
    return empty ? RANK_OTHER_EMPTY : RANK_OTHER;
}

// A named save that does not open could be any server's, so it counts as ours, unless a newer
// match has been found.
static Rank rank_entry(const char *data, const ShelfEntry *entry, uint16_t port, Rank best) {
    if (entry->class != SAVE_NAMED) return rank_of(data, entry->class, entry->port, port);
    Error ignored;
    Save *save = shelf_read(data, &entry->name, &ignored);
    if (!save) return best == RANK_OTHER ? RANK_NONE : RANK_OWN;
    const Rank rank = save->local ? RANK_NONE : rank_of(data, SAVE_NAMED, save->port, port);
    save_destroy(save);
    return rank;
}

bool resumption_find(const char *data, uint16_t port, Resumption *found, Error *error) {
    *found = (Resumption){0};
    const Path folder = shelf_folder(data);
    if (access(folder.text, R_OK | X_OK) != 0 && errno != ENOENT)
        return FAIL(error, "cannot read %s: %s", folder.text, strerror(errno));
    const ShelfList list = shelf_list(data);
    Rank best = RANK_NONE;
    for (size_t i = 0; i < list.count && best < RANK_OWN; i++) {
        const Rank rank = rank_entry(data, &list.items[i], port, best);
        if (rank <= best) continue;
        best = rank;
        found->name = list.items[i].name;
    }
    memory_free(list.items);
    if (best == RANK_NONE) return true;
    found->save = shelf_read(data, &found->name, error);
    return found->save ||
           FAIL(error, "%s. Mend it, or move it away to resume the one before", error->text);
}
