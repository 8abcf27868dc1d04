#include "games/arena/view/feedback.h"

#include "games/arena/content/atlas.h"
#include "games/arena/rules/state.h"

#define LINE_SECONDS 5.0f
#define FADE_SECONDS 0.4f
#define HIT_SECONDS 0.18f
#define KILL_SECONDS 0.45f
#define HURT_SECONDS 0.35f

static FeedName name_of(const World *world, uint16_t seat) {
    FeedName name = {.seat = seat, .colour = colour_of_seat(world, seat)};
    if (seat < world->seat_count) memcpy(name.name, world->players[seat].name, NAME_SIZE);
    return name;
}

static void add_line(Feedback *feedback, const World *world, const Event *kill) {
    memmove(feedback->lines + 1, feedback->lines, (FEED_LINES - 1) * sizeof(FeedLine));
    feedback->lines[0] = (FeedLine){
        .killer = name_of(world, kill->actor == kill->target ? NO_SEAT : kill->actor),
        .victim = name_of(world, kill->target),
        .icon = kill->actor == NO_SEAT ? ICON_CREATURE
                                       : (Icon)(ICON_WEAPON + kill->detail % WEAPON_COUNT),
        .seconds_left = LINE_SECONDS};
}

static void count_down(float *seconds_left, float elapsed_seconds) {
    *seconds_left = MAX(*seconds_left - elapsed_seconds, 0);
}

void feedback_advance(Feedback *feedback, const Scene *scene, float elapsed_seconds) {
    for (int i = 0; i < FEED_LINES; i++)
        count_down(&feedback->lines[i].seconds_left, elapsed_seconds);
    count_down(&feedback->hit_seconds_left, elapsed_seconds);
    count_down(&feedback->kill_seconds_left, elapsed_seconds);
    count_down(&feedback->hurt_seconds_left, elapsed_seconds);

    for (uint16_t i = 0; i < scene->events->count; i++) {
        const Event *event = &scene->events->items[i];
        const bool taken = scene->seat != NO_SEAT && event->target == scene->seat;
        const bool given = scene->seat != NO_SEAT && event->actor == scene->seat && !taken;
        if (event->kind == EVENT_HIT && taken) feedback->hurt_seconds_left = HURT_SECONDS;
        if (event->kind == EVENT_HIT && given) feedback->hit_seconds_left = HIT_SECONDS;
        if (event->kind == EVENT_KILL && given) feedback->kill_seconds_left = KILL_SECONDS;
        if (event->kind == EVENT_KILL) add_line(feedback, scene->confirmed, event);
    }
}

static void draw_line(Ui ui, const FeedLine *line, float y, uint16_t own_seat) {
    const float icon_width = 42, padding = 9, name_width = MIN(ui.width / 11, 130);
    const TextStyle killer = BOLD(12, line->killer.colour, .width_max = name_width);
    const TextStyle victim = BOLD(12, line->victim.colour, .width_max = name_width);
    const float victim_x =
        ui.width - UI_MARGIN - padding - ui_text_width(&ui, victim, line->victim.name);
    const float killer_x = victim_x - icon_width - ui_text_width(&ui, killer, line->killer.name);
    const float left = killer_x - padding;
    const bool own =
        own_seat != NO_SEAT && (line->killer.seat == own_seat || line->victim.seat == own_seat);

    ui.opacity = MIN(line->seconds_left / FADE_SECONDS, 1);
    ui_panel(&ui, (Box){left, y - 12, ui.width - UI_MARGIN - left, 24},
             own ? COLOUR_TRACK : COLOUR_PANEL);
    ui_text(&ui, killer_x, y, killer, line->killer.name);
    ui_icon(&ui, victim_x - icon_width / 2, y, 30, line->icon, COLOUR_TEXT);
    ui_text(&ui, victim_x, y, victim, line->victim.name);
}

void feedback_draw(const Feedback *feedback, const Ui *ui, uint16_t own_seat) {
    if (feedback->hurt_seconds_left > 0)
        ui_edge_glow(ui, colour_faded(COLOUR_BAD, feedback->hurt_seconds_left / HURT_SECONDS));
    for (int i = 0; i < FEED_LINES && feedback->lines[i].seconds_left > 0; i++)
        draw_line(*ui, &feedback->lines[i], UI_MARGIN + 12 + 27 * (float)i, own_seat);
}

void feedback_draw_hit_marker(const Feedback *feedback, const Ui *ui, float x, float y) {
    if (feedback->kill_seconds_left > 0)
        ui_icon(ui, x, y, 40, ICON_HIT, COLOUR_BAD);
    else if (feedback->hit_seconds_left > 0)
        ui_icon(ui, x, y, 30, ICON_HIT, COLOUR_TEXT);
}
