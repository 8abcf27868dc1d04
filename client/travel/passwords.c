#include "client/travel/passwords.h"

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
    if (!password || destination_is_local(destination)) return;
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

bool passwords_offer_file(Passwords *passwords, const Settings *settings, Url *url, Error *error) {
    const char *password = settings->run.password;
    if (*password == '\0') return true;
    if (url->host[0] != '\0') {
        if (passwords->file_offered || settings->url[0] != '\0' ||
            !SETTING_WAS_GIVEN(settings, run.password))
            return true;
        passwords->file_offered = true;
    }
    return url_option(url, "password") || url_set_option(url, "password", password, error);
}
