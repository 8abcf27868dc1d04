// What the HUD remembers of recent events: the kill feed, and hits given and taken.
#pragma once

#include "client/scene.h"
#include "client/view/ui/ui.h"

enum { FEED_LINES = 4 };

typedef struct {
    Colour colour;
    uint16_t seat;        // NO_SEAT for a creature.
    char name[NAME_SIZE]; // A copy, since the player may leave.
} FeedName;

typedef struct {
    FeedName killer, victim;
    Icon icon;
    float seconds_left;
} FeedLine;

// All zeros is empty.
typedef struct {
    FeedLine lines[FEED_LINES]; // Newest first.
    float hit_seconds_left, kill_seconds_left, hurt_seconds_left;
} Feedback;

void feedback_advance(Feedback *feedback, const Scene *scene, float elapsed_seconds);
void feedback_draw(const Feedback *feedback, const Ui *ui, uint16_t own_seat);
void feedback_draw_hit_marker(const Feedback *feedback, const Ui *ui, float x, float y);
