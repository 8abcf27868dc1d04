# CC, CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS are yours to set. BUILD=dir keeps a variant apart.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

SERVER_PACKAGES := libenet libsodium libzstd libxxhash inih jansson libutf8proc libxml-2.0 zlib stb
CLIENT_PACKAGES := libenet libsodium libzstd libxxhash inih jansson libutf8proc sdl2 SDL2_ttf fontconfig stb
TEST_PACKAGES := $(sort $(SERVER_PACKAGES) $(CLIENT_PACKAGES) cmocka)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2 \
            -Wstrict-prototypes -Wmissing-prototypes
# Libraries' headers count as system headers, so that our warnings stay ours.
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $(1)) -lm -pthread
REQUIRED_CFLAGS := -std=c11 -D_GNU_SOURCE -I. -pthread $(WARNINGS) \
                   $(sort $(foreach p,$(TEST_PACKAGES),$(subst -isystem ,-isystem,$(call package_cflags,$(p)))))

sources = $(sort $(shell find $(1) -name '*.c' ! -name main.c))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
link = mkdir -p $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call package_libs,$(1)) $(LDLIBS)

COMMON := $(BUILD)/lib/common.a
SERVER := $(BUILD)/lib/server.a
CLIENT := $(BUILD)/lib/client.a
SUPPORT := $(BUILD)/lib/support.a
CONTENT := $(BUILD)/share/tickwarp
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
C_FILES := $(sort $(shell find client content protocol server shared tests -name '*.[ch]'))

.PHONY: all server client test format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: server client
server: $(BUILD)/bin/tickwarp-server
client: $(BUILD)/bin/tickwarp

$(BUILD)/bin/tickwarp-server: $(call objects,server/main.c) $(SERVER) $(COMMON) | $(CONTENT)
	$(call link,$(SERVER_PACKAGES))
$(BUILD)/bin/tickwarp: $(call objects,client/main.c) $(CLIENT) $(COMMON) | $(CONTENT)
	$(call link,$(CLIENT_PACKAGES))
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT) $(CLIENT) $(SERVER) $(COMMON) | $(CONTENT)
	$(call link,$(TEST_PACKAGES))

$(COMMON): $(call objects,$(call sources,shared protocol)) $(BUILD)/obj/version.o
$(SERVER): $(call objects,$(call sources,server))
$(CLIENT): $(call objects,$(call sources,client))
$(SUPPORT): $(call objects,$(call sources,tests/support))
$(BUILD)/lib/%.a:
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D) && echo "  CC $<"
	@$(CC) $(REQUIRED_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Lockstep needs the same rules on both ends, so the handshake compares a hash of their source.
RULES := $(filter-out shared/sim/bots/%,$(filter shared/sim/%,$(C_FILES)))
$(BUILD)/obj/version.o: $(RULES) Makefile
	@mkdir -p $(@D)
	@printf '#include "shared/base/version.h"\n%s\n%s\n' 'const char TICKWARP_VERSION[] = "$(VERSION)";' \
	    "const uint64_t RULES_FINGERPRINT = 0x$$(cat $(RULES) | sha256sum | cut -c1-16)u;" | \
	    $(CC) $(REQUIRED_CFLAGS) $(CPPFLAGS) $(CFLAGS) -x c -c -o $@ -

# The programs look in ../share/tickwarp, here as when installed.
$(CONTENT):
	@mkdir -p $(@D) && ln -sfnr content $@

test: $(TESTS)
	@for test in $(TESTS); do $$test || exit 1; done

format:
	clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(patsubst %.c,$(BUILD)/obj/%.d,$(filter %.c,$(C_FILES)))
