// The browser's locator. A page can reach only the server that it came from.
#pragma once

#include "client/locator.h"

typedef struct {
    Locator base;
    Url home, wanted;
} PageLocator;

PageLocator page_locator_create(const Url *home);
