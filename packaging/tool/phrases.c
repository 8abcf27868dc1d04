// What every format says of a setting or a command.
#include "packaging/tool/reference.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "shared/settings/setting_values.h"
#include "shared/system/clock.h"

Phrase phrase_format(const char *format, ...) {
    Phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < sizeof phrase.text);
    (void)length;
    return phrase;
}

Phrase phrase_of_usage(const char *dashes, const char *name, const char *argument) {
    return argument && *argument ? phrase_format("%s%s %s", dashes, name, argument)
                                 : phrase_format("%s%s", dashes, name);
}

static Phrase phrase_of_time(int64_t time_us) {
    static const struct {
        int64_t length_us;
        const char *name;
    } units[] = {{60 * MINUTE_US, "h"},
                 {MINUTE_US, "m"},
                 {SECOND_US, "s"},
                 {MILLISECOND_US, "ms"},
                 {1, "us"}};
    if (time_us == 0) return phrase_format("0");
    size_t unit = 0;
    while (time_us % units[unit].length_us != 0)
        unit++;
    return phrase_format("%" PRId64 "%s", time_us / units[unit].length_us, units[unit].name);
}

static Phrase phrase_of_choices(const char *const *choices) {
    Phrase list = phrase_format("%s", *choices);
    while (*++choices)
        list = phrase_format("%s%s%s", list.text, choices[1] ? ", " : " or ", *choices);
    return list;
}

Phrase phrase_of_values(const Setting *setting) {
    if (setting->choices) return phrase_of_choices(setting->choices);
    if (setting->parse == parse_switch) return phrase_format("on or off");
    if (setting->parse == parse_time)
        return phrase_format("%s to %s", phrase_of_time(setting->min).text,
                             phrase_of_time(setting->max).text);
    if (setting->parse != parse_integer) return phrase_format("%s", setting->argument);
    if (setting->min == INT32_MIN) return phrase_format("a whole number");
    return phrase_format("%" PRId64 " to %" PRId64, setting->min, setting->max);
}

Phrase phrase_of_facts(const Setting *setting) {
    return phrase_format("Takes %s. Default: %s.%s", phrase_of_values(setting).text,
                         setting->initial ? setting->initial : "none",
                         setting->live ? " Live." : "");
}

Phrase phrase_of_command(const CommandInfo *command) {
    return command->alias ? phrase_format("%s (also called %s)", command->help, command->alias)
                          : phrase_format("%s", command->help);
}

Phrase section_of(const Setting *setting) {
    return phrase_format("%.*s", (int)strcspn(setting->name, "."), setting->name);
}

const Setting *next_in_section(const Setting *setting, Program program) {
    for (const Setting *next = setting + 1; next < SETTINGS + SETTING_COUNT; next++)
        if (next->programs & program && !strcmp(section_of(next).text, section_of(setting).text))
            return next;
    return NULL;
}

bool opens_section(const Setting *setting, Program program) {
    for (const Setting *earlier = SETTINGS; earlier < setting; earlier++)
        if (earlier->programs & program && next_in_section(earlier, program) == setting)
            return false;
    return setting->programs & program;
}
