#include "shared/system/log_queue.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "shared/system/clock.h"
#include "shared/system/files.h"
#include "shared/system/thread.h"

#define CLOSE_TIMEOUT_US SECOND_US

struct LogQueue {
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
    bool warned; // Whether the user has been warned that lines are being lost.
};

// Returns 0 or an errno. Whoever shares the descriptor may have made it non-blocking.
static int put(int descriptor, const uint8_t *data, size_t size) {
    size_t done = 0;
    while ((done += file_put(descriptor, data + done, size - done)) < size) {
        if (errno != EAGAIN && errno != EINTR) break;
        poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
    }
    if (done == size) return 0;
    // A partly written line is truncated away, because it would corrupt the next line too.
    const int failure = errno;
    const off_t start = done > 0 ? lseek(descriptor, -(off_t)done, SEEK_CUR) : -1;
    return start >= 0 && ftruncate(descriptor, start) != 0 ? errno : failure;
}

static void note_result(LogQueue *queue, int failure, const uint8_t *data, size_t size) {
    queue->failure = failure;
    for (size_t i = 0; failure && i < size; i++)
        queue->lost_count += data[i] == '\n';
}

static void *drain(void *argument) {
    LogQueue *queue = argument;
    pthread_mutex_lock(&queue->mutex);
    while (queue->backlog.size > 0 || !queue->closing) {
        if (queue->backlog.size == 0) {
            pthread_cond_wait(&queue->changed, &queue->mutex);
            continue;
        }
        Bytes batch = queue->backlog;
        queue->backlog = (Bytes){0};
        queue->capacity = 0;
        pthread_mutex_unlock(&queue->mutex);
        const int failure = put(queue->descriptor, batch.data, batch.size);
        pthread_mutex_lock(&queue->mutex);
        note_result(queue, failure, batch.data, batch.size);
        bytes_free(&batch);
    }
    pthread_mutex_unlock(&queue->mutex);
    return NULL;
}

static void enqueue(LogQueue *queue, const uint8_t *data, size_t size) {
    Bytes *backlog = &queue->backlog;
    if (backlog->size + size > LOG_QUEUE_SIZE_MAX) {
        note_result(queue, EAGAIN, data, size);
        return;
    }
    if (backlog->size + size > queue->capacity) {
        queue->capacity = MIN(2 * (backlog->size + size), LOG_QUEUE_SIZE_MAX);
        backlog->data = memory_resize(backlog->data, queue->capacity, 1);
    }
    memcpy(backlog->data + backlog->size, data, size);
    backlog->size += size;
    pthread_cond_signal(&queue->changed);
}

static ssize_t take_line(void *cookie, const char *line, size_t size) {
    LogQueue *queue = cookie;
    const uint8_t *data = (const uint8_t *)line;
    pthread_mutex_lock(&queue->mutex);
    if (queue->queued)
        enqueue(queue, data, size);
    else
        note_result(queue, put(queue->descriptor, data, size), data, size);
    pthread_mutex_unlock(&queue->mutex);
    return (ssize_t)size;
}

LogQueue *log_queue_open(int descriptor, const char *name, LogQueueMode mode) {
    struct stat status;
    const bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    LogQueue *queue = NEW(LogQueue, 1);
    *queue =
        (LogQueue){.descriptor = descriptor,
                   .name = name,
                   .stream = fopencookie(queue, "w", (cookie_io_functions_t){.write = take_line}),
                   .queued = mode == LOG_NONBLOCKING && !is_file,
                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
    if (!queue->stream) abort();
    setvbuf(queue->stream, NULL, _IONBF, 0);
    if (queue->queued) queue->thread = thread_start(drain, queue);
    return queue;
}

FILE *log_queue_stream(const LogQueue *queue) { return queue->stream; }

static const char *reason_for(int failure) {
    return failure == EAGAIN ? "it is not being read" : strerror(failure);
}

bool log_queue_take_warning(LogQueue *queue, Error *warning) {
    pthread_mutex_lock(&queue->mutex);
    const bool losing = queue->warned ? queue->failure != 0 : queue->lost_count > 0;
    const bool changed = losing != queue->warned;
    if (changed && queue->failure) {
        error_format(warning, "Lines of %s are being lost: %s", queue->name,
                     reason_for(queue->failure));
    } else if (changed) {
        error_format(warning, "Lines of %s were lost, %" PRIu64 " in all; it is written again now.",
                     queue->name, queue->lost_count);
        queue->lost_count = 0;
    }
    queue->warned = queue->failure != 0 && losing;
    pthread_mutex_unlock(&queue->mutex);
    return changed;
}

static bool finish_draining(LogQueue *queue) {
    pthread_mutex_lock(&queue->mutex);
    queue->closing = true;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
    const struct timespec deadline = clock_deadline(CLOCK_REALTIME, CLOSE_TIMEOUT_US);
    return pthread_timedjoin_np(queue->thread, NULL, &deadline) == 0;
}

bool log_queue_close(LogQueue *queue, Error *error) {
    fclose(queue->stream);
    const bool drained = !queue->queued || finish_draining(queue);
    const int failure = drained ? queue->failure : EAGAIN;
    if (failure) error_format(error, "cannot write %s: %s", queue->name, reason_for(failure));
    if (drained)
        memory_free(queue);
    else
        pthread_detach(queue->thread); // It keeps the queue, and ends with the process.
    return failure == 0 || failure == EPIPE;
}
