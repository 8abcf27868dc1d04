define HELP
make            build both programs into $(BUILD)/bin; installs nothing
make server     only the server, which needs no SDL
make client     only the client
make run      * play against bots, and watch a stall being caught up
make demo     * three windows, one for each catch-up mode
make linked   * two servers, with a portal from each to the other
make test     * run the tests, or some: TESTS="unit/test_url e2e/test_processes"
make soak     * run the whole-game simulator on 10,000 seeds, then real programs for 20 minutes
make bench    * run the benchmarks, or some: BENCH="step cost"; DOCS=yes refreshes docs/performance.md
make fuzz     * fuzz every decoder, or some: TARGET="url server" SECONDS=300
make content    generate the art, the sounds and the maps again
make reference  generate docs/settings.md, the sample settings and the man pages' lists again
make rules-files  list the source that the rules' fingerprint covers
make format     apply clang-format
make lint       check formatting, includes, docs and scripts; run clang-tidy and gcc -fanalyzer
make install    install both under PREFIX ($(PREFIX)), staged in DESTDIR if that is set
make install-server, make uninstall   likewise
make dist       pack the source into $(DIST).tar.gz
make clean      remove $(BUILD); distclean also removes tarballs and editors' indexes

* first installs any Debian packages that it lacks, with sudo if need be.
CC, CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS are yours to set. BUILD=dir keeps a variant apart.
endef

VERSION := 0.1.0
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

C_FILES := $(sort $(shell find $(wildcard client content games packaging protocol server shared tests) -name '*.[ch]'))
SOURCES := $(filter %.c,$(C_FILES))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter $(1),$(SOURCES)))
library_objects = $(filter-out %/main.o,$(call objects,$(1)))

COMMON := $(BUILD)/lib/common.a
SERVER := $(BUILD)/lib/server.a
CLIENT := $(BUILD)/lib/client.a
SUPPORT := $(BUILD)/lib/support.a
CONTENT := $(BUILD)/share/tickwarp
PROGRAMS := $(BUILD)/bin/tickwarp-server $(BUILD)/bin/tickwarp

# The slowest kinds go first, so that the quick ones fill in beside them.
TESTS := $(patsubst tests/%.c,%,$(foreach kind,e2e scenario unit,$(wildcard tests/$(kind)/test_*.c)))
TEST_PROGRAMS := $(addprefix $(BUILD)/tests/,$(TESTS))
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))

# Goals ----------------------------------------------------------------------------------------

INSTALLING_GOALS := run demo linked test check soak bench fuzz
.PHONY: all server client test-programs bench-programs $(INSTALLING_GOALS)
.PHONY: content reference format lint lint-code rules-files help FORCE
.PHONY: install install-server uninstall dist clean distclean
.SECONDARY: $(call objects,%)
.DELETE_ON_ERROR:

all: server client
server: $(BUILD)/bin/tickwarp-server
client: $(BUILD)/bin/tickwarp
test-programs: $(TEST_PROGRAMS)
bench-programs: $(BENCH_PROGRAMS) $(PROGRAMS)

# These goals build in a second make, which runs in parallel and sees what was just installed.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
ifneq ($(filter $(INSTALLING_GOALS) lint clean distclean uninstall,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

# With setpriv, the script is told to end even if make is killed outright.
run demo linked:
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
	@$(MAKE) $(PARALLEL) all $(BUILD)/tests/scenario/test_simulator $(BUILD)/tests/soak/processes
	TICKWARP_SEEDS=10000 $(BUILD)/tests/scenario/test_simulator
	$(BUILD)/tests/soak/processes

bench:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) bench-programs
	tests/bench/run $(BUILD)

content: $(BUILD)/tools/content
	$< content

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

lint-code: $(addprefix tidy/,$(SOURCES)) $(addprefix analyze/,$(filter-out tests/%,$(SOURCES)))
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
       $(filter-out %.a,$^) $(filter %.a,$^) \
       $(call pkg_config,--libs,$(1)) -lm -pthread $(LDLIBS)

$(BUILD)/bin/tickwarp-server: $(BUILD)/obj/server/main.o $(SERVER) $(COMMON) | $(CONTENT)
	@$(call link,server)
$(BUILD)/bin/tickwarp: $(BUILD)/obj/client/main.o $(CLIENT) $(COMMON) | $(CONTENT)
	@$(call link,client)
$(BUILD)/tools/content: $(call objects,content/tool/%) $(COMMON)
	@$(call link,content)
$(BUILD)/tools/reference: $(call objects,packaging/%) $(COMMON)
	@$(call link,reference)
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT) $(CLIENT) $(SERVER) $(COMMON) | $(BUILD)/tests/share
	@$(call link,test)
$(BUILD)/tests/unit/test_reference: $(call library_objects,packaging/%)
$(addprefix $(BUILD)/tests/,$(filter e2e/%,$(TESTS))): | $(PROGRAMS)

$(COMMON): $(call library_objects,shared/% protocol/% games/%) $(BUILD)/obj/version.o $(BUILD)/obj/games.o
$(SERVER): $(call library_objects,server/%)
$(CLIENT): $(call library_objects,client/%)
$(SUPPORT): $(call library_objects,tests/support/%)
$(BUILD)/lib/%.a: $(BUILD)/file-list
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@$(call announce,CC $<) && $(COMPILE) -MMD -MP -c -o $@ $<
	@! grep -q FIELD_END $< || $(COMPILE) -E $< | scripts/check-schema $<

# The engine includes no game. It finds them in this list, which has the default first.
GAMES := $(notdir $(wildcard games/arena) $(filter-out games/arena,$(wildcard games/*)))
$(BUILD)/obj/games.o: Makefile $(BUILD)/flags $(BUILD)/file-list
	@mkdir -p $(@D)
	@printf '%s\n' '#include "shared/sim/game.h"' $(GAMES:%='extern const Game %_game;') \
	    'const Game *const GAMES[] = {$(GAMES:%=&%_game,) NULL};' | $(COMPILE) -x c -c -o $@ -

# Lockstep needs the same rules on both ends, so the handshake compares a hash of their source.
# It covers these files and all that they include. Bots only choose inputs, so they are left out.
RULES := $(filter shared/sim/%,$(C_FILES)) $(wildcard games/*/rules/*.[ch]) \
         protocol/tick_codec.c protocol/message.c shared/level/level_format.c
$(BUILD)/fingerprint: FORCE
	@$(call record,$(or $(shell scripts/fingerprint $(RULES)),$(error The rules have no fingerprint)))
rules-files:
	@scripts/fingerprint --list $(RULES)
$(BUILD)/obj/version.o: $(BUILD)/fingerprint Makefile $(BUILD)/flags
	@mkdir -p $(@D)
	@printf '#include "shared/base/version.h"\n%s\n%s\n' \
	    'const char TICKWARP_VERSION[] = "$(VERSION)";' \
	    "const uint64_t RULES_FINGERPRINT = 0x$$(cat $<)u;" | \
	    $(COMPILE) -x c -c -o $@ -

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

# A program finds its content in ../share/tickwarp, here as when installed.
$(CONTENT):
	@mkdir -p $(@D) && ln -sfnr content $@
$(BUILD)/tests/share: | $(CONTENT)
	@mkdir -p $(@D) && ln -sfn ../share $@

# A container builds the server without tests/.
-include tests/fuzz/fuzz.mk
-include $(patsubst %.c,$(BUILD)/obj/%.d,$(SOURCES))
