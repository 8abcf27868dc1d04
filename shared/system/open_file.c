#include "shared/system/open_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

OpenFile open_file(const char *path, OpenMode mode) {
    static const int flags[] = {[OPEN_TO_READ] = O_RDONLY,
                                [OPEN_TO_WRITE] = O_WRONLY,
                                [OPEN_OR_CREATE_TO_WRITE] = O_WRONLY | O_CREAT,
                                [OPEN_NEW_TO_WRITE] = O_WRONLY | O_CREAT | O_EXCL};
    const int descriptor = open(path, flags[mode] | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (descriptor < 0) return (OpenFile){0};
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        return (OpenFile){true, descriptor, (size_t)status.st_size, status.st_nlink > 1};
    close(descriptor);
    errno = EEXIST;
    return (OpenFile){0};
}

void open_file_close(OpenFile *file) {
    if (file->open) close(file->descriptor);
    *file = (OpenFile){0};
}

bool open_file_read(const OpenFile *file, uint8_t *data, size_t offset, size_t size) {
    return open_file_read_at(file, offset, data + offset, size);
}

bool open_file_read_at(const OpenFile *file, uint64_t offset, void *data, size_t size) {
    return pread(file->descriptor, data, size, (off_t)offset) == (ssize_t)size;
}

bool open_file_write(const OpenFile *file, const uint8_t *data, size_t offset, size_t size) {
    for (const size_t end = offset + size; offset < end;) {
        const ssize_t count = pwrite(file->descriptor, data + offset, end - offset, (off_t)offset);
        if (count <= 0) return false;
        offset += (size_t)count;
    }
    return true;
}

bool open_file_resize(const OpenFile *file, size_t size) {
    return ftruncate(file->descriptor, (off_t)size) == 0;
}

void open_file_touch(const OpenFile *file) { futimens(file->descriptor, NULL); }
