#include "server/players/unique_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/text.h"

// Labels and the scoreboard cut long names short, which must not hide the number.
enum { STEM_CHARACTERS_MAX = 10, STEM_SIZE_MAX = NAME_SIZE - sizeof " (4095)" + 1 };

UniqueName unique_name_start(const char *wanted) {
    UniqueName unique = {0};
    char copy[NAME_SIZE];
    text_copy(copy, sizeof copy, wanted);
    text_make_spaces_ascii(copy); // Names that differ only in their blanks look the same.
    text_copy(unique.wanted, sizeof unique.wanted, text_trim(copy));
    text_copy(copy, STEM_SIZE_MAX, unique.wanted);
    int characters = 0;
    for (char *byte = copy; *byte; byte++) {
        const bool continues = (*byte & 0xc0) == 0x80;
        if (continues || ++characters <= STEM_CHARACTERS_MAX) continue;
        *byte = '\0';
        break;
    }
    text_copy(unique.stem, sizeof unique.stem, text_trim(copy));
    return unique;
}

// 0 if `name` is no form of the wanted name.
static size_t number_of(const UniqueName *unique, const char *name) {
    if (strcmp(name, unique->wanted) == 0) return 1;
    const size_t length = strlen(unique->stem);
    if (strncmp(name, unique->stem, length) != 0 || strncmp(name + length, " (", 2) != 0) return 0;
    char *end;
    const size_t number = strtoul(name + length + 2, &end, 10);
    return number > 1 && number < NAME_NUMBERS_MAX && strcmp(end, ")") == 0 ? number : 0;
}

void unique_name_avoid(UniqueName *unique, const char *other) {
    unique->taken[number_of(unique, other)] = true;
}

static void write_name(const UniqueName *unique, unsigned number, char name[NAME_SIZE]) {
    if (number == 1)
        text_copy(name, NAME_SIZE, unique->wanted);
    else
        snprintf(name, NAME_SIZE, "%.*s (%u)", STEM_SIZE_MAX - 1, unique->stem,
                 number % NAME_NUMBERS_MAX);
}

void unique_name_choose(const UniqueName *unique, char name[NAME_SIZE]) {
    const size_t present = number_of(unique, name);
    if (present != 0 && !unique->taken[present]) return;
    // The wanted name may itself look numbered, so each candidate is checked as it is written.
    for (unsigned number = 1; number < NAME_NUMBERS_MAX; number++) {
        if (unique->taken[number]) continue;
        write_name(unique, number, name);
        if (!unique->taken[number_of(unique, name)]) return;
    }
}
