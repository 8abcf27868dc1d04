#include "shared/sim/game.h"

#include <string.h>
#include <strings.h>

#include "shared/level/level.h"

const char *const GAME_MODE_NAMES[] = {"ffa", "teams", "coop", NULL};
const char *const BOT_SKILL_NAMES[] = {"easy", "medium", "hard", NULL};

const Game *game_find(const char *name, Error *error) {
    Error names = {""};
    for (const Game *const *game = GAMES; *game; game++) {
        if (strcasecmp((*game)->name, name) == 0) return game_check(*game, error) ? *game : NULL;
        error_format(&names, "%s%s%s", names.text, game == GAMES ? "" : ", ", (*game)->name);
    }
    error_format(error, "this program has no game '%s' (it has: %s)", name, names.text);
    return NULL;
}

uint64_t game_fingerprint(const Game *game) {
    for (size_t i = 0; GAMES[i]; i++)
        if (strcmp(GAMES[i]->name, game->name) == 0) return GAME_FINGERPRINTS[i];
    return 0;
}

static size_t count_interpolated_bodies(const Field *fields) {
    size_t count = 0;
    for (const Field *field = fields; field && field->name; field++)
        count += field->starts_interpolated_body + count_interpolated_bodies(field->row_fields);
    return count;
}

bool game_interpolates(const Game *game) { return count_interpolated_bodies(game->state) > 0; }

bool game_check_has_bots(const Game *game, Error *error) {
    return game->bots.think || FAIL(error, "the game %s has no bots", game->name);
}

bool game_check_mode(const Game *game, GameMode mode, Error *error) {
    return !game->has_mode || mode == game->mode ||
           FAIL(error, "the game %s is always played in the mode %s", game->name,
                GAME_MODE_NAMES[game->mode]);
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

// The first number whose range is wider than its type, and so would wrap round. NULL if none is.
static const Field *find_range_too_wide(const Field *fields) {
    for (const Field *field = fields; field && field->name; field++) {
        const Field *in_rows = find_range_too_wide(field->row_fields);
        if (in_rows) return in_rows;
        if (field->type > TYPE_SIGNED || field->size > sizeof(uint32_t)) continue;
        const int64_t value_count = INT64_C(1) << 8 * field->size;
        const int64_t least = field->type == TYPE_SIGNED ? -value_count / 2 : 0;
        const Range range = field->range; // FIELD_ANY has the limits of an int64_t.
        if ((range.min != INT64_MIN && range.min < least) ||
            (range.max != INT64_MAX && range.max >= least + value_count))
            return field;
    }
    return NULL;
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

static bool check_object_class(const ObjectClass *class, Error *error) {
    for (size_t i = 0; i < OBJECT_PROPERTIES_MAX && class->properties[i].name; i++) {
        const ObjectProperty *property = &class->properties[i];
        if (property->type == PROPERTY_INTEGER &&
            (property->fallback < property->min || property->fallback > property->max))
            return FAIL(error, "has a default for '%s' that is out of its range", property->name);
        if (property->type == PROPERTY_REFERENCE && property->target_classes == 0)
            return FAIL(error, "has no .target_classes for '%s'", property->name);
    }
    return (strcasecmp(class->name, "spawn") != 0 && strcasecmp(class->name, "trigger") != 0 &&
            strcasecmp(class->name, "portal") != 0) ||
           FAIL(error, "has the name of one of the engine's");
}

static bool check_interpolation(const Game *game, Error *error) {
    size_t per_seat_count = 0;
    for (const Field *rows = game->state; rows->name; rows++)
        if (rows->per_seat) per_seat_count += count_interpolated_bodies(rows->row_fields);
    if (per_seat_count > 1 || per_seat_count != count_interpolated_bodies(game->state))
        return FAIL(error,
                    "the game %s may interpolate only its players' bodies, one for each seat",
                    game->name);
    return game_interpolates(game) == (input_find(game->input, INPUT_KIND_VIEW_LAG) != NULL) ||
           FAIL(
               error,
               "the game %s needs both a FIELD_BODY_INTERPOLATED and an INPUT_VIEW_LAG, or neither",
               game->name);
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
    const Field *too_wide = find_range_too_wide(game->state);
    if (too_wide)
        return FAIL(error, "the game %s: its state's %s has a range that its type cannot hold",
                    game->name, too_wide->name);
    if (!check_interpolation(game, error)) return false;
    for (const ObjectClass *class = game->object_classes; class && class->name; class ++) {
        if (class - game->object_classes == GAME_CLASSES_MAX)
            return FAIL(error, "the game %s has over %d object classes", game->name,
                        GAME_CLASSES_MAX);
        if (!check_object_class(class, error))
            return FAIL(error, "the game %s: its object class %s %s", game->name, class->name,
                        error->text);
    }
    size_t event_count = 0;
    while (game->events && game->events[event_count].name)
        event_count++;
    return event_count <= EVENT_KINDS_MAX ||
           FAIL(error, "the game %s has over %d kinds of event", game->name, EVENT_KINDS_MAX);
}

bool game_check_level(const Game *game, const Level *level, Error *error) {
    if (strcmp(level->game, game->name) != 0)
        return FAIL(error, "the level '%s' was cooked for the game '%s', not for '%s'", level->name,
                    level->game, game->name);
    return level_check_objects(level, game->object_classes, error) &&
           (!game->check_level || game->check_level(level, error));
}
