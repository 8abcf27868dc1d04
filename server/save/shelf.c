#include "server/save/shelf.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/save/format.h"
#include "shared/base/text.h"
#include "shared/base/text_file.h"

#define EXTENSION ".json"
#define AUTO_PREFIX "autosave-"
#define EMPTY_PREFIX AUTO_PREFIX "empty-"

enum { SAVE_SIZE_MAX = 64 << 20, AUTOSAVES_PER_PORT_MAX = 10, AUTOSAVES_MAX = 200 };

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

// Only a name just as we would write it counts, so that a host's copy of one is never pruned.
ShelfEntry save_name_classify(const SaveName *name) {
    const bool empty = strncmp(name->text, EMPTY_PREFIX, strlen(EMPTY_PREFIX)) == 0;
    const SaveClass class = empty ? SAVE_AUTO_EMPTY : SAVE_AUTO;
    char *rest;
    const uint16_t port =
        (uint16_t)strtoul(name->text + strcspn(name->text, "0123456789"), &rest, 10);
    const uint32_t serial = *rest ? (uint32_t)strtoul(rest + 1, NULL, 16) : 0;
    if (strcmp(name->text, save_name_of_autosave(class, port, serial).text) != 0)
        return (ShelfEntry){.name = *name, .class = SAVE_NAMED};
    return (ShelfEntry){.name = *name, .class = class, .port = port};
}

Path shelf_folder(const char *data) { return path_format("%s/saves", data); }

Path shelf_path(const char *data, const SaveName *name) {
    return path_format("%s/%s" EXTENSION, shelf_folder(data).text, name->text);
}

static int newest_first(const void *first, const void *second) {
    const ShelfEntry *a = first, *b = second;
    if (a->written_unix_us != b->written_unix_us)
        return a->written_unix_us > b->written_unix_us ? -1 : 1;
    return strcmp(a->name.text, b->name.text);
}

ShelfList shelf_list(const char *data) {
    ShelfList list = {.items = NEW(ShelfEntry, 0)};
    DIR *folder = opendir(shelf_folder(data).text);
    if (!folder) return list;
    for (const struct dirent *file; (file = readdir(folder));) {
        SaveName name;
        struct stat status;
        if (file->d_name[0] == '.' || !text_copy(name.text, sizeof name.text, file->d_name) ||
            !cut_extension(name.text) || fstatat(dirfd(folder), file->d_name, &status, 0) != 0)
            continue;
        ShelfEntry entry = save_name_classify(&name);
        entry.written_unix_us = us_from_timespec(status.st_mtim);
        list.items = memory_resize(list.items, list.count + 1, sizeof entry);
        list.items[list.count++] = entry;
    }
    closedir(folder);
    qsort(list.items, list.count, sizeof *list.items, newest_first);
    return list;
}

Save *shelf_read(const char *data, const SaveName *name, Error *error) {
    const Path path = shelf_path(data, name);
    Bytes text;
    if (!text_file_read(path.text, SAVE_SIZE_MAX, &text, error)) return NULL;
    Save *save = save_decode((const char *)text.data, text.size, error);
    bytes_free(&text);
    if (!save) error_format(error, "the save %s %s", path.text, error->text);
    return save;
}

// One that does not open may be a newer program's, or be mended yet. One whose server runs on
// another port is that server's to judge.
static void discard(const char *data, const ShelfEntry *entry, uint16_t own_port) {
    if (entry->port != own_port && shelf_port_is_claimed(data, entry->port)) return;
    Error ignored;
    Save *save = shelf_read(data, &entry->name, &ignored);
    if (save) unlink(shelf_path(data, &entry->name).text);
    save_destroy(save);
}

static void prune(const char *data, const ShelfEntry *written) {
    const ShelfList list = shelf_list(data);
    const size_t own_max = written->class == SAVE_AUTO ? AUTOSAVES_PER_PORT_MAX : 1;
    const size_t all_max = written->class == SAVE_AUTO ? AUTOSAVES_MAX : AUTOSAVES_PER_PORT_MAX;
    size_t own_count = 1, count = 1;
    for (const ShelfEntry *entry = list.items; entry < list.items + list.count; entry++) {
        if (entry->class != written->class || strcmp(entry->name.text, written->name.text) == 0)
            continue;
        if ((entry->port == written->port && ++own_count > own_max) || ++count > all_max)
            discard(data, entry, written->port);
    }
    memory_free(list.items);
}

static StoreResult make_way(const char *data, const SaveName *name, const Save *save,
                            Error *error) {
    const Path path = shelf_path(data, name);
    if (file_is_missing(path.text)) return STORE_DONE;
    Save *old = shelf_read(data, name, error);
    if (!old) {
        error_format(error, "%s; it is left as it is", error->text);
        return STORE_OCCUPIED;
    }
    const bool ours = old->local == save->local && (old->local || old->port == save->port);
    save_destroy(old);
    if (ours) return STORE_DONE;
    const Path kept =
        path_format("%s/%s" SAVE_KEPT_SUFFIX EXTENSION, shelf_folder(data).text, name->text);
    unlink(kept.text);
    if (link(path.text, kept.text) == 0) return STORE_KEPT_OTHER;
    error_format(error, "cannot keep another server's save as %s: %s", kept.text, strerror(errno));
    return STORE_FAILED;
}

StoreResult shelf_store(const char *data, const SaveName *name, const Save *save, Error *error) {
    const StoreResult result = make_way(data, name, save, error);
    if (result >= STORE_OCCUPIED) return result;
    Bytes text;
    if (!save_encode(save, &text, error)) return STORE_FAILED;
    const Path path = shelf_path(data, name);
    const bool written = text.size <= SAVE_SIZE_MAX
                             ? file_write(path.text, text.data, text.size, WRITE_DURABLE, error)
                             : FAIL(error, "it would be over the limit of %d bytes", SAVE_SIZE_MAX);
    bytes_free(&text);
    if (!written) return STORE_FAILED;

    // The file system's own stamps are too coarse to order two saves that were made together.
    const struct timespec when = timespec_from_us(save->saved_unix_us);
    utimensat(AT_FDCWD, path.text, (struct timespec[]){when, when}, 0);
    const ShelfEntry entry = save_name_classify(name);
    if (entry.class != SAVE_NAMED) prune(data, &entry);
    return result;
}

// Each port has a byte of one file, whose lock goes with the process however that ends.
static struct flock byte_of(uint16_t port) {
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = port, .l_len = 1};
}

static Path ports_path(const char *data) { return path_format("%s/ports.lock", data); }

int shelf_claim_port(const char *data, uint16_t port) {
    const Path path = ports_path(data);
    file_make_folders_above(path.text);
    const int file = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct flock byte = byte_of(port);
    if (file < 0 || fcntl(file, F_OFD_SETLK, &byte) == 0) return file;
    close(file);
    return -1;
}

bool shelf_port_is_claimed(const char *data, uint16_t port) {
    const int file = open(ports_path(data).text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    struct flock byte = byte_of(port);
    const bool claimed = fcntl(file, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
    close(file);
    return claimed;
}
