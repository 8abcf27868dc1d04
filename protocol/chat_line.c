#include "protocol/chat_line.h"

#include <jansson.h>

#include "shared/base/text.h"

bool chat_text_copy(char out[CHAT_TEXT_SIZE], const char *text, Error *error) {
    return (*text != '\0' && text_is_plain(text) && text_copy(out, CHAT_TEXT_SIZE, text)) ||
           FAIL(error, "a line is plain text of 1 to %d bytes", CHAT_TEXT_SIZE - 1);
}

void chat_line_log(const Log *log, const ChatLine *line) {
    if (line->name[0] != '\0')
        log_line(log, "<%s> %s", line->name, line->text);
    else
        log_line(log, "The host says: %s", line->text);
    log_event(log, "chat", "{sisssssI}", "player", line->seat == NO_SEAT ? -1 : line->seat, "name",
              line->name, "text", line->text, "tick", (json_int_t)line->tick);
}
