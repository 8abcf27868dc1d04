#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "shared/settings/options.h"
#include "shared/system/clock.h"
#include "tests/support/assert_text.h"
#include "tests/support/scratch.h"

typedef struct {
    OptionsResult result;
    Settings settings;
    Error error;
} Parsed;

// Splits `line` at spaces. The scratch folder stands in for the user's settings folder.
static Parsed parse(const Scratch *scratch, Program program, const char *line) {
    assert_int_equal(setenv("XDG_CONFIG_HOME", scratch->folder.text, 1), 0);
    Path words = path_format("program %s", line);
    char *argv[32] = {0}, *rest;
    int argc = 0;
    while ((argv[argc] = strtok_r(argc == 0 ? words.text : NULL, " ", &rest)))
        argc++;
    Parsed parsed = {0};
    parsed.result = options_parse(&parsed.settings, program, argc, argv, &parsed.error);
    return parsed;
}

static Parsed parse_file(const Scratch *scratch, const char *text) {
    scratch_write(scratch, "tickwarp/client.ini", text);
    return parse(scratch, PROGRAM_CLIENT, "");
}

static void test_the_table_is_consistent(void **state) {
    (void)state;
    Error error;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        assert_ptr_equal(settings_find(setting->name, &error), setting);
        for (const Setting *other = SETTINGS; other < setting; other++) {
            assert_int_not_equal(other->offset, setting->offset);
            if (other->option && setting->option && other->programs & setting->programs)
                assert_string_not_equal(other->option, setting->option);
        }
    }
}

static void test_help_names_each_setting_of_its_program(void **state) {
    (void)state;
    for (Program program = PROGRAM_SERVER; program <= PROGRAM_CLIENT; program++) {
        char help[1 << 13] = "";
        FILE *out = fmemopen(help, sizeof help - 1, "w");
        options_print_help(program, out);
        fclose(out);
        for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++)
            assert_int_equal(strstr(help, setting->name) != NULL,
                             (setting->programs & program) != 0);
    }
}

static void test_defaults(void **state) {
    const Parsed parsed = parse(*state, PROGRAM_SERVER, "");
    assert_int_equal(parsed.result, OPTIONS_RUN);
    assert_string_equal(parsed.settings.server.bind, "::");
    assert_int_equal(parsed.settings.server.port, 7777);
    assert_int_equal(parsed.settings.server.max_players, 64);
    assert_int_equal(parsed.settings.client.catch_up, CATCH_UP_FAST_FORWARD);
    assert_int_equal(parsed.settings.client.stall_on, STALL_ON_MINIMISE);
}

static void test_options_of_each_kind(void **state) {
    const Parsed parsed =
        parse(*state, PROGRAM_CLIENT,
              "--bot --name=ann localhost --stall 1s:2s --stall 0:250ms --catch-up SKIP "
              "--catch-up-speed 2.5 --net-sim delay=100ms,loss=50% --exec a --exec b;c "
              "--duration 1m --set Window.Width=640");
    const Settings *settings = &parsed.settings;
    assert_int_equal(parsed.result, OPTIONS_RUN);
    assert_string_equal(settings->url, "localhost");
    assert_string_equal(settings->client.name, "ann");
    assert_true(settings->client.bot && !settings->client.headless);
    assert_int_equal(settings->client.stalls.count, 2);
    assert_int_equal(settings->client.stalls.items[0].at_us, SECOND_US);
    assert_int_equal(settings->client.stalls.items[1].length_us, 250000);
    assert_int_equal(settings->client.catch_up, CATCH_UP_SKIP);
    assert_true(settings->client.catch_up_speed == 2.5 && settings->client.net_sim.loss == 0.5);
    assert_int_equal(settings->client.net_sim.delay_us, 100000);
    assert_string_equal(settings->run.exec, "a\nb;c\n");
    assert_int_equal(settings->run.duration_us, MINUTE_US);
    assert_int_equal(settings->window.width_px, 640);
}

