// cmocka, with the headers that must come before it, and assertions about time.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "shared/system/clock.h"

#define MS(milliseconds) ((milliseconds)*MILLISECOND_US)
#define SECONDS(seconds) ((seconds)*SECOND_US)

#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        const double measured = (double)(value);                                                   \
        if (measured < (double)(low) || measured > (double)(high))                                 \
            fail_msg("%s is %g, not from %g to %g", #value, measured, (double)(low),               \
                     (double)(high));                                                              \
    } while (0)
