// What both ends report about a world in the same words, so that their logs can be compared.
#pragma once

#include "protocol/chat_line.h"
#include "shared/base/log.h"
#include "shared/sim/world.h"

enum { CHECKPOINT_TICKS = 60 };

// After the map's first tick. `how` is SWAP_NONE for a start.
void report_map(const Log *log, const World *world, SwapKind how);
void report_game_ending(const Log *log, const World *world);
void report_checkpoint(const Log *log, uint32_t tick, uint64_t hash); // If the tick is one.
void report_status(const Log *log, const World *world);
void report_chat(const Log *log, const ChatLine *line);
