define HELP
make            build both programs into $(BUILD)/bin; installs nothing
make server     only the server, which needs no SDL
make client     only the client
make run      * play against bots, and watch a stall being caught up
make demo     * the stall lab: the catch-up modes side by side
make linked   * two servers, with a portal from each to the other
make new-game NAME=mine   write games/mine/, a small game to start your own from
make web      * host a match that browsers can join, and print its link
make web-client * only build the browser client; web-test runs it in Chromium
make test     * run the tests, or some: TESTS="unit/test_url arena/test_rules"
make soak     * run the whole-game simulator on 10,000 seeds a game, then real programs for 20 minutes
make bench    * run the benchmarks, or some: BENCH="step cost"; DOCS=yes refreshes docs/performance.md
make fuzz     * fuzz every decoder, or some: TARGET="url server" SECONDS=300
make animation * record the README's animation from the stall lab
make content    generate the art, the sounds and the maps again
make reference  generate docs/settings.md, the sample settings and the man pages' lists again
make rules-files  list the source that the engine's fingerprint covers, or a game's: GAME=arena
make format     apply clang-format
make lint       check formatting, includes, docs and scripts; run clang-tidy and gcc -fanalyzer
make install    install both under PREFIX ($(PREFIX)), staged in DESTDIR if that is set
make install-server, make uninstall   likewise
make dist       pack the source into $(DIST).tar.gz
make clean      remove $(BUILD); distclean also removes tarballs and editors' indexes

* first installs any Debian packages that it lacks, with sudo if need be.
CC, CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS are yours to set. BUILD=dir keeps a variant apart.
endef

VERSION := 0.2.0
DIST := tickwarp-$(VERSION)
BUILD ?= build
export PREFIX ?= /usr/local

# Installing takes the last build's variables unless given others, so that `sudo make install` after
# `make CC=clang` builds nothing again as root.
USER_VARIABLES := CC CPPFLAGS CFLAGS LDFLAGS LDLIBS PKG_CONFIG
recall = $(if $(filter default undefined,$(origin $(1))),$(eval $(1) := $$(file <$(BUILD)/given/$(1))))
ifneq ($(filter install install-server,$(MAKECMDGOALS)),)
$(foreach name,$(notdir $(wildcard $(BUILD)/given/*)),$(call recall,$(name)))
endif

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Flags ----------------------------------------------------------------------------------------

# scripts/deps holds the table of what each goal needs.
DEPS := CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' scripts/deps
pkg_config = $(shell $(PKG_CONFIG) $(1) $$($(DEPS) modules $(2)) 2>/dev/null)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2 \
            -Wstrict-prototypes -Wmissing-prototypes
# Asked goal by goal, since pkg-config gives nothing if one module is missing.
LIBRARY_CFLAGS := $(foreach goal,server client test,$(call pkg_config,--cflags,$(goal)))
# Libraries' headers count as system headers, so that our warnings stay ours.
REQUIRED_CFLAGS := -std=c11 -D_GNU_SOURCE -I. -pthread $(WARNINGS) \
                   $(patsubst -I%,-isystem%,$(sort $(LIBRARY_CFLAGS)))
COMPILE = $(CC) $(REQUIRED_CFLAGS) $(CPPFLAGS) $(CFLAGS)

# Files ----------------------------------------------------------------------------------------

C_FILES := $(sort $(shell find $(wildcard client content games packaging protocol server shared template tests web) -name '*.[ch]'))
SOURCES := $(filter %.c,$(C_FILES))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter $(1),$(SOURCES)))
library_objects = $(filter-out %/main.o,$(call objects,$(1)))

# A game is a folder. The first is the default, and the engine's tests have one of their own.
GAME_FOLDERS := $(patsubst %/,%,$(wildcard games/arena/) $(filter-out games/arena/,$(sort $(wildcard games/*/))))
GAME_FOLDERS := $(foreach folder,$(GAME_FOLDERS),$(if $(filter $(folder)/%,$(SOURCES)),$(folder)))
TEST_GAME_FOLDER := $(if $(filter tests/game/%,$(SOURCES)),tests/game)

