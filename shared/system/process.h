// Child processes, and facts about this one.
#pragma once

#include <stdatomic.h>

#include "shared/base/error.h"
#include "shared/base/memory.h"

typedef struct {
    uint64_t virtual_size, physical_size;
} ProcessSize;

ProcessSize process_size(void); // Zeros if the system does not say.
int32_t process_id(void);
int32_t process_session_id(void);
uint64_t process_open_files_max(void); // UINT64_MAX if the system does not say.

// A child that runs beside this process, and gets SIGTERM when this process ends for any reason.
// It takes lines on standard input and answers on standard error. Its standard output is discarded.
typedef struct {
    int32_t id; // 0 for none.
    int input, output;
} Subprocess;

// An option whose value is the name of a file that holds `text`. Other users can read a command
// line, so the file is a pipe.
typedef struct {
    const char *option, *text;
} SecretOption;

enum { SUBPROCESS_SECRETS_MAX = 2 };

typedef struct {
    const char *const *arguments; // The first is the program's path. NULL ends them.
    SecretOption secrets[SUBPROCESS_SECRETS_MAX]; // One whose text is NULL is not passed.
} SubprocessDesc;

bool subprocess_start(Subprocess *child, const SubprocessDesc *desc, Error *error);
// Never waits. Returns the bytes read, 0 if none are ready, or -1 once the output has ended.
ptrdiff_t subprocess_read(const Subprocess *child, char *buffer, size_t capacity);
bool subprocess_has_ended(const Subprocess *child);
bool subprocess_send_line(const Subprocess *child, const char *line);
// Sends `last_line`, unless it is NULL, and gives the child that long to exit before killing it.
// Returns whether it exited without being killed.
bool subprocess_stop(Subprocess *child, const char *last_line, int32_t timeout_ms);

typedef struct {
    Bytes output, messages; // Standard output and standard error, each followed by a NUL.
    bool succeeded;
    const char *fatal_signal; // Its description, or NULL if the child exited.
} SubprocessResult;

// Runs a program to its end. If memory runs out, the system kills it before this process. Another
// thread may set `cancelled` (which may be NULL) to kill it. The caller frees the result's bytes,
// also after a failure.
bool subprocess_run(const char *program, const char *const *arguments, const atomic_bool *cancelled,
                    SubprocessResult *result, Error *error);