static void test_wrong_usage_names_its_cause(void **state) {
    static const char *const rows[][2] = {
        {"--warp", "unknown option --warp"},
        {"-xy", "unknown option -x"},
        {"--port 1", "unknown option --port"},
        {"--name", "--name needs a value"},
        {"--headless=yes", "--headless takes no value"},
        {"--name a\tb", "control characters"},
        {"--name 012345678901234567890123456789012345678901234567", "over 47 bytes"},
        {"one two", "unexpected argument 'two'"},
        {"--count 1025", "--count: '1025'"},
        {"--stall 5s", "AT:FOR"},
        {"--stall 1s:5", "'5' is not a time"},
        {"--draw-cost 11s", "from 0s to 10s"},
        {"--catch-up-speed 1", "over 1"},
        {"--catch-up-speed nan", "'nan'"},
        {"--net-sim loss=5", "0% to 100%"},
        {"--net-sim lag=5ms", "'lag' is not one of"},
        {"--net-sim delay", "KEY=VALUE"},
        {"--set client.name", "needs a value"},
        {"--set server.port=1", "other program"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Parsed parsed = parse(*state, PROGRAM_CLIENT, rows[i][0]);
        assert_text_contains(parsed.error.text, rows[i][1]);
        assert_int_equal(parsed.result, OPTIONS_WRONG_USAGE);
    }
}

static void test_an_option_that_the_run_would_ignore_is_refused(void **state) {
    static const struct {
        Program program;
        const char *line, *message;
    } rows[] = {
        {PROGRAM_SERVER, "--check lobby --bots 3", "--bots: it has no effect with --check"},
        {PROGRAM_SERVER, "--check lobby --duration 1s", "--duration: it has no effect"},
        {PROGRAM_SERVER, "--check lobby garden", "unexpected argument 'garden' with --check"},
        {PROGRAM_SERVER, "--check lobby --cook garden", "--check: it has no effect with --cook"},
        {PROGRAM_SERVER, "--query --check lobby", "--check: it has no effect with --query"},
        {PROGRAM_SERVER, "--query --port 5 localhost", "when a host is named"},
        {PROGRAM_SERVER, "--admin status --exec quit", "--exec: it has no effect with --admin"},
        {PROGRAM_SERVER, "--set server.map=lobby garden", "both name the first map"},
        {PROGRAM_SERVER, "--bots 9 --max-players 8", "9 bots do not fit in 8 seats"},
        {PROGRAM_CLIENT, "--query --net-sim delay=1s", "--net-sim: it has no effect with --query"},
        {PROGRAM_CLIENT, "--render-map lobby a.png --bot", "no effect with --render-map"},
        {PROGRAM_CLIENT, "--headless --stall-on focus", "--stall-on: it has no effect with --head"},
        {PROGRAM_CLIENT, "--headless --set keys.fire=Q", "keys.fire: it has no effect"},
        {PROGRAM_CLIENT, "--count 2 --set client.volume=5", "no effect with --count"},
        {PROGRAM_CLIENT, "--count 2 --set client.bot=off", "cannot be off"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Parsed parsed = parse(*state, rows[i].program, rows[i].line);
        assert_text_contains(parsed.error.text, rows[i].message);
        assert_int_equal(parsed.result, OPTIONS_WRONG_USAGE);
    }
}

static void test_what_a_run_obeys_or_finds_in_its_file_is_accepted(void **state) {
    scratch_write(*state, "tickwarp/server.ini", "[server]\nbots=3\nmap=garden\n");
    scratch_write(*state, "tickwarp/client.ini", "[client]\nvolume=5\nname=ann\n");
    static const struct {
        Program program;
        const char *line;
    } rows[] = {
        {PROGRAM_SERVER, "--check lobby --content ."},
        {PROGRAM_SERVER, "--query --bind 127.0.0.1 --port 5 --duration 1s"},
        {PROGRAM_SERVER, "lobby --bots 8 --max-players 8"},
        {PROGRAM_CLIENT, "--query localhost"},
        {PROGRAM_CLIENT, "--headless --stall-on never --set window.width=640"},
        {PROGRAM_CLIENT, "--count 2 --headless --bot"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Parsed parsed = parse(*state, rows[i].program, rows[i].line);
        if (parsed.result != OPTIONS_RUN) fail_msg("%s: %s", rows[i].line, parsed.error.text);
    }
}

static void test_only_live_settings_change_while_running(void **state) {
    (void)state;
    Settings settings;
    Error error;
    settings_init(&settings);
    assert_true(settings_assign(&settings, PROGRAM_SERVER, true, "server.bots = 3", &error));
    assert_false(settings_assign(&settings, PROGRAM_SERVER, true, "server.bots -1", &error));
    assert_int_equal(settings.server.bots, 3);
    assert_false(settings_assign(&settings, PROGRAM_SERVER, true, "server.port 1", &error));
    assert_text_contains(error.text, "start-up");
}

static void test_options_override_the_file_wherever_they_stand(void **state) {
    scratch_write(*state, "tickwarp/server.ini", "[server]\nport=1\n");
    const Path file = scratch_write(*state, "other.ini", "[server]\nbots=2\nmax_players=3\n");
    const Parsed parsed =
        parse(*state, PROGRAM_SERVER, path_format("--bots 1 --config %s", file.text).text);
    assert_int_equal(parsed.settings.server.bots, 1);
    assert_int_equal(parsed.settings.server.max_players, 3);
    assert_int_equal(parsed.settings.server.port, 7777); // A chosen file replaces the usual one.
}

static void test_files_as_people_save_them(void **state) {
    static const char *const files[] = {
        "[client]\nname=Zoë #1\nmax_fps=30",
        "[client]\r\nname = Zoë #1\r\n\r\nmax_fps = 30\r\n",
        "[client]\rname = Zoë #1\rmax_fps = 30\r",
        "\xef\xbb\xbf[client]\nname = Zoë #1\nmax_fps = 30\n",
        "[Client]\nNAME = Zoë #1\nMax_FPS = 30\n",
        "  [client]\n    name = Zoë #1\n\tmax_fps = 30\n",
        "[ client ] \nname \t=  Zoë #1  \nmax_fps: 30 \n",
        "; mine\n# caf\xe9\n[client] ; me\nname = Zoë #1 ; me\nmax_fps = 30 # slow\n",
        "[client]\nname = \"Zoë #1\"\nmax_fps = \"30\"\n",
        "client.name = Zoë #1\nclient.max_fps = 30\n[server]\nport = 1\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Parsed parsed = parse_file(*state, files[i]);
        if (parsed.result != OPTIONS_RUN) fail_msg("file %zu: %s", i, parsed.error.text);
        assert_string_equal(parsed.settings.client.name, "Zoë #1");
        assert_int_equal(parsed.settings.client.max_fps, 30);
    }
}

static void test_a_value_is_as_long_as_its_setting_allows(void **state) {
    const Path trust = path_format("%02000d", 7);
    const Parsed parsed = parse_file(
        *state,
        path_format("[server]\ntrust = %s ; %0300d\n[run]\nexec = \"say a ; quit\" ; \"b\"\n",
                    trust.text, 0)
            .text);
    assert_string_equal(parsed.settings.server.trust, trust.text);
    assert_string_equal(parsed.settings.run.exec, "say a ; quit\n");
}

static void test_paths_start_from_the_file_or_the_home_folder(void **state) {
    const Scratch *scratch = *state;
    setenv("HOME", scratch->folder.text, 1);
    scratch_write(scratch, "tickwarp/my secret", "\xef\xbb\xbf beside \r\nmore");
    scratch_write_bytes(scratch, "admin", "\xff\xfe\x0a\x01x\0\r\0\n\0", 10);
    scratch_write(scratch, "tickwarp/garden/a.tmx", "");
    const Parsed parsed =
        parse_file(*state, "[run]\npassword_file = my secret\nadmin_file = ~/admin\n"
                           "events = ~/log\n[server]\nmap = garden/a.tmx?bots=1\n"
                           "rotation = garden,garden/a.tmx, not/there.tmx\n");
    const Settings *settings = &parsed.settings;
    assert_string_equal(settings->run.password, "beside");
    assert_string_equal(settings->run.admin_secret, "Ċx");
    const Path log = scratch_path(scratch, "log"),
               map = scratch_path(scratch, "tickwarp/garden/a.tmx");
    const Path url = path_format("%s?bots=1", map.text);
    const Path rotation = path_format("garden,%s,not/there.tmx", map.text);
    assert_string_equal(settings->run.events.text, log.text);
    assert_string_equal(settings->server.map, url.text);
    assert_string_equal(settings->server.rotation, rotation.text);
}

static void test_a_bad_file_is_refused_with_its_line(void **state) {
    const Path long_line = path_format("; %0300d\n[client]\nname = %0300d\n", 0, 0);
    const char *const rows[][2] = {
        {"[client]\r\n\r\nnmae = x\r\n", "client.ini:3: there is no setting 'client.nmae'"},
        {"[server]\nmax_players = 9999\n", "client.ini:2: server.max_players: '9999'"},
        {"[client]\nheadless\nnmae = x\n", "client.ini:2: expected [section] or key = value"},
        {"[server]\nneighbours = a=b, garden:7778\n", "'garden:7778' is not MAP=HOST"},
        {"[client\n", "client.ini:1: expected"},
        {"[client]\nname = a\n\fb", "client.ini:3: expected [section] or key = value"},
        {"[client]\nname = Zo\xeb\n", "client.ini:2: client.name: a name is UTF-8"},
        {"[server]\nport = 7\xc2\xa0"
         "777\n",
         "it has a no-break space"},
        {long_line.text, "client.ini:3: client.name: it is over 47 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Parsed parsed = parse_file(*state, rows[i][0]);
        assert_text_contains(parsed.error.text, rows[i][1]);
        assert_int_equal(parsed.result, OPTIONS_BAD_FILE);
    }
}

static void test_a_file_that_cannot_be_read_is_refused(void **state) {
    scratch_write_bytes(*state, "tickwarp/client.ini", "[\0c\0", 4);
    Parsed parsed = parse(*state, PROGRAM_CLIENT, "");
    assert_text_contains(parsed.error.text, "not UTF-8");
    parsed = parse(*state, PROGRAM_CLIENT,
                   path_format("--config %s", scratch_path(*state, "lost.ini").text).text);
    assert_text_contains(parsed.error.text, "lost.ini");
    assert_int_equal(parsed.result, OPTIONS_BAD_FILE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_table_is_consistent),
        cmocka_unit_test(test_help_names_each_setting_of_its_program),
        SCRATCH_TEST(test_defaults),
        SCRATCH_TEST(test_options_of_each_kind),
        SCRATCH_TEST(test_wrong_usage_names_its_cause),
        SCRATCH_TEST(test_an_option_that_the_run_would_ignore_is_refused),
        SCRATCH_TEST(test_what_a_run_obeys_or_finds_in_its_file_is_accepted),
        cmocka_unit_test(test_only_live_settings_change_while_running),
        SCRATCH_TEST(test_options_override_the_file_wherever_they_stand),
        SCRATCH_TEST(test_files_as_people_save_them),
        SCRATCH_TEST(test_a_value_is_as_long_as_its_setting_allows),
        SCRATCH_TEST(test_paths_start_from_the_file_or_the_home_folder),
        SCRATCH_TEST(test_a_bad_file_is_refused_with_its_line),
        SCRATCH_TEST(test_a_file_that_cannot_be_read_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
