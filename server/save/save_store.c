#include "server/save/save_store.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "server/save/format.h"
#include "shared/base/text.h"
#include "shared/system/folder.h"
#include "shared/system/text_file.h"

#define EXTENSION ".json"
#define AUTO_PREFIX "autosave-"
#define EMPTY_PREFIX AUTO_PREFIX "empty-"

enum { SAVE_SIZE_MAX = 64 << 20, AUTOSAVES_PER_SERVER_MAX = 10, AUTOSAVES_MAX = 200 };

static bool cut_extension(char *name) {
    char *dot = strrchr(name, '.');
    if (!dot || strcmp(dot, EXTENSION) != 0) return false;
    *dot = '\0';
    return true;
}

bool save_name_parse(const char *text, SaveName *name, Error *error) {
    Path copy = path_format("%s", text);
    char *bare = text_unquote(copy.text);
    cut_extension(bare);
    if (*bare == '\0' || *bare == '.' || strpbrk(bare, "/\\") || !text_is_plain(bare))
        return FAIL(error, "a save's name is plain text with no slash, and no dot at its start");
    const char *suffix = strrchr(bare, '.');
    const bool kept = suffix && strcmp(suffix, SAVE_KEPT_SUFFIX) == 0;
    if ((kept ? (size_t)(suffix - bare) : strlen(bare)) > SAVE_NAME_MAX)
        return FAIL(error, "a save's name is at most %d bytes long", SAVE_NAME_MAX);
    text_copy(name->text, sizeof name->text, bare);
    return true;
}

SaveName save_name_of_autosave(SaveClass class, uint16_t port, uint32_t serial) {
    SaveName name;
    snprintf(name.text, sizeof name.text, "%s%u-%08x",
             class == SAVE_AUTO_EMPTY ? EMPTY_PREFIX : AUTO_PREFIX, port, serial);
    return name;
}

// Only a name in the exact autosave format is an autosave, so that a host's copy is never pruned.
StoredSave save_name_classify(const SaveName *name) {
    const bool empty = strncmp(name->text, EMPTY_PREFIX, strlen(EMPTY_PREFIX)) == 0;
    const SaveClass class = empty ? SAVE_AUTO_EMPTY : SAVE_AUTO;
    char *rest;
    const uint16_t port =
        (uint16_t)strtoul(name->text + strcspn(name->text, "0123456789"), &rest, 10);
    const uint32_t serial = *rest ? (uint32_t)strtoul(rest + 1, NULL, 16) : 0;
    if (strcmp(name->text, save_name_of_autosave(class, port, serial).text) != 0)
        return (StoredSave){.name = *name, .class = SAVE_NAMED};
    return (StoredSave){.name = *name, .class = class, .address.port = port};
}

Path save_store_folder(const char *data) { return path_format("%s/saves", data); }

Path save_store_path(const char *data, const SaveName *name) {
    return path_format("%s/%s" EXTENSION, save_store_folder(data).text, name->text);
}

static int newest_first(const void *first, const void *second) {
    const StoredSave *a = first, *b = second;
    if (a->readable != b->readable) return a->readable ? -1 : 1;
    if (a->sequence != b->sequence) return a->sequence > b->sequence ? -1 : 1;
    // An autosave comes before a copy of it, so that a resumed match goes on in the same file.
    if (a->class != b->class) return a->class > b->class ? -1 : 1;
    return strcmp(a->name.text, b->name.text);
}

static StoredSave read_entry(const char *data, const SaveName *name) {
    StoredSave entry = save_name_classify(name);
    Error ignored;
    Save *save = save_store_read(data, name, &ignored);
    if (!save) return entry;
    entry.readable = true;
    entry.address = save->address;
    entry.game = save->game;
    entry.local = save->local;
    entry.sequence = save->sequence ? save->sequence : save->saved_unix_us / MILLISECOND_US;
    entry.saved_unix_us = save->saved_unix_us;
    entry.unreadable = json_incref(save->unreadable);
    save_destroy(save);
    return entry;
}

StoredSaves save_store_list(const char *data) {
    StoredSaves list = {.items = NEW(StoredSave, 0)};
    Folder *folder = folder_open(save_store_folder(data).text);
    for (const char *file; (file = folder_next(folder));) {
        SaveName name;
        if (file[0] == '.' || !text_copy(name.text, sizeof name.text, file) ||
            !cut_extension(name.text) || !file_is_regular(save_store_path(data, &name).text))
            continue;
        const StoredSave entry = read_entry(data, &name);
        list.items = memory_resize(list.items, list.count + 1, sizeof entry);
        list.items[list.count++] = entry;
    }
    folder_close(folder);
    qsort(list.items, list.count, sizeof *list.items, newest_first);
    return list;
}

void save_store_list_free(StoredSaves *list) {
    for (size_t i = 0; i < list->count; i++)
        json_decref(list->items[i].unreadable);
    memory_free(list->items);
    *list = (StoredSaves){0};
}

// A file's name may be any bytes, and JSON holds only UTF-8.
static SaveName plain_name(SaveName name) {
    text_make_plain(name.text);
    return name;
}

bool save_store_entry_supersedes(const StoredSave *entry, const StoredSave *unreadable) {
    const SaveName name = plain_name(unreadable->name);
    for (size_t i = 0; i < json_array_size(entry->unreadable); i++) {
        const char *listed = json_string_value(json_array_get(entry->unreadable, i));
        if (listed && strcmp(listed, name.text) == 0) return true;
    }
    return false;
}

