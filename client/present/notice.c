#include "client/present/notice.h"

#include <stdarg.h>

#include "shared/base/text.h"
#include "shared/system/clock.h"

#define NOTICE_US (5 * SECOND_US)

void notice_show(Notice *notice, int64_t now_us, const char *text) {
    text_copy(notice->text, sizeof notice->text, text);
    notice->until_us = now_us + NOTICE_US;
}

void notice_announce(Notice *notice, int64_t now_us, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    notice->until_us = now_us + NOTICE_US;
    log_line(notice->log, "%s", notice->text);
}
