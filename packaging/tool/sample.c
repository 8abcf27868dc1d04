// A settings file that changes nothing until a line is uncommented.
#include "packaging/tool/reference.h"

#include <string.h>

void sample_write(FILE *out, Program program) {
    fprintf(
        out,
        "# Every setting of %s, at its default. To change one, remove the semicolon before it.\n"
        "# A live setting can also be changed while the program runs, by the set command.\n",
        program_name(program));
    for (const Setting *first = SETTINGS; first < SETTINGS + SETTING_COUNT; first++) {
        if (!opens_section(first, program)) continue;
        fprintf(out, "\n[%s]\n", section_of(first).text);
        for (const Setting *setting = first; setting; setting = next_in_section(setting, program))
            fprintf(out, "\n# %s\n# %s\n;%s =%s%s\n", setting->help, phrase_of_facts(setting).text,
                    strchr(setting->name, '.') + 1, setting->initial ? " " : "",
                    setting->initial ? setting->initial : "");
    }
}
