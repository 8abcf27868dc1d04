#include "shared/settings/setting_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/sim/game.h"
#include "shared/system/address.h"
#include "shared/system/clock.h"
#include "shared/system/text_file.h"

bool parse_switch(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    return text_parse_switch(text, field, error);
}

bool parse_game(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    // app_main() checks the default game, because a setting's initial value must not fail.
    const Game *game = strcasecmp(text, "auto") == 0 ? GAMES[0] : game_find(text, error);
    if (game) *(const Game **)field = game;
    return game != NULL;
}

bool parse_integer(const Setting *setting, const char *text, void *field, Error *error) {
    int64_t value;
    if (!text_parse_integer(text, setting->min, setting->max, &value, error)) return false;
    *(int32_t *)field = (int32_t)value;
    return true;
}

static bool parse_time_within(const char *text, int64_t min_us, int64_t max_us, int64_t *field,
                              Error *error) {
    int64_t time_us;
    if (!text_parse_time(text, &time_us, error)) return false;
    if (time_us < min_us || time_us > max_us)
        return FAIL(error, "'%s' is not from %.0fs to %.0fs", text, seconds_from_us(min_us),
                    seconds_from_us(max_us));
    *field = time_us;
    return true;
}

bool parse_time(const Setting *setting, const char *text, void *field, Error *error) {
    return parse_time_within(text, setting->min, setting->max, field, error);
}

bool parse_choice(const Setting *setting, const char *text, void *field, Error *error) {
    _Static_assert(sizeof(GameMode) == sizeof(unsigned), "a choice is stored as an unsigned");
    error_format(error, "'%s' is not one of", text);
    for (unsigned i = 0; setting->choices[i]; i++) {
        if (strcasecmp(text, setting->choices[i]) == 0) {
            memcpy(field, &i, sizeof i);
            return true;
        }
        error_format(error, "%s%s %s", error->text, i == 0 ? ":" : ",", setting->choices[i]);
    }
    return false;
}

bool parse_text(const Setting *setting, const char *text, void *field, Error *error) {
    if (strlen(text) >= setting->size)
        return FAIL(error, "it is over %zu bytes long", setting->size - 1);
    memset(field, 0, setting->size); // Fields are compared with memcmp().
    return text_copy(field, setting->size, text);
}

bool parse_name(const Setting *setting, const char *text, void *field, Error *error) {
    if (text[text_span_blanks(text)] == '\0' || !text_is_plain(text))
        return FAIL(error, "a name is UTF-8 text, not blank and with no control characters");
    return parse_text(setting, text, field, error);
}

bool parse_neighbours(const Setting *setting, const char *text, void *field, Error *error) {
    Path list = path_format("%s", text);
    for (char *rest = list.text, *item; (item = text_next_item(&rest));) {
        const char *equals = strchr(item, '=');
        if (!equals || equals == item || equals[1] == '\0')
            return FAIL(error, "'%s' is not MAP=HOST, such as glacier=localhost:7778", item);
    }
    return parse_text(setting, text, field, error);
}

bool parse_optional_port(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    int64_t port = PORT_OFF;
    if (strcasecmp(text, "off") != 0 && !text_parse_integer(text, 0, UINT16_MAX, &port, error))
        return FAIL(error, "'%s' is neither off nor a port from 0 to 65535", text);
    *(int32_t *)field = (int32_t)port;
    return true;
}

bool parse_host_names(const Setting *setting, const char *text, void *field, Error *error) {
    Path list = path_format("%s", text);
    for (char *rest = list.text, *item; (item = text_next_item(&rest));)
        if (strpbrk(item, ":/* "))
            return FAIL(error, "'%s' is not a bare name, such as play.example.org", item);
    return parse_text(setting, text, field, error);
}

bool parse_addresses(const Setting *setting, const char *text, void *field, Error *error) {
    Path list = path_format("%s", text);
    for (char *rest = list.text, *item; (item = text_next_item(&rest));)
        if (!ip_parse(item, &(Ip){0})) return FAIL(error, "'%s' is not an IP address", item);
    return parse_text(setting, text, field, error);
}

bool parse_secret_file(const Setting *setting, const char *text, void *field, Error *error) {
    char secret[SECRET_SIZE];
    if (!text_file_read_line(text, secret, sizeof secret, error)) return false;
    if (*secret == '\0' || !text_is_plain(secret))
        return FAIL(error, "the first line of %s is empty, or is not UTF-8 text", text);
    return parse_text(setting, secret, field, error);
}

