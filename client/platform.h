// What the client needs of a window. view/ makes one with SDL; tests make their own.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/scene.h"
#include "shared/base/error.h"

typedef struct {
    Input held;                    // What is down now, with `dash` unused.
    bool fire_tapped, dash_tapped; // Since the last poll, even if already let go.
    bool focused, minimised, closed;
    char commands[256]; // What keys asked of the console, as for --exec.
} PlatformInput;

typedef struct Platform Platform;
struct Platform {
    // Pumps events. With `stale`, presses waited through a stall and are thrown away.
    void (*poll)(Platform *platform, bool stale, PlatformInput *input);
    void (*draw)(Platform *platform, const Scene *scene);
    bool (*screenshot)(Platform *platform, const Scene *scene, const char *path, Error *error);
    uint32_t frames_per_second; // The cap to keep when the user sets none.
};
