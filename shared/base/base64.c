#include "shared/base/base64.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

bool base64_decode(const char *text, uint8_t *bytes, size_t capacity, size_t *size) {
    // libsodium 1.0.18 decodes any byte outside ASCII as a slash.
    for (const char *at = text; *at; at++)
        if (!isascii((unsigned char)*at)) return false;
    return sodium_base642bin(bytes, capacity, text, strlen(text), " \t\r\n", size, NULL,
                             sodium_base64_VARIANT_ORIGINAL) == 0;
}
