#include "client/view/sound/audio.h"

#include <SDL_mixer.h>
#include <stdatomic.h>

#include "client/view/sound/soundscape.h"
#include "shared/sim/game.h"
#include "shared/system/thread.h"

enum { RATE_HZ = 44100, BUFFER_SAMPLES = 512 };
// After the voices come a channel for each loop, and one for chat, which no pause holds.
enum { CHAT_CHANNEL = AUDIO_VOICES + SOUND_COUNT - SOUND_FIRST_LOOP, CHANNEL_COUNT };
enum { VOICE_GROUP = 1 };
enum { LOUDEST = MIX_MAX_VOLUME * 2 / 3 }; // Leaves room for several sounds at once.
#define RETRIGGER_US (45 * MILLISECOND_US) // Any sooner, a sound again is only a buzz.

struct Audio {
    void *alsa;
    bool has_driver; // SDL's audio subsystem started, and so did the opener.
    pthread_t opener;
    atomic_bool open;               // Until then, the fields below are the opener's.
    Mix_Chunk *chunks[SOUND_COUNT]; // One that did not load stays silent.
    int64_t clock_us, next_start_us[SOUND_COUNT];
    uint32_t chat_count;
};

static void ignore_alsa_error(const char *file, int line, const char *function, int code,
                              const char *format, ...) {
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

// With no sound card, ALSA would print a dozen lines about it.
static void *hush_alsa(void) {
    typedef void Handler(const char *, int, const char *, int, const char *, ...);
    void *library = SDL_LoadObject("libasound.so.2");
    const union {
        void *address;
        int (*call)(Handler *handler);
    } set_handler = {library ? SDL_LoadFunction(library, "snd_lib_error_set_handler") : NULL};
    if (set_handler.call) set_handler.call(ignore_alsa_error);
    return library;
}

static void open_device(Audio *audio) {
    if (Mix_OpenAudioDevice(RATE_HZ, AUDIO_S16SYS, 2, BUFFER_SAMPLES, NULL,
                            SDL_AUDIO_ALLOW_FREQUENCY_CHANGE) != 0)
        return;
    Mix_AllocateChannels(CHANNEL_COUNT);
    Mix_GroupChannels(0, AUDIO_VOICES - 1, VOICE_GROUP);
    for (Sound sound = 0; sound < SOUND_COUNT; sound++) {
        const Path name = sound_file(sound);
        const Path path = path_of_game_content(GAMES[0]->name, name.text);
        audio->chunks[sound] = Mix_LoadWAV(path.text);
    }
    audio->open = true;
}

static void *run_opener(void *audio) {
    open_device(audio);
    SDL_TLSCleanup(); // SDL does so itself only for its own threads.
    return NULL;
}

Audio *audio_create(void) {
    Audio *audio = NEW(Audio, 1);
    audio->alsa = hush_alsa();
    // Without a driver the opener must not run, since SDL2_mixer would try this call again there.
    audio->has_driver = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (audio->has_driver) audio->opener = thread_start(run_opener, audio);
    return audio;
}

void audio_destroy(Audio *audio) {
    if (!audio) return;
    if (audio->has_driver) pthread_join(audio->opener, NULL);
    for (Sound sound = 0; sound < SOUND_COUNT; sound++)
        Mix_FreeChunk(audio->chunks[sound]);
    if (audio->open) Mix_CloseAudio();
    if (audio->has_driver) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    SDL_UnloadObject(audio->alsa);
    memory_free(audio);
}

bool audio_is_open(const Audio *audio) { return audio->open; }

static void place(int channel, Loudness loudness) {
    Mix_SetPanning(channel, (uint8_t)(255 * loudness.left), (uint8_t)(255 * loudness.right));
}

static void play_once(Audio *audio, Sound sound, Loudness loudness) {
    if (!is_audible(loudness) || audio->clock_us < audio->next_start_us[sound]) return;
    audio->next_start_us[sound] = audio->clock_us + RETRIGGER_US;
    int channel = Mix_GroupAvailable(VOICE_GROUP);
    if (channel < 0) channel = MAX(Mix_GroupOldest(VOICE_GROUP), 0);
    Mix_HaltChannel(channel); // First, since the end of a sound undoes its channel's panning.
    place(channel, loudness);
    Mix_PlayChannel(channel, audio->chunks[sound], 0);
}

static void keep_looping(const Audio *audio, Sound sound, Loudness loudness) {
    const int channel = AUDIO_VOICES + (int)sound - SOUND_FIRST_LOOP;
    if (!is_audible(loudness)) {
        Mix_HaltChannel(channel);
        return;
    }
    place(channel, loudness);
    if (!Mix_Playing(channel)) Mix_PlayChannel(channel, audio->chunks[sound], -1);
}

static void play_world(Audio *audio, const Scene *scene, const Point *listeners) {
    const bool live = scene->world && scene->catch_up.phase == PHASE_LIVE;
    const bool held = live && scene->confirmed->paused;
    for (int channel = 0; channel < CHAT_CHANNEL; channel++) {
        if (!live) Mix_HaltChannel(channel);
        (held ? Mix_Pause : Mix_Resume)(channel);
    }
    if (!live || held) return;
    const Soundscape heard = soundscape_of(scene, listeners);
    for (Sound sound = 0; sound < SOUND_COUNT; sound++) {
        if ((int)sound < SOUND_FIRST_LOOP)
            play_once(audio, sound, heard.sounds[sound]);
        else
            keep_looping(audio, sound, heard.sounds[sound]);
    }
}

static void announce_chat(Audio *audio, const ChatLog *chat) {
    if (!chat || chat->count == audio->chat_count) return;
    audio->chat_count = chat->count;
    if (chat->count > 0 && chat_age_ticks(chat, 0) < TICKS_PER_SECOND)
        Mix_PlayChannel(CHAT_CHANNEL, audio->chunks[SOUND_CHAT], 0);
}

void audio_play(Audio *audio, const Scene *scene, const Point *listeners) {
    if (!audio_is_open(audio)) return;
    audio->clock_us += scene->elapsed_us;
    Mix_Volume(-1, scene->settings->client.volume * LOUDEST / 100);
    play_world(audio, scene, listeners);
    announce_chat(audio, scene->chat);
}
