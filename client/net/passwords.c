#include "client/net/passwords.h"

#include <string.h>

#include "shared/base/text.h"

static size_t find(const Passwords *passwords, const Destination *destination) {
    size_t index = 0;
    while (index < PASSWORDS_MAX && strcmp(passwords->items[index].server, destination->name) != 0)
        index++;
    return index;
}

void passwords_remember(Passwords *passwords, const Destination *destination) {
    const char *password = url_option(&destination->url, "password");
    if (!password) return;
    size_t index = find(passwords, destination);
    if (index == PASSWORDS_MAX) index = passwords->count++ % PASSWORDS_MAX;
    memcpy(passwords->items[index].server, destination->name, sizeof destination->name);
    text_copy(passwords->items[index].password, sizeof passwords->items[index].password, password);
}

void passwords_recall(const Passwords *passwords, Destination *destination) {
    const size_t index = find(passwords, destination);
    Error url_is_full;
    if (index < PASSWORDS_MAX && !url_option(&destination->url, "password"))
        url_set_option(&destination->url, "password", passwords->items[index].password,
                       &url_is_full);
}
