#include "shared/settings/options.h"

#include <getopt.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/settings/run_mode.h"
#include "shared/settings/settings_file.h"

// What getopt returns. A setting's own option is OPTION_SETTING plus its index.
enum { OPTION_HELP = 256, OPTION_VERSION, OPTION_CONFIG, OPTION_SET, OPTION_SETTING };

// In the order of the enum.
const FixedOption FIXED_OPTIONS[FIXED_OPTION_COUNT] = {
    {"help", NULL, "list the options and settings, and exit"},
    {"version", NULL, "print the version, the games and their rules' fingerprints, and exit"},
    {"config", "FILE", "read settings from this INI file; empty for none"},
    {"set", "SECTION.KEY=VALUE", "change a setting"},
};

const char *program_name(Program program) {
    return program == PROGRAM_SERVER ? "tickwarp-server" : "tickwarp";
}

static struct option option_of(const char *name, const char *argument, int value) {
    return (struct option){name, argument ? required_argument : no_argument, NULL, value};
}

static struct option *list_options(Program program) {
    struct option *options = NEW(struct option, FIXED_OPTION_COUNT + SETTING_COUNT + 1);
    struct option *next = options;
    for (int i = 0; i < FIXED_OPTION_COUNT; i++)
        *next++ = option_of(FIXED_OPTIONS[i].option, FIXED_OPTIONS[i].argument, OPTION_HELP + i);
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (SETTINGS[i].option && SETTINGS[i].programs & program)
            *next++ = option_of(SETTINGS[i].option, SETTINGS[i].argument, OPTION_SETTING + (int)i);
    return options;
}

// The first pass over the options checks their usage and loads the settings file. The second pass,
// apply_options(), overrides the file's values.
static OptionsResult load_file(Settings *settings, Program program, int argc, char **argv,
                               const struct option *options, Error *error) {
    const char *chosen = NULL;
    optind = 0;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == OPTION_HELP || option == 'h') return OPTIONS_HELP;
        if (option == OPTION_VERSION) return OPTIONS_VERSION;
        if (option == OPTION_CONFIG) chosen = optarg;
        if (option != ':' && option != '?') continue;
        if (option == ':')
            error_format(error, "%s needs a value", argv[optind - 1]);
        else if (optopt >= OPTION_HELP)
            error_format(error, "%.*s takes no value", (int)strcspn(argv[optind - 1], "="),
                         argv[optind - 1]);
        else if (optopt > 0)
            error_format(error, "unknown option -%c", optopt);
        else
            error_format(error, "unknown option %s", argv[optind - 1]);
        return OPTIONS_WRONG_USAGE;
    }
    const Path folder = path_of_user_folder(FOLDER_CONFIG);
    const Path usual =
        path_format("%s/%s.ini", folder.text, program == PROGRAM_SERVER ? "server" : "client");
    if (chosen || folder.text[0]) settings->file = chosen ? path_from_home(chosen) : usual;
    if (chosen ? *chosen == '\0' : file_is_missing(settings->file.text)) return OPTIONS_RUN;
    return settings_load_file(settings, settings->file.text, error) ? OPTIONS_RUN
                                                                    : OPTIONS_BAD_FILE;
}

static bool apply_set(Settings *settings, Program program, const char *assignment, Error *error) {
    const char *value;
    const Setting *setting = settings_split(assignment, &value, error);
    if (!setting) return false;
    settings->given[setting - SETTINGS] = true;
    return settings_assign(settings, program, false, assignment, error);
}

static bool apply_options(Settings *settings, Program program, int argc, char **argv,
                          const struct option *options, Error *error) {
    optind = 0;
    for (int option; (option = getopt_long(argc, argv, ":", options, NULL)) != -1;) {
        if (option == OPTION_SET && !apply_set(settings, program, optarg, error)) return false;
        if (option < OPTION_SETTING) continue;
        const Setting *setting = &SETTINGS[option - OPTION_SETTING];
        settings->given[option - OPTION_SETTING] = true;
        if (!settings_apply(settings, setting, setting->argument ? optarg : "on", error))
            return FAIL(error, "--%s: %s", setting->option, error->text);
    }
    if (argc - optind > 1) return FAIL(error, "unexpected argument '%s'", argv[optind + 1]);
    const bool has_argument = optind < argc;
    const bool hosting = run_mode_of(settings, program) == RUN_DEDICATED;
    const char *url = has_argument ? argv[optind] : hosting ? settings->server.map : "";
    if (!text_copy(settings->url, sizeof settings->url, url))
        return FAIL(error, "the URL is over %zu bytes long", sizeof settings->url - 1);
    return run_mode_check_options(settings, program, has_argument, error);
}

OptionsResult options_parse(Settings *settings, Program program, int argc, char **argv,
                            Error *error) {
    settings_init(settings);
    struct option *options = list_options(program);
    OptionsResult result = load_file(settings, program, argc, argv, options, error);
    if (result == OPTIONS_RUN && !apply_options(settings, program, argc, argv, options, error))
        result = OPTIONS_WRONG_USAGE;
    memory_free(options);
    return result;
}

static void print_setting(FILE *out, const char *usage, const Setting *setting) {
    fprintf(out, "  %-28s %s", usage, setting->help);
    if (setting->argument && setting->initial) fprintf(out, " (%s)", setting->initial);
    fputc('\n', out);
}

void options_print_help(Program program, FILE *out) {
    fputs(program == PROGRAM_SERVER
              ? "Usage: tickwarp-server [MAP] [options]\n"
                "Hosts a match. MAP is the name of a map that ships, or the path of a .tmx file.\n"
              : "Usage: tickwarp [HOST[:PORT] | MAP] [options]\n"
                "Joins a server, or plays a map on this machine against bots.\n"
                "With neither, it opens the menu.\n",
          out);
    fputs("\nOptions (and defaults):\n", out);
    char usage[64];
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        if (!(setting->programs & program) || !setting->option) continue;
        snprintf(usage, sizeof usage, "--%s %s", setting->option,
                 setting->argument ? setting->argument : "");
        print_setting(out, usage, setting);
    }
    for (const FixedOption *it = FIXED_OPTIONS; it < FIXED_OPTIONS + FIXED_OPTION_COUNT; it++) {
        snprintf(usage, sizeof usage, "--%s %s", it->option, it->argument ? it->argument : "");
        fprintf(out, "  %-28s %s\n", usage, it->help);
    }
    fputs("\nSettings, for --set and the INI file:\n", out);
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        if (!(setting->programs & program)) continue;
        if (setting->option)
            fprintf(out, "  %-28s as --%s\n", setting->name, setting->option);
        else
            print_setting(out, setting->name, setting);
    }
    fputs("\nStandard input takes console commands: type help.\n", out);
}
