#include "shared/system/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/system/clock.h"

Folder *folder_open(const char *path) { return (Folder *)opendir(path); }

const char *folder_next(Folder *folder) {
    const struct dirent *entry = folder ? readdir((DIR *)folder) : NULL;
    return entry ? entry->d_name : NULL;
}

FileStatus folder_file_status(Folder *folder, const char *name) {
    struct stat status;
    if (fstatat(dirfd((DIR *)folder), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return (FileStatus){0};
    return (FileStatus){S_ISREG(status.st_mode), (uint64_t)status.st_size,
                        us_from_timespec(status.st_mtim)};
}

void folder_close(Folder *folder) {
    if (folder) closedir((DIR *)folder);
}

bool folder_remove(const char *path) { return rmdir(path) == 0; }

bool folder_is_readable(const char *path) { return access(path, R_OK | X_OK) == 0; }
