// A line for the `keep` command, and then the settings file that it changes.
#include "shared/settings/settings_file.h"
#include "tests/fuzz/fuzz.h"

static const char FILE_NAME[] = "client.ini";

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    static const char *const texts[] = {
        "client.name Player #1\n\xef\xbb\xbf; mine\r\n[ Client ]\r\n name = \"a b\" ; why\r\n",
        "client.volume=3\n[client]\nstall: 2s:5s\ncatch_up_speed = 1.5 # fast\n[window]",
        "\nclient.net_sim = delay=1ms,jitter=2ms,loss=5%,burst=3,duplicate=1%,rate=2Mbit,queue=1s",
        "client.net_sim =",
        "client.hint off\nserver.content = .\nrun.password_file = client.ini\nrun.exec = quit\n",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        const char *name = setting->name, *value = setting->initial ? setting->initial : "1";
        const int dot = (int)strcspn(name, ".");
        seed_begin(seeds);
        fprintf(seeds->file, "%s %s\n[%.*s]\n%s = %s\n", name, value, dot, name, name + dot + 1,
                value);
    }
}

static bool load(Settings *settings, Error *error) {
    settings_init(settings);
    settings->file = path_format("%s", FILE_NAME);
    return settings_load_file(settings, FILE_NAME, error);
}

// A file that opened before still does, and has the new value.
static void check_keeping(Settings *settings, const char *assignment) {
    Error error;
    if (!settings_keep(settings, PROGRAM_CLIENT, assignment, &error)) return;
    if (!load(settings, &error)) fail_msg("after keep: %s", error.text);
    const char *value;
    const Setting *setting = settings_split(assignment, &value, &error);
    assert_true(settings_has_value(settings, setting, value));
}

static void run(void *fixture, Feed feed) {
    (void)fixture;
    Bytes text = feed_text(feed_until(&feed, '\n'));
    feed_to_file(feed, FILE_NAME);
    Settings settings;
    Error error;
    if (load(&settings, &error)) check_keeping(&settings, (const char *)text.data);
    bytes_free(&text);
}

const FuzzTarget FUZZ_SETTINGS = {"settings", 2048,       1500,
                                  .sow = sow, .run = run, .writes_files = true};
