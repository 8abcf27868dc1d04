// Chat on the screen: the fading log, and the line being typed.
#pragma once

#include "client/platform.h"
#include "client/view/ui/text_field.h"

void chat_box_open(TextField *field);
// True if the event was the field's. A finished line goes into `input`.
bool chat_box_take(TextField *field, const SDL_Event *event, PlatformInput *input);
// While the field is open, lines that had faded show again. While it is closed, the log is hidden
// if there is no room beside the scoreboard.
void chat_box_draw(const TextField *field, const Ui *ui, const Scene *scene, bool scores_held);