# Each takes a list of games' folders. What is neither view, server, tests nor content is in both programs.
view_files = $(filter $(foreach part,view.c view.h view/%,$(addsuffix /$(part),$(1))),$(C_FILES))
server_files = $(filter $(foreach part,server.c server.h server/%,$(addsuffix /$(part),$(1))),$(C_FILES))
common_files = $(filter-out $(call view_files,$(1)) $(call server_files,$(1)) $(addsuffix /tests/%,$(1)) \
                            $(addsuffix /content/%,$(1)),$(filter $(addsuffix /%,$(1)),$(C_FILES)))

# Three sets of games are linked: "shipped", "test", and "every" for both. These take a set's name.
folders_shipped := $(GAME_FOLDERS)
folders_test := $(TEST_GAME_FOLDER)
folders_every := $(GAME_FOLDERS) $(TEST_GAME_FOLDER)
games_part = $(call objects,$(call $(2)_files,$(folders_$(1)))) $(BUILD)/obj/lists/$(1)/$(2).o
games_for_server = $(call games_part,$(1),common) $(call games_part,$(1),server)
games_for_client = $(call games_part,$(1),common) $(call games_part,$(1),view)
games_for_tests = $(call games_for_server,$(1)) $(call games_part,$(1),view)

COMMON_OBJECTS := $(call objects,shared/% protocol/%) $(BUILD)/obj/version.o
COMMON := $(BUILD)/lib/common.a
SERVER := $(BUILD)/lib/server.a
CLIENT := $(BUILD)/lib/client.a
SUPPORT := $(BUILD)/lib/support.a
CONTENT := $(BUILD)/content-links
PROGRAMS := $(BUILD)/bin/tickwarp-server $(BUILD)/bin/tickwarp
PROGRAMS_FOR_TESTS := $(PROGRAMS:$(BUILD)/%=$(BUILD)/tests/%)

# The programs under tests/ that play every game, as patterns. The rest link only the test game.
ON_EVERY_GAME := scenario/test_simulator unit/test_every_game unit/test_recording unit/test_sync_test \
                 determinism/% fuzz/%
set_of = $(if $(filter $(ON_EVERY_GAME),$(1)),every,test)

# Any test finds the programs that have its games in ../bin, and their content in ../share. So
# tests/unit/test_url.c becomes tests/unit/test_url, and games/arena/tests/test_rules.c becomes
# tests-arena/test_rules. TESTS names them unit/test_url and arena/test_rules.
game_of = $(word 2,$(subst /, ,$(1)))
GAME_TEST_SOURCES := $(filter $(addsuffix /tests/%,$(GAME_FOLDERS)),$(SOURCES))
game_programs = $(foreach file,$(GAME_TEST_SOURCES),\
                    $(if $(filter $(1),$(notdir $(file))),$(call game_of,$(file))/$(notdir $(file:.c=))))
program_path = $(foreach name,$(1),$(BUILD)/tests$(if $(wildcard tests/$(name).c),/,-)$(name))

# The slowest kinds go first, so that the quick ones fill in beside them.
TESTS := $(patsubst tests/%.c,%,$(foreach kind,e2e scenario,$(wildcard tests/$(kind)/test_*.c))) \
         $(call game_programs,test_%) $(patsubst tests/%.c,%,$(wildcard tests/unit/test_*.c))
TEST_PROGRAMS := $(call program_path,$(TESTS))
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c)) \
                  $(call program_path,$(call game_programs,bench_%))
CONTENT_FOLDERS := $(patsubst %/tool/main.c,%,$(filter %content/tool/main.c,$(SOURCES)))

# Goals ----------------------------------------------------------------------------------------

