#include "client/view/ui/script.h"

#include <hb.h>
#include <stddef.h>

#include "shared/base/util.h"

static ScriptKind kind_of(hb_script_t script) {
    static const hb_script_t plain[] = {HB_SCRIPT_UNKNOWN,  HB_SCRIPT_LATIN, HB_SCRIPT_GREEK,
                                        HB_SCRIPT_CYRILLIC, HB_SCRIPT_HAN,   HB_SCRIPT_HIRAGANA,
                                        HB_SCRIPT_KATAKANA, HB_SCRIPT_HANGUL};
    if (script == HB_SCRIPT_COMMON) return SCRIPT_COMMON;
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (script == plain[i]) return SCRIPT_PLAIN;
    return hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL ? SCRIPT_RIGHT_TO_LEFT
                                                                          : SCRIPT_SHAPED;
}

// The id is the script's ISO 15924 tag.
Script script_of(uint32_t code) {
    const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code);
    return (Script){script, kind_of(script)};
}
