// The one line of text that is shown over the game for a few seconds.
#pragma once

#include "shared/base/error.h"
#include "shared/log/log.h"

typedef struct {
    const Log *log;
    char text[sizeof(Error)];
    int64_t until_us;
} Notice;

void notice_show(Notice *notice, int64_t now_us, const char *text);
// Shows the line, and writes it to the log.
void notice_announce(Notice *notice, int64_t now_us, const char *format, ...) PRINTF_LIKE(3);
static inline void notice_hide(Notice *notice) { notice->until_us = INT64_MIN; }
