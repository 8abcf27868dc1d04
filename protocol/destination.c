#include "protocol/destination.h"

#include <ctype.h>
#include <string.h>

#include "shared/system/text_file.h"

Destination destination_of(const Url *url) {
    Destination destination = {.url = *url, .name = "the local game"};
    if (destination_is_local(&destination)) return destination;
    snprintf(destination.name, sizeof destination.name, "%s:%u", url->host, url->port);
    for (char *letter = destination.name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return destination;
}

// A damaged file matches no key, so the user must delete it, as for a changed key.
static bool file_has_key(const Path *path, const PublicKey *key) {
    Bytes text;
    Error error;
    PublicKey remembered;
    if (!text_file_read(path->text, 1024, &text, &error)) return false;
    const bool same = public_key_parse((const char *)text.data, &remembered) &&
                      public_key_equal(key, &remembered);
    bytes_free(&text);
    return same;
}

static void remember(const Path *path, const PublicKey *key, const Log *log) {
    const Path line = path_format("%s\n", public_key_text(key).text);
    Error error;
    if (!file_write(path->text, line.text, strlen(line.text), WRITE_SECRET, &error))
        log_warning(log, "The server's key will not be remembered: %s", error.text);
}

// A URL's host has no slash, so this stays inside the folder.
static Path key_file_of(const Destination *destination, const Path *data_folder) {
    return path_format("%s/known-servers/%s", data_folder->text, destination->name);
}

static bool check_key(Destination *destination, const PublicKey *key, const Path *data_folder,
                      const Log *log, Error *error) {
    if (destination->key_known && public_key_equal(key, &destination->key)) return true;
    const Path path = key_file_of(destination, data_folder);
    const bool kept = data_folder->text[0] != '\0' && !destination_is_local(destination);
    const bool filed = kept && !file_is_missing(path.text);
    destination->key_changed = filed && !file_has_key(&path, key);
    destination->new_key = *key;
    if (destination->key_changed)
        return FAIL(error,
                    "its key has changed, to %s. Someone may be posing as it. If its host confirms "
                    "the new key, accept it by deleting %s",
                    public_key_text(key).text, path.text);
    if (!filed && destination->key_known) return FAIL(error, "its key has changed during the game");
    if (kept && !filed) remember(&path, key, log);
    destination->key_known = true;
    destination->key = *key;
    return true;
}

bool destination_trust(Destination *destination, Encryption *encryption, const Challenge *challenge,
                       const Path *data_folder, const Log *log, Error *error) {
    if (!encryption_agree(encryption, &challenge->exchange_key) ||
        !encryption_check_proof(encryption, &challenge->identity, &challenge->proof))
        return FAIL(error, "its signature is not valid");
    encryption->server_identity = challenge->identity;
    return check_key(destination, &challenge->identity, data_folder, log, error);
}

bool destination_accept_new_key(const Destination *destination, const Path *data_folder,
                                const Log *log, Error *error) {
    const Path path = key_file_of(destination, data_folder);
    if (!file_remove(path.text) && !file_is_missing(path.text))
        return FAIL(error, "cannot replace %s", path.text);
    remember(&path, &destination->new_key, log);
    log_line(log, "Accepted the new key of %s: %s", destination->name,
             public_key_text(&destination->new_key).text);
    return true;
}