Save *save_store_read(const char *data, const SaveName *name, Error *error) {
    const Path path = save_store_path(data, name);
    Bytes text;
    if (!text_file_read(path.text, SAVE_SIZE_MAX, &text, error)) return NULL;
    Save *save = save_decode((const char *)text.data, text.size, error);
    bytes_free(&text);
    if (!save) error_format(error, "the save %s %s", path.text, error->text);
    return save;
}

// Removes the oldest autosaves. `list` was read before `name` was written. An unreadable save is
// never removed, since it may be from a newer version or may still be repaired. Neither is a save
// of another running server.
static void prune(const char *data, const StoredSaves *list, const SaveName *name,
                  Address address) {
    const SaveClass class = save_name_classify(name).class;
    if (class == SAVE_NAMED) return;
    const size_t own_max = class == SAVE_AUTO ? AUTOSAVES_PER_SERVER_MAX : 1;
    const size_t all_max = class == SAVE_AUTO ? AUTOSAVES_MAX : AUTOSAVES_PER_SERVER_MAX;
    size_t own_count = 1, count = 1;
    for (const StoredSave *entry = list->items; entry < list->items + list->count; entry++) {
        if (!entry->readable || entry->class != class || strcmp(entry->name.text, name->text) == 0)
            continue;
        const bool own = address_equal(entry->address, address);
        const bool surplus = (own && ++own_count > own_max) || ++count > all_max;
        if (surplus && (own || !save_store_address_is_claimed(data, entry->address)))
            file_remove(save_store_path(data, &entry->name).text);
    }
}

static StoreResult keep_other_save(const char *data, const SaveName *name, const Save *save,
                                   Error *error) {
    const Path path = save_store_path(data, name);
    if (file_is_missing(path.text)) return STORE_DONE;
    Save *old = save_store_read(data, name, error);
    if (!old) {
        error_format(error, "%s; it is left as it is", error->text);
        return STORE_OCCUPIED;
    }
    const bool ours = old->game == save->game && old->local == save->local &&
                      (old->local || save_store_is_same_server(old->address, save->address));
    save_destroy(old);
    if (ours) return STORE_DONE;
    const Path kept =
        path_format("%s/%s" SAVE_KEPT_SUFFIX EXTENSION, save_store_folder(data).text, name->text);
    file_remove(kept.text);
    if (file_link(path.text, kept.text)) return STORE_KEPT_OTHER;
    error_format(error, "cannot keep the save of that name as %s: %s", kept.text, strerror(errno));
    return STORE_FAILED;
}

// The sequence is a hybrid logical clock: the time in milliseconds, but always past every save in
// the folder. A clock that is wrong or is set back thus cannot make a new save look old, and saves
// from another folder still sort by their dates.
static void place_after(const StoredSaves *list, Save *save) {
    const int64_t highest = list->count > 0 ? list->items[0].sequence : 0;
    save->sequence = CLAMP(save->saved_unix_us / MILLISECOND_US,
                           MIN(highest + 1, SAVE_SEQUENCE_MAX), SAVE_SEQUENCE_MAX);
    json_decref(save->unreadable);
    save->unreadable = NULL;
    for (const StoredSave *entry = list->items; entry < list->items + list->count; entry++) {
        if (entry->readable) continue;
        if (!save->unreadable) save->unreadable = json_array();
        json_array_append_new(save->unreadable, json_string(plain_name(entry->name).text));
    }
}

// A save that would not open again must not replace one that does.
static bool check_reopens(Bytes text, Error *error) {
    if (text.size > SAVE_SIZE_MAX)
        return FAIL(error, "it would be over the limit of %d bytes", SAVE_SIZE_MAX);
    Save *reopened = save_decode((const char *)text.data, text.size, error);
    if (!reopened) return FAIL(error, "it would not open again, as it %s", error->text);
    save_destroy(reopened);
    return true;
}

static bool write_save(const char *path, const Save *save, Error *error) {
    Bytes text;
    if (!save_encode(save, &text, error)) return false;
    const bool written =
        check_reopens(text, error) && file_write(path, text.data, text.size, WRITE_DURABLE, error);
    bytes_free(&text);
    return written;
}

StoreResult save_store_store(const char *data, const SaveName *name, Save *save, Error *error) {
    const StoreResult result = keep_other_save(data, name, save, error);
    if (result >= STORE_OCCUPIED) return result;
    StoredSaves list = save_store_list(data);
    place_after(&list, save);
    const bool written = write_save(save_store_path(data, name).text, save, error);
    if (written) prune(data, &list, name, save->address);
    save_store_list_free(&list);
    return written ? result : STORE_FAILED;
}

bool save_store_is_same_server(Address a, Address b) {
    return a.port == b.port && (ip_equal(a.ip, b.ip) || ip_is_any(a.ip) || ip_is_any(b.ip));
}

// Each address and port maps to one byte of a lock file. The system releases the lock however the
// process ends.
static int64_t byte_of(Address address) {
    const bool fits = ip_is_v4(address.ip) || ip_is_any(address.ip);
    const uint32_t host = fits ? ip_to_v4(address.ip) : XXH32(&address.ip, sizeof address.ip, 0);
    return (int64_t)host << 16 | address.port;
}

static Path ports_path(const char *data) { return path_format("%s/ports.lock", data); }

int save_store_claim_address(const char *data, Address address) {
    return file_lock_byte(ports_path(data).text, byte_of(address));
}

bool save_store_address_is_claimed(const char *data, Address address) {
    return file_byte_is_locked(ports_path(data).text, byte_of(address));
}
