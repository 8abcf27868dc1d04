#include "tests/support/script_output.h"

#include "tests/support/testing.h"

Path script_output(Rig *rig) {
    static const char MARK[] = "[level.lua] ";
    Path all = {0};
    for (const char *at = node_output(&rig->host); (at = strstr(at, MARK));) {
        at += strlen(MARK);
        all = path_format("%s%.*s|", all.text, (int)strcspn(at, "\n"), at);
    }
    return all;
}

void script_run_until_printed(Rig *rig, const char *text) {
    for (int second = 0; second < 120 && !strstr(script_output(rig).text, text); second++)
        rig_run(rig, SECONDS(1));
    if (!strstr(script_output(rig).text, text))
        fail_msg("no '%s' in: %s", text, node_output(&rig->host));
}
