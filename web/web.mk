WEB := $(BUILD)/web
EMCC := NODE_PATH=/usr/share/nodejs emcc
include web/libraries.mk
libs: $(WEB_LIBRARY_OBJECTS)
