// An assertion that cmocka lacks. Include it after <cmocka.h>.
#pragma once

#include <string.h>

#define assert_text_contains(text, part)                                                           \
    do {                                                                                           \
        if (!strstr(text, part)) fail_msg("\"%s\" does not contain \"%s\"", text, part);           \
    } while (0)
