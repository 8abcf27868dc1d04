#include "client/net/identities.h"

enum { IDENTITY_FILES_MAX = 1 << 13 };

// `number` is the first file to try, and is left just past the one taken.
static bool take_next(const Path *folder, unsigned *number, Identity *identity, int *lock,
                      Error *error) {
    if (folder->text[0] == '\0') return FAIL(error, "there is no home folder");
    while (*number < IDENTITY_FILES_MAX) {
        const Path path = path_format("%s/identity-%u.key", folder->text, (*number)++);
        if (!identity_load(path.text, identity, error)) return false;
        if ((*lock = file_lock(path.text)) >= 0) return true;
    }
    return FAIL(error, "no identity file in %s can be locked", folder->text);
}

Identities identities_take(const Path *folder, uint16_t count, const Log *log) {
    const Identities identities = {count, NEW(Identity, count), NEW(int, count)};
    unsigned number = 1;
    bool warned = false;
    for (uint16_t i = 0; i < count; i++) {
        Error error;
        if (take_next(folder, &number, &identities.items[i], &identities.locks[i], &error))
            continue;
        if (!warned) log_warning(log, "Your seat will not outlast a restart: %s", error.text);
        warned = true;
        identities.items[i] = identity_generate();
        identities.locks[i] = -1;
    }
    return identities;
}

void identities_release(Identities *identities) {
    for (uint16_t i = 0; i < identities->count; i++)
        file_unlock(identities->locks[i]);
    memory_free(identities->items);
    memory_free(identities->locks);
}