INSTALLING_GOALS := run demo linked animation test check soak bench fuzz
.PHONY: all server client test-programs bench-programs $(INSTALLING_GOALS)
.PHONY: new-game content content-tools reference format lint lint-code rules-files help FORCE
.PHONY: install install-server uninstall dist clean distclean
.SECONDARY: $(call objects,%)
.DELETE_ON_ERROR:

all: server client
server: $(BUILD)/bin/tickwarp-server
client: $(BUILD)/bin/tickwarp
test-programs: $(TEST_PROGRAMS) $(BUILD)/tests/determinism/export
bench-programs: $(BENCH_PROGRAMS) $(PROGRAMS)

# These goals build in a second make, which runs in parallel and sees what was just installed.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
ifneq ($(filter $(INSTALLING_GOALS) web web-client web-test lint clean distclean uninstall,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

# With setpriv, the script is told to end even if make is killed outright.
run demo linked animation:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) all
	@exec setpriv --pdeathsig TERM scripts/$@ $(BUILD)

check: test
test:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) test-programs
	@scripts/test $(TEST_PROGRAMS)

soak:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) all web-site $(BUILD)/tests/scenario/test_simulator $(BUILD)/soak/processes
	TICKWARP_SEEDS=10000 $(BUILD)/tests/scenario/test_simulator
	$(BUILD)/soak/processes

bench:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) bench-programs web-site
	tests/bench/run $(BUILD)

# Only a NAME on the command line counts, because some systems set NAME in the environment.
new-game:
	@scripts/new-game "$(if $(filter command,$(origin NAME)),$$NAME)" $(BUILD)

content: content-tools
	$(foreach folder,$(CONTENT_FOLDERS),$(BUILD)/tools/$(folder) $(folder) &&) true
content-tools: $(addprefix $(BUILD)/tools/,$(CONTENT_FOLDERS))

reference: $(BUILD)/tools/reference
	$< .

format:
	@$(DEPS) check $@
	@clang-format -i $(C_FILES)

