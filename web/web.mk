# The browser client, built into $(WEB)/site. It is the native client's source, less the files
# below, plus web/. New files join it by themselves, and the linker takes only those that are used.
NATIVE_ONLY := client/main.c client/lab/% client/system/% client/view/ui/fonts.c client/view/ui/script.c \
               protocol/enet_% shared/settings/settings_file.c shared/system/%
PORTABLE_SYSTEM := $(patsubst %,shared/system/%.c,address files folder open_file text_file)

WEB := $(BUILD)/web
EMCC := NODE_PATH=/usr/share/nodejs emcc
WEB_CFLAGS ?= -O2
include web/libraries.mk

WEB_COMPILE = $(EMCC) -std=c11 -D_GNU_SOURCE -I. $(WEB_INCLUDES) $(WARNINGS) $(WEB_CFLAGS)
web_objects = $(patsubst %.c,$(WEB)/obj/%.o,$(filter %.c,$(1)))
WEB_ENGINE := $(call web_objects,$(PORTABLE_SYSTEM) \
                  $(filter-out $(NATIVE_ONLY),$(filter client/% protocol/% shared/%,$(SOURCES))))
WEB_PROGRAM := $(call web_objects,$(filter web/%,$(SOURCES)) \
                   $(call common_files,$(GAME_FOLDERS)) $(call view_files,$(GAME_FOLDERS)))
WEB_GENERATED := $(patsubst %,$(WEB)/obj/generated/%.o,lists/shipped/common lists/shipped/view version)
WEB_FILES := $(addprefix $(WEB)/site/,index.html page.css page.js client.wasm content.tar licences.txt)

.PHONY: web web-client web-site web-test
web-site: $(WEB_FILES) $(WEB_FILES:=.gz)
web-client:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) web-site
web:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) server web-site
	@exec setpriv --pdeathsig TERM scripts/$@ $(BUILD)
web-test:
	@$(DEPS) install $@
	@$(MAKE) $(PARALLEL) all web-site
	@tests/web/run $(BUILD)

# An installed server must not offer a client with older rules than its own.
install install-server: $(if $(wildcard $(WEB)/site),web-site)

$(WEB)/flags: FORCE
	@$(call record,$(WEB_COMPILE))
$(WEB)/obj/%.o: %.c $(WEB)/flags | $(WEB_SOURCE)/include
	@$(call announce,EMCC $<) && $(WEB_COMPILE) -MMD -MP -c -o $@ $<
$(WEB_GENERATED): $(WEB)/obj/generated/%.o: $(BUILD)/obj/%.c $(WEB)/flags | $(WEB_SOURCE)/include
	@mkdir -p $(@D) && $(WEB_COMPILE) -include shared/sim/game.h -MMD -MP -c -o $@ $<
$(WEB)/lib/engine.a: $(WEB_ENGINE) $(BUILD)/file-list
	@mkdir -p $(@D) && rm -f $@ && emar qcs $@ $(WEB_ENGINE)

# The page's content security policy forbids eval(), hence DYNAMIC_EXECUTION. The library functions
# are for SDL's inline JavaScript.
$(WEB)/client.js: $(WEB_PROGRAM) $(WEB_GENERATED) $(WEB_LIBRARY_OBJECTS) $(WEB)/lib/engine.a \
                  web/page/library.js web/web.mk
	@$(call announce,LD $@) && $(EMCC) $(WEB_CFLAGS) -o $@ $(filter %.o %.a,$^) --no-entry \
	    --js-library web/page/library.js -lidbfs.js -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 \
	    -sMODULARIZE -sEXPORT_NAME=createClient -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB \
	    -sEXPORTED_RUNTIME_METHODS=ccall,FS '-sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE=$$autoResumeAudioContext,$$dynCall,$$Browser' \
	    -sEXPORTED_FUNCTIONS=_web_start,_web_frame,_web_set_hidden,_web_paste,_web_command,_web_receive

PAGE_SCRIPTS := $(patsubst %,web/page/%.js,content sockets storage text page)
$(WEB)/site/page.js: $(WEB)/client.js $(PAGE_SCRIPTS)
	@mkdir -p $(@D) && cat $^ >$@
$(WEB)/site/client.wasm: $(WEB)/client.js
	@install -D -m 644 $(WEB)/client.wasm $@
$(WEB)/site/index.html $(WEB)/site/page.css: $(WEB)/site/%: web/page/%
	@install -D -m 644 $< $@
$(WEB)/site/content.tar: scripts/web-content $(wildcard content/art/*.png \
        $(foreach part,art/sprites.png art/icons.png sounds/*,$(addsuffix /content/$(part),$(GAME_FOLDERS))))
	@$(call announce,PACK $@) && $< $@ $(filter-out $<,$^)
$(WEB)/site/licences.txt: LICENSE web/web.mk | $(WEB_SOURCE)/include
	@mkdir -p $(@D) && tail -v -n +1 LICENSE $(WEB_LIBRARIES:%=$(WEB_SOURCE)/%/debian/copyright) \
	    $(patsubst %,/usr/share/doc/%/copyright,libxxhash-dev libstb-dev fonts-dejavu-extra emscripten) | \
	    sed -E 's,^==> .*/([^/]+)/debian/copyright,==> \1,; s,^==> .*/([^/]+)/copyright,==> \1,' >$@
$(WEB)/site/%.gz: $(WEB)/site/%
	@gzip -9 -n -c $< >$@

-include $(WEB_ENGINE:.o=.d) $(WEB_PROGRAM:.o=.d) $(WEB_GENERATED:.o=.d)
