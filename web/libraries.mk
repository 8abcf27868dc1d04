# The browser client's libraries, compiled from Debian's source packages. Only the parts that the
# client uses are compiled, each library with one command, so no configure script is run. Text is
# drawn and pictures are decoded by the browser, so no library is needed for those.

WEB_SOURCE := $(WEB)/sources
WEB_LIBRARIES := libsdl2 libzstd libsodium libsdl2-mixer jansson utf8proc

# Each library's files, as the shell's patterns in its folder, and its flags.
files_libsdl2 := src/*.c src/video/yuv2rgb/*.c src/render/software/*.c src/render/opengles2/*.c \
    $(patsubst %,src/%/*.c,atomic audio audio/dummy audio/disk cpuinfo events file joystick render sensor \
        sensor/dummy stdlib thread thread/generic timer timer/unix video loadso/dummy) \
    $(patsubst %,src/%/emscripten/*.c,audio joystick video)
flags_libsdl2 := -O2 -DSDL_HAVE_YUV=0 -DSDL_LOADSO_DUMMY -Iinclude

files_libsdl2-mixer := src/*.c src/codecs/load_*.c src/codecs/music_wav.c src/codecs/mp3utils.c
flags_libsdl2-mixer := -Os -DMUSIC_WAV -Iinclude -Isrc -Isrc/codecs -I../libsdl2/include

files_libzstd := lib/common/*.c lib/decompress/*.c lib/compress/*.c
flags_libzstd := -Os -DZSTD_NO_INLINE -DZSTD_DISABLE_ASM -DZSTD_LEGACY_SUPPORT=0

files_libsodium := $(addprefix src/libsodium/,randombytes/randombytes.c sodium/[cru]*.c \
    $(addprefix crypto_,aead/chacha20poly1305/*/*.c core/ed25519/ref10/*.c core/salsa/ref/*.c \
        generichash/*.c generichash/blake2b/ref/*[fb].c hash/sha512/cp/*.c kx/*.c \
        onetimeauth/poly1305/*.c onetimeauth/poly1305/donna/*.c pwhash/*.c pwhash/argon2/*.c \
        scalarmult/*.c scalarmult/curve25519/*.c scalarmult/curve25519/ref10/*.c sign/*.c \
        sign/ed25519/*.c sign/ed25519/ref10/*.c stream/chacha20/*.c stream/chacha20/ref/*.c \
        stream/salsa20/*.c stream/salsa20/ref/*.c verify/sodium/*.c))
flags_libsodium := -O2 -DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN -Isrc/libsodium/include/sodium

files_jansson := src/*.c
flags_jansson := -Os -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_GETPID -Isrc -Iandroid -I../include

files_utf8proc := utf8proc.c
flags_utf8proc := -Os

# xxHash, stb and sys/queue.h are only headers, and libsodium's headers are the same on every processor. The system's
# copies of these are linked into a folder of their own, apart from the C library's.
WEB_HEADERS = $(addprefix $(shell $(PKG_CONFIG) --variable=includedir libxxhash)/,xxhash.h) \
              $(addprefix $(shell $(PKG_CONFIG) --variable=includedir libsodium)/,sodium.h sodium) \
              $(patsubst -I%,%/*.h,$(shell $(PKG_CONFIG) --cflags-only-I stb))
WEB_INCLUDES := $(addprefix -isystem$(WEB_SOURCE)/,include libsdl2/include libsdl2-mixer/include \
                    libzstd/lib jansson/src jansson/android utf8proc)

$(WEB_SOURCE)/include:
	@scripts/fetch-sources $(WEB_SOURCE) $(WEB_LIBRARIES)
	@mkdir $@ && ln -s $(WEB_HEADERS) $@ && touch $@/jansson_private_config.h
	@mkdir $@/sys && ln -s $$(echo '#include <sys/queue.h>' | $(CC) -M -x c - | grep -o '/[^ ]*/queue.h') $@/sys

$(WEB)/lib/%.flags: FORCE
	@$(call record,$(flags_$*) $(files_$*))
$(WEB_LIBRARIES:%=$(WEB)/lib/%.o): $(WEB)/lib/%.o: $(WEB)/lib/%.flags | $(WEB_SOURCE)/include
	@$(call announce,EMCC $*) && cd $(WEB_SOURCE)/$* && \
	    $(EMCC) -r -w $(flags_$*) $(files_$*) -o ../../lib/$*.o

$(WEB)/lib/headers.o: web/libraries.mk | $(WEB_SOURCE)/include
	@$(call announce,EMCC stb and xxHash) && $(EMCC) -c -w -O2 $(WEB_INCLUDES) \
	    -DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION -DSTBI_ONLY_TGA \
	    $(patsubst %,-DSTB_%_IMPLEMENTATION,IMAGE IMAGE_WRITE IMAGE_RESIZE) \
	    $(patsubst %,-include %.h,xxhash stb_image stb_image_write stb_image_resize) -x c /dev/null -o $@

WEB_LIBRARY_OBJECTS := $(patsubst %,$(WEB)/lib/%.o,$(WEB_LIBRARIES) headers)