bool parse_commands(const Setting *setting, const char *text, void *field, Error *error) {
    char *commands = field;
    const size_t used = strlen(commands);
    if (used + strlen(text) + 1 >= setting->size)
        return FAIL(error, "it is over %zu bytes long", setting->size - 2);
    snprintf(commands + used, setting->size - used, "%s\n", text);
    return true;
}

// A number from `min` to `max`, followed by exactly `suffix`.
static bool parse_real(const char *text, const char *suffix, double min, double max, double *value,
                       Error *error) {
    char *end;
    const double parsed = strtod(text, &end);
    if (end == text || !(parsed >= min && parsed <= max) ||
        (strcmp(end, suffix) != 0 && !(parsed == 0 && *end == '\0')))
        return FAIL(error, "'%s' is not from %g%s to %g%s", text, min, suffix, max, suffix);
    *value = parsed;
    return true;
}

bool parse_speed(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    if (strcasecmp(text, "auto") != 0)
        return parse_real(text, "", 1.01, 10000, field, error) ||
               FAIL(error, "%s, or auto: only a speed over 1 catches up", error->text);
    *(double *)field = 0;
    return true;
}

bool parse_stall(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    StallPlan *plan = field;
    char at[32];
    const char *colon = strchr(text, ':');
    if (!colon) return FAIL(error, "'%s' is not AT:FOR, such as 2s:5s", text);
    if (plan->count == STALLS_MAX) return FAIL(error, "the limit is %d stalls", STALLS_MAX);
    text_copy(at, MIN(sizeof at, (size_t)(colon - text) + 1), text);
    if (!text_parse_time(at, &plan->items[plan->count].at_us, error) ||
        !text_parse_time(colon + 1, &plan->items[plan->count].length_us, error))
        return false;
    plan->count++;
    return true;
}

bool parse_folder(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    FolderList *list = field;
    if (list->count == FOLDER_LIST_MAX)
        return FAIL(error, "the limit is %d folders", FOLDER_LIST_MAX);
    if (!text[0] || !file_exists(path_format("%s/.", text).text))
        return FAIL(error, "'%s' is not a folder", text);
    list->items[list->count++] = path_format("%s", text);
    return true;
}

static bool parse_share(const char *text, double *share, Error *error) {
    if (!parse_real(text, "%", 0, 100, share, error)) return false;
    *share /= 100;
    return true;
}

static bool parse_bit_rate(const char *text, double *bits_per_s, Error *error) {
    const bool kilo = strchr(text, 'k') != NULL;
    if (!parse_real(text, kilo ? "kbit" : "Mbit", 0.001, 100000, bits_per_s, error))
        return FAIL(error, "'%s' is not a rate such as 160kbit or 2Mbit", text);
    *bits_per_s *= kilo ? 1e3 : 1e6;
    return true;
}

static bool parse_link_fault(const char *key, const char *value, LinkFaults *faults, Error *error) {
    if (strcasecmp(key, "delay") == 0)
        return parse_time_within(value, 0, 10 * SECOND_US, &faults->delay_us, error);
    if (strcasecmp(key, "jitter") == 0)
        return parse_time_within(value, 0, 10 * SECOND_US, &faults->jitter_us, error);
    if (strcasecmp(key, "loss") == 0) return parse_share(value, &faults->loss, error);
    if (strcasecmp(key, "duplicate") == 0) return parse_share(value, &faults->duplicate, error);
    if (strcasecmp(key, "burst") == 0)
        return parse_real(value, "", 1, 1000, &faults->burst_packets, error);
    if (strcasecmp(key, "rate") == 0) return parse_bit_rate(value, &faults->rate_bits_per_s, error);
    if (strcasecmp(key, "queue") == 0)
        return parse_time_within(value, 0, 10 * SECOND_US, &faults->queue_us, error);
    return FAIL(error, "'%s' is not one of: delay, jitter, loss, burst, duplicate, rate, queue",
                key);
}

bool parse_link_faults(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    char copy[256];
    if (!text_copy(copy, sizeof copy, text)) return FAIL(error, "it is too long");
    LinkFaults faults = {.queue_us = 100 * MILLISECOND_US};
    if (strcmp(text, "off") == 0) copy[0] = '\0';
    for (char *rest = copy, *value; (value = text_next_item(&rest));) {
        const char *key = text_trim(strsep(&value, "="));
        if (!value) return FAIL(error, "'%s' is not KEY=VALUE, such as delay=100ms", key);
        if (!parse_link_fault(key, text_trim(value), &faults, error)) return false;
    }
    *(LinkFaults *)field = faults;
    return true;
}

bool parse_binding(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    return binding_parse(text, field, error);
}
