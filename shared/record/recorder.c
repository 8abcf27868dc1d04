#include "shared/record/recorder.h"

#include <errno.h>

#include "shared/base/text.h"
#include "shared/record/writer.h"
#include "shared/system/files.h"
#include "shared/system/open_file.h"
#include "shared/system/thread.h"

enum { QUEUE_SIZE_MAX = 256 << 20, QUEUE_SIZE_KEPT = 4 << 20 };
// While ticks come, the thread looks on a timer, so that the tick thread never pays to wake it.
#define POLL_US (40 * MILLISECOND_US)
enum { IDLE_POLLS = 6 }; // After this many with nothing to do, it writes what it has and sleeps.

typedef enum { ENTRY_LEVEL, ENTRY_TICK, ENTRY_CHAT } EntryKind;

// A raw tick or a RecordedChat follows it in the queue.
typedef struct {
    EntryKind kind;
    unsigned marks;
    const Game *game;
    Level *level;
    RecordTable *tables;
} Entry;

struct Recorder {
    Path path;
    Thread thread;
    // The tick thread's.
    Hash level_hash;
    bool has_level, dropped, stalled;
    uint32_t last_tick;

    Mutex mutex; // For these four.
    Condition wake;
    Buffer queue;
    bool asleep, closing;

    atomic_int write_errno;
    atomic_bool finished;
    OpenFile file; // The recorder's thread's.
};

static void encode_entries(RecordingWriter *writer, const Buffer *entries) {
    for (Cursor cursor = {entries->data, entries->size, false}; cursor.left > 0;) {
        Entry entry;
        RecordedChat chat;
        memcpy(&entry, cursor_take(&cursor, sizeof entry).at, sizeof entry);
        if (entry.kind == ENTRY_LEVEL) {
            writer_begin_level(writer, entry.game, entry.level, entry.tables);
            level_destroy(entry.level);
        } else if (entry.kind == ENTRY_TICK) {
            writer_add_tick(writer, &cursor, entry.marks);
        } else {
            memcpy(&chat, cursor_take(&cursor, sizeof chat).at, sizeof chat);
            writer_add_chat(writer, &chat);
        }
    }
}

// Swaps the queue for the empty `entries`. Returns false once the recorder is closing.
static bool take_entries(Recorder *recorder, Buffer *entries, bool idle) {
    mutex_lock(&recorder->mutex);
    recorder->asleep = idle;
    if (!recorder->closing && recorder->queue.size == 0)
        condition_wait(&recorder->wake, &recorder->mutex, idle ? 60 * MINUTE_US : POLL_US);
    recorder->asleep = false;
    const Buffer taken = recorder->queue;
    recorder->queue = *entries;
    *entries = taken;
    const bool open = !recorder->closing;
    mutex_unlock(&recorder->mutex);
    return open;
}

static void *run(void *argument) {
    Recorder *recorder = argument;
    Buffer entries = {0}, out = {0};
    RecordingWriter *writer = writer_create(&out);
    int idle_polls = 0;
    for (bool open = true; open;) {
        open = take_entries(recorder, &entries, idle_polls >= IDLE_POLLS);
        idle_polls = entries.size > 0 ? 0 : idle_polls + 1;
        encode_entries(writer, &entries);
        if (!open || idle_polls >= IDLE_POLLS) writer_flush(writer);
        if (recorder->write_errno == 0 &&
            file_put(recorder->file.descriptor, out.data, out.size) < out.size)
            recorder->write_errno = errno != 0 ? errno : EIO;
        out.size = entries.size = 0;
        if (entries.capacity > QUEUE_SIZE_KEPT) buffer_free(&entries);
    }
    writer_destroy(writer);
    buffer_free(&entries);
    buffer_free(&out);
    open_file_close(&recorder->file);
    recorder->finished = true;
    return NULL;
}

Recorder *recorder_open(const char *path, Error *error) {
    file_make_folders_above(path);
    const OpenFile file = open_file(path, OPEN_NEW_TO_WRITE);
    if (!file.open) {
        error_format(error, "cannot record to %s: %s", path,
                     errno == EEXIST ? "it exists, and a recording replaces no file"
                                     : strerror(errno));
        return NULL;
    }
    Recorder *recorder = NEW(Recorder, 1);
    *recorder = (Recorder){.path = path_format("%s", path),
                           .mutex = MUTEX_INITIALIZER,
                           .wake = CONDITION_INITIALIZER,
                           .file = file};
    recorder->thread = thread_start(run, recorder);
    return recorder;
}

void recorder_finish(Recorder *recorder) {
    mutex_lock(&recorder->mutex);
    recorder->closing = true;
    condition_signal(&recorder->wake);
    mutex_unlock(&recorder->mutex);
}

