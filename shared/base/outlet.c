#include "shared/base/outlet.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "shared/base/clock.h"
#include "shared/base/files.h"
#include "shared/base/thread.h"

#define CLOSING_PATIENCE_US SECOND_US

struct Outlet {
    int descriptor;
    const char *name;
    FILE *stream;
    bool queued;
    pthread_t thread;

    pthread_mutex_t mutex; // For all that follows.
    pthread_cond_t changed;
    Bytes backlog;
    size_t capacity;
    bool closing;
    int failure; // Why the latest line was lost, as an errno; 0 if it was not.
    uint64_t lost_count;
    bool told; // That it is losing lines.
};

// Returns 0 or an errno. Whoever shares the descriptor may have made it non-blocking.
static int put(int descriptor, const uint8_t *data, size_t size) {
    size_t done = 0;
    while ((done += file_put(descriptor, data + done, size - done)) < size) {
        if (errno != EAGAIN && errno != EINTR) break;
        poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
    }
    if (done == size) return 0;
    // Half a line would spoil the next one too.
    const int failure = errno;
    const off_t start = done > 0 ? lseek(descriptor, -(off_t)done, SEEK_CUR) : -1;
    return start >= 0 && ftruncate(descriptor, start) != 0 ? errno : failure;
}

static void note_result(Outlet *outlet, int failure, const uint8_t *data, size_t size) {
    outlet->failure = failure;
    for (size_t i = 0; failure && i < size; i++)
        outlet->lost_count += data[i] == '\n';
}

static void *drain(void *argument) {
    Outlet *outlet = argument;
    pthread_mutex_lock(&outlet->mutex);
    while (outlet->backlog.size > 0 || !outlet->closing) {
        if (outlet->backlog.size == 0) {
            pthread_cond_wait(&outlet->changed, &outlet->mutex);
            continue;
        }
        Bytes batch = outlet->backlog;
        outlet->backlog = (Bytes){0};
        outlet->capacity = 0;
        pthread_mutex_unlock(&outlet->mutex);
        const int failure = put(outlet->descriptor, batch.data, batch.size);
        pthread_mutex_lock(&outlet->mutex);
        note_result(outlet, failure, batch.data, batch.size);
        bytes_free(&batch);
    }
    pthread_mutex_unlock(&outlet->mutex);
    return NULL;
}

static void enqueue(Outlet *outlet, const uint8_t *data, size_t size) {
    Bytes *backlog = &outlet->backlog;
    if (backlog->size + size > OUTLET_BACKLOG_MAX) {
        note_result(outlet, EAGAIN, data, size);
        return;
    }
    if (backlog->size + size > outlet->capacity) {
        outlet->capacity = MIN(2 * (backlog->size + size), OUTLET_BACKLOG_MAX);
        backlog->data = memory_resize(backlog->data, outlet->capacity, 1);
    }
    memcpy(backlog->data + backlog->size, data, size);
    backlog->size += size;
    pthread_cond_signal(&outlet->changed);
}

static ssize_t take_line(void *cookie, const char *line, size_t size) {
    Outlet *outlet = cookie;
    const uint8_t *data = (const uint8_t *)line;
    pthread_mutex_lock(&outlet->mutex);
    if (outlet->queued)
        enqueue(outlet, data, size);
    else
        note_result(outlet, put(outlet->descriptor, data, size), data, size);
    pthread_mutex_unlock(&outlet->mutex);
    return (ssize_t)size;
}

Outlet *outlet_open(int descriptor, const char *name, OutletPace pace) {
    struct stat status;
    const bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    Outlet *outlet = NEW(Outlet, 1);
    *outlet =
        (Outlet){.descriptor = descriptor,
                 .name = name,
                 .stream = fopencookie(outlet, "w", (cookie_io_functions_t){.write = take_line}),
                 .queued = pace == OUTLET_QUEUES && !is_file,
                 .mutex = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
    if (!outlet->stream) abort();
    setvbuf(outlet->stream, NULL, _IONBF, 0);
    if (outlet->queued) outlet->thread = thread_start(drain, outlet);
    return outlet;
}

FILE *outlet_stream(const Outlet *outlet) { return outlet->stream; }

static const char *reason_for(int failure) {
    return failure == EAGAIN ? "it is not being read" : strerror(failure);
}

bool outlet_take_news(Outlet *outlet, Error *news) {
    pthread_mutex_lock(&outlet->mutex);
    const bool losing = outlet->told ? outlet->failure != 0 : outlet->lost_count > 0;
    const bool changed = losing != outlet->told;
    if (changed && outlet->failure) {
        error_format(news, "Lines of %s are being lost: %s", outlet->name,
                     reason_for(outlet->failure));
    } else if (changed) {
        error_format(news, "Lines of %s were lost, %" PRIu64 " in all; it is written again now.",
                     outlet->name, outlet->lost_count);
        outlet->lost_count = 0;
    }
    outlet->told = outlet->failure != 0 && losing;
    pthread_mutex_unlock(&outlet->mutex);
    return changed;
}

static bool finish_draining(Outlet *outlet) {
    pthread_mutex_lock(&outlet->mutex);
    outlet->closing = true;
    pthread_cond_signal(&outlet->changed);
    pthread_mutex_unlock(&outlet->mutex);
    const struct timespec deadline = clock_deadline(CLOCK_REALTIME, CLOSING_PATIENCE_US);
    return pthread_timedjoin_np(outlet->thread, NULL, &deadline) == 0;
}

bool outlet_close(Outlet *outlet, Error *error) {
    fclose(outlet->stream);
    const bool drained = !outlet->queued || finish_draining(outlet);
    const int failure = drained ? outlet->failure : EAGAIN;
    if (failure) error_format(error, "cannot write %s: %s", outlet->name, reason_for(failure));
    if (drained)
        memory_free(outlet);
    else
        pthread_detach(outlet->thread); // It keeps the outlet, and ends with the process.
    return failure == 0 || failure == EPIPE;
}