lint:
	@$(DEPS) check $@
	@clang-format --dry-run -Werror $(C_FILES)
	@scripts/check-includes
	@scripts/check-docs
	@shellcheck -x scripts/* .ci/run tests/*/run
	@mandoc -T lint -W warning packaging/*.6
	@$(MAKE) $(PARALLEL) --keep-going --output-sync lint-code

lint-code: $(addprefix tidy/,$(SOURCES)) $(addprefix analyze/,$(filter-out tests/% template/tests/% $(GAME_TEST_SOURCES),$(SOURCES)))
tidy/%: FORCE
	@clang-tidy --quiet $* -- $(REQUIRED_CFLAGS) $(CPPFLAGS) -fno-caret-diagnostics
analyze/%: FORCE
	@gcc $(REQUIRED_CFLAGS) $(CPPFLAGS) -O2 -fanalyzer -Werror -S -o /dev/null $*

install: all
	@scripts/install all $(BUILD)
install-server: server
	@scripts/install server $(BUILD)
uninstall:
	@scripts/install remove

dist:
	@scripts/dist $(DIST) $(BUILD)

clean:
	rm -rf $(BUILD)
distclean: clean
	rm -rf tickwarp-*.tar.gz compile_commands.json .cache

help:
	@:$(info $(HELP))

# Building -------------------------------------------------------------------------------------

announce = mkdir -p $(@D) && echo "  $(1)"
link = $(call announce,LD $@) && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ \
       $(filter %.o,$^) -Wl,--start-group $(filter %.a,$^) -Wl,--end-group \
       $(call pkg_config,--libs,$(1)) -lm -pthread $(LDLIBS)

# The programs are linked from objects, not archives, so that a symbol defined twice is an error.
$(BUILD)/bin/tickwarp-server: $(call games_for_server,shipped)
$(BUILD)/bin/tickwarp: $(call games_for_client,shipped)
$(BUILD)/tests/bin/tickwarp-server: $(call games_for_server,$(call set_of,e2e/))
$(BUILD)/tests/bin/tickwarp: $(call games_for_client,$(call set_of,e2e/))
$(filter %-server,$(PROGRAMS) $(PROGRAMS_FOR_TESTS)): $(call objects,server/%) $(COMMON_OBJECTS) \
                                                      $(BUILD)/file-list | $(CONTENT)
	@$(call link,server)
$(filter %/tickwarp,$(PROGRAMS) $(PROGRAMS_FOR_TESTS)): $(call objects,client/%) $(COMMON_OBJECTS) \
                                                        $(BUILD)/file-list | $(CONTENT)
	@$(call link,client)

$(BUILD)/tools/reference: $(call objects,packaging/%) $(call games_part,shipped,common) $(COMMON)
	@$(call link,reference)
$(BUILD)/tests/unit/test_reference: $(call library_objects,packaging/%)
$(addprefix $(BUILD)/tests/,$(filter e2e/%,$(TESTS))): | $(PROGRAMS) $(PROGRAMS_FOR_TESTS)

# A game's tool may use the parts of the engine's, in content/tool/.
define content_tool
$(BUILD)/tools/$(1): $(call objects,$(1)/tool/%) $(call games_part,shipped,common) \
                     $(BUILD)/lib/content-tool.a $(COMMON)
	@$$(call link,content)
endef
$(foreach folder,$(CONTENT_FOLDERS),$(eval $(call content_tool,$(folder))))

# test_program PROGRAM, SOURCE, SET OF GAMES, FURTHER PREREQUISITES
define test_program
$(1): $(call objects,$(2)) $(call games_for_tests,$(3)) $(4) $(SUPPORT) $(CLIENT) $(SERVER) $(COMMON) | $(CONTENT)
	@$$(call link,test)
endef
$(foreach file,$(wildcard $(patsubst %,tests/%/*.c,unit scenario e2e bench) tests/determinism/export.c),\
    $(eval $(call test_program,$(BUILD)/$(file:.c=),$(file),$(call set_of,$(file:tests/%.c=%)))))
$(eval $(call test_program,$(BUILD)/soak/processes,tests/soak/processes.c,every))

# A game's tests may use the other files in its tests/, and may start the programs.
define game_tests
$(BUILD)/lib/tests-$(1).a: $(call objects,$(foreach file,$(filter games/$(1)/%,$(GAME_TEST_SOURCES)),\
                               $(if $(filter test_% bench_%,$(notdir $(file))),,$(file))))
$(call program_path,$(filter $(1)/%,$(call game_programs,%))): | $(PROGRAMS) $(PROGRAMS_FOR_TESTS)
endef
$(foreach game,$(notdir $(GAME_FOLDERS)),$(eval $(call game_tests,$(game))))
$(foreach file,$(GAME_TEST_SOURCES),$(eval $(call test_program,\
    $(BUILD)/tests-$(call game_of,$(file))/$(notdir $(file:.c=)),$(file),every,\
    $(BUILD)/lib/tests-$(call game_of,$(file)).a)))

$(COMMON): $(COMMON_OBJECTS)
$(BUILD)/lib/content-tool.a: $(call library_objects,content/tool/%)
$(SERVER): $(call library_objects,server/%)
$(CLIENT): $(call library_objects,client/%)
$(SUPPORT): $(call library_objects,tests/support/%)
$(BUILD)/lib/%.a: $(BUILD)/file-list
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@$(call announce,CC $<) && $(COMPILE) -MMD -MP -c -o $@ $<
	@$(if $(filter $(addsuffix /%,$(folders_every)),$(filter-out $(GAME_TEST_SOURCES),$<)),,! grep -q FIELD_END $< ||) \
	    $(COMPILE) -E $< | scripts/check-schema $<

# The engine includes no game. It finds them in GAMES, GAME_VIEWS and GAME_SERVERS.
fingerprint_of = $(or $(shell scripts/fingerprint $(1)),$(error The rules have no fingerprint))
fingerprints = const uint64_t GAME_FINGERPRINTS[] = \
               {$(foreach folder,$(1),0x$(call fingerprint_of,$(call common_files,$(folder)))u,)};
LISTS := $(foreach set,shipped test every,$(patsubst %,$(BUILD)/obj/lists/$(set)/%,common view server))
$(LISTS:=.c): $(BUILD)/obj/lists/%.c: FORCE
	@$(call record,$(or $(shell scripts/list-games $(*F) $(folders_$(*D))),$(error Cannot list the games))\
	    $(if $(filter common,$(*F)),$(call fingerprints,$(folders_$(*D)))))
$(LISTS:=.o): %.o: %.c $(BUILD)/flags
	@$(COMPILE) -include shared/sim/game.h -MMD -MP -c -o $@ $<

# Lockstep needs the same rules on both ends, so the handshake compares hashes of their source: the
# engine's, of these files and all that they include, and the game's own (above).
RULES := $(filter shared/sim/% shared/geometry/%,$(C_FILES)) \
         protocol/tick_codec.c protocol/message.c shared/level/loader.c
$(BUILD)/fingerprint: FORCE
	@$(call record,$(call fingerprint_of,$(RULES)))
rules-files:
	@scripts/fingerprint --list $(if $(GAME),$(call common_files,games/$(GAME)),$(RULES))
$(BUILD)/obj/version.o: $(BUILD)/obj/version.c $(BUILD)/flags
	@$(COMPILE) -c -o $@ $<
$(BUILD)/obj/version.c: $(BUILD)/fingerprint Makefile
	@mkdir -p $(@D)
	@printf '#include "shared/base/version.h"\n%s\n%s\n' \
	    'const char TICKWARP_VERSION[] = "$(VERSION)";' \
	    "const uint64_t RULES_FINGERPRINT = 0x$$(cat $<)u;" >$@

# These are rewritten only when their text changes, so that new flags or a removed file leave
# nothing stale. All that is built waits for the first, which makes it the place to check the system.
record = mkdir -p $(@D) && text='$(subst ','\'',$(1))' && \
         { [ "$$text" = "$$(cat $@ 2>/dev/null || echo none)" ] || printf '%s\n' "$$text" >$@; }
$(BUILD)/flags: FORCE | $(addprefix $(BUILD)/given/,$(USER_VARIABLES))
	@$(DEPS) check $(or $(MAKECMDGOALS),all)
	@$(call record,$(COMPILE) $(LDFLAGS) $(LDLIBS))
$(BUILD)/file-list: FORCE
	@$(call record,$(C_FILES))
$(addprefix $(BUILD)/given/,$(USER_VARIABLES)): FORCE
	@$(call record,$($(@F)))

# A program finds its content in ../share/tickwarp, here as when installed. Tests find their own
# files in ../share/tests.
CONTENT_SOURCES := $(wildcard content/*/ $(addsuffix /content,$(GAME_FOLDERS) $(TEST_GAME_FOLDER)))
$(BUILD)/content-list: FORCE
	@$(call record,$(CONTENT_SOURCES))
$(CONTENT): $(BUILD)/content-list $(BUILD)/file-list
	@rm -rf $(BUILD)/share && mkdir -p $(BUILD)/share/tickwarp/games $(BUILD)/tests
	@$(foreach folder,$(filter content/%,$(CONTENT_SOURCES)),ln -sr $(folder) $(BUILD)/share/tickwarp &&) true
	@for folder in $(GAME_FOLDERS) $(TEST_GAME_FOLDER); do \
	    ln -sr $$folder/content $(BUILD)/share/tickwarp/games/$$(scripts/list-games name $$folder) || exit; done
	@ln -s ../../web/site $(BUILD)/share/tickwarp/web
	@ln -sr tests $(BUILD)/share && ln -sfn ../share $(BUILD)/tests/share && touch $@

# A container builds the server without tests/.
-include tests/fuzz/fuzz.mk
-include web/web.mk
-include $(patsubst %.c,$(BUILD)/obj/%.d,$(SOURCES)) $(LISTS:=.d)
