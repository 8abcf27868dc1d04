#include "shared/sim/game.h"

#include <strings.h>

const Game *game_find(const char *name, Error *error) {
    Error names = {""};
    for (const Game *const *game = GAMES; *game; game++) {
        if (*name == '\0' || strcasecmp((*game)->name, name) == 0)
            return game_check(*game, error) ? *game : NULL;
        error_format(&names, "%s%s%s", names.text, game == GAMES ? "" : ", ", (*game)->name);
    }
    error_format(error, "this program has no game '%s' (it has: %s)", name, names.text);
    return NULL;
}

static bool check_input_field(const Field *field, Error *error) {
    if (!field_is_stored(field) || field->length != 1 || field->size > 2)
        return FAIL(error, "must be an integer of one or two bytes");
    if (field->offset + field->size > INPUT_SIZE_MAX)
        return FAIL(error, "lies past the %d bytes that an input may have", INPUT_SIZE_MAX);
    if (field->range.min > 0 || field->range.max < 0)
        return FAIL(error, "must have 0 in its range");
    if (field->input_kind == INPUT_KIND_ANGLE && field->size != 2)
        return FAIL(error, "must be a uint16_t");
    if (input_field_is_press(field) && field->size != 1) return FAIL(error, "must be a bool");
    Input least = {0}, most = {0};
    input_set(&least, field, (int32_t)field->range.min);
    input_set(&most, field, (int32_t)field->range.max);
    return (input_get(&least, field) == field->range.min &&
            input_get(&most, field) == field->range.max) ||
           FAIL(error, "has a range that its type cannot hold");
}

static const char *missing_member(const Game *game) {
    return !game->maps          ? "maps"
           : !game->input       ? "input"
           : !game->state       ? "state"
           : !game->state_size  ? "state_size"
           : !game->start       ? "start"
           : !game->step        ? "step"
           : !game->on_player   ? "on_player"
           : !game->player_body ? "player_body"
                                : NULL;
}

bool game_check(const Game *game, Error *error) {
    const char *missing = missing_member(game);
    if (missing) return FAIL(error, "the game %s has no .%s", game->name, missing);
    for (const Field *field = game->input; field->name; field++)
        if (!check_input_field(field, error))
            return FAIL(error, "the game %s: its input's %s %s", game->name, field->name,
                        error->text);
    for (const Field *rows = game->state; rows->name; rows++)
        for (const Field *field = rows->row_fields; field && field->name; field++)
            if (field->type == TYPE_ROWS)
                return FAIL(error, "the game %s: %s has rows of its own (%s), which rows cannot",
                            game->name, rows->name, field->name);
    size_t event_count = 0;
    while (game->events && game->events[event_count].name)
        event_count++;
    return event_count <= EVENT_KINDS_MAX ||
           FAIL(error, "the game %s has over %d kinds of event", game->name, EVENT_KINDS_MAX);
}
