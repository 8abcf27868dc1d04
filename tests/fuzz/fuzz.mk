# docs/architecture.md describes these goals.

SECONDS := 300
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
               -fno-omit-frame-pointer

.PHONY: fuzz-program fuzz-quick

fuzz:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' fuzz-program
	@tests/fuzz/run $(FUZZ_BUILD) $(SECONDS) $(TARGET)

# In whatever build is at hand, which must be clang's.
fuzz-quick: fuzz-program
	@tests/fuzz/run $(BUILD) quick $(TARGET)

fuzz-program: $(BUILD)/tests/fuzzer
$(BUILD)/tests/fuzzer: $(call objects,tests/fuzz/%) $(call games_for_tests,$(call set_of,fuzz/)) \
                       $(SUPPORT) $(CLIENT) $(SERVER) $(COMMON) | $(CONTENT)
	@$(call link,test) -fsanitize=fuzzer -Wl,--wrap=session_send