bool recorder_close(Recorder *recorder, Error *error) {
    if (!recorder) return true;
    recorder_finish(recorder);
    thread_join(recorder->thread);
    if (!recorder->has_level) file_remove(recorder->path.text); // It would only be in the way.
    const bool written =
        !recorder->has_level
            ? FAIL(error, "there was no match to put in %s", recorder->path.text)
            : recorder->write_errno == 0 || FAIL(error, "cannot write %s: %s", recorder->path.text,
                                                 strerror(recorder->write_errno));
    buffer_free(&recorder->queue);
    memory_free(recorder);
    return written;
}

static void unlock_queue(Recorder *recorder) {
    if (recorder->asleep) condition_signal(&recorder->wake);
    mutex_unlock(&recorder->mutex);
}

void recorder_add_tick(Recorder *recorder, const World *world, const TickInput *tick_input,
                       const Events *events) {
    if (!recorder) return;
    if (!recorder->has_level || recorder->dropped || world->tick != recorder->last_tick + 1)
        tick_input = NULL;
    recorder->last_tick = world->tick;
    Buffer *queue = &recorder->queue;
    mutex_lock(&recorder->mutex);
    recorder->dropped = queue->size > QUEUE_SIZE_MAX;
    if (!recorder->dropped) {
        if (!recorder->has_level || !hash_equal(&recorder->level_hash, &world->level->hash) ||
            (tick_input && tick_input->swap.kind != SWAP_NONE)) {
            const Entry entry = {ENTRY_LEVEL, 0, world->game, level_share(world->level),
                                 tick_record_tables(world)};
            buffer_put(queue, &entry, sizeof entry);
            recorder->level_hash = world->level->hash;
            recorder->has_level = true;
        }
        const Entry entry = {.kind = ENTRY_TICK,
                             .marks = marks_of_tick(world, tick_input, events) |
                                      (unsigned)recorder->stalled << MARK_KIND_STALL};
        recorder->stalled = false;
        buffer_put(queue, &entry, sizeof entry);
        tick_record_save(queue, world, tick_input, events);
    }
    unlock_queue(recorder);
}

bool recorder_is_behind(Recorder *recorder) {
    mutex_lock(&recorder->mutex);
    const bool behind = recorder->queue.size > QUEUE_SIZE_MAX / 8;
    mutex_unlock(&recorder->mutex);
    return behind;
}

void recorder_mark_stall(Recorder *recorder) {
    if (recorder) recorder->stalled = true;
}

void recorder_add_chat(Recorder *recorder, uint16_t seat, const char *name, const char *text) {
    if (!recorder) return;
    RecordedChat chat = {.seat = seat};
    text_copy(chat.name, sizeof chat.name, name);
    text_copy(chat.text, sizeof chat.text, text);
    mutex_lock(&recorder->mutex);
    buffer_put(&recorder->queue, &(Entry){.kind = ENTRY_CHAT}, sizeof(Entry));
    buffer_put(&recorder->queue, &chat, sizeof chat);
    unlock_queue(recorder);
}

// The slot

static void close_and_report(Recorder **recorder, const Log *log) {
    if (!*recorder) return;
    const Path path = (*recorder)->path;
    Error error;
    if (recorder_close(*recorder, &error))
        log_line(log, "Saved the recording %s", path.text);
    else
        log_warning(log, "The recording has stopped: %s", error.text);
    *recorder = NULL;
}

static void stop(RecorderSlot *slot, const Log *log) {
    close_and_report(&slot->stopping, log);
    recorder_finish(slot->current);
    *slot = (RecorderSlot){.stopping = slot->current};
}

bool recorder_slot_start(RecorderSlot *slot, const char *path, const World *world, const Log *log,
                         Error *error) {
    if (slot->current)
        return FAIL(error, "%s is being recorded: `record stop` ends it", slot->current->path.text);
    slot->current = recorder_open(path, error);
    if (!slot->current) return false;
    log_line(log, "Recording to %s", slot->current->path.text);
    if (world) recorder_add_tick(slot->current, world, NULL, NULL);
    return true;
}

bool recorder_slot_run(RecorderSlot *slot, const char *argument, const World *world, const Log *log,
                       Error *error) {
    if (strcasecmp(argument, "stop") != 0)
        return recorder_slot_start(slot, path_from_home(argument).text, world, log, error);
    if (!slot->current) return FAIL(error, "nothing is being recorded");
    stop(slot, log);
    return true;
}

void recorder_slot_poll(RecorderSlot *slot, const Log *log) {
    if (slot->current && slot->current->write_errno != 0) stop(slot, log);
    if (slot->stopping && slot->stopping->finished) close_and_report(&slot->stopping, log);
}

void recorder_slot_close(RecorderSlot *slot, const Log *log) {
    close_and_report(&slot->stopping, log);
    close_and_report(&slot->current, log);
}
