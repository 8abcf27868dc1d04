// Which writing system a letter belongs to. The browser client has its own script_of().
#pragma once

#include <stdint.h>

typedef enum {
    SCRIPT_COMMON,        // Spaces, digits and signs.
    SCRIPT_PLAIN,         // Each letter can be drawn alone.
    SCRIPT_SHAPED,        // Letters take their shape and place from their neighbours.
    SCRIPT_RIGHT_TO_LEFT, // And shaped too.
} ScriptKind;

typedef struct {
    uint32_t id;
    ScriptKind kind;
} Script;

Script script_of(uint32_t code);
