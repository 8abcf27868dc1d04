// The SDL platform: window, input and drawing.
#pragma once

#include "client/platform.h"
#include "client/view/window.h"

// When headless there is no window and no input, and it draws only for a screenshot or to
// trace animation usage. The settings must outlive it.
Platform *view_create(const Settings *settings, Error *error);
void view_destroy(Platform *platform);
Window *view_window(Platform *platform); // Unless it is headless.
