#include "client/view/sound/audio.h"

#include <SDL_mixer.h>
#include <stdatomic.h>

#include "client/view/game_view.h"
#include "shared/system/thread.h"

enum { RATE_HZ = 44100, BUFFER_SAMPLES = 512 };
// After the voices come a looping channel for each sound, and a chat channel that is never paused.
enum { CHAT_CHANNEL = AUDIO_VOICES + SOUND_PORTAL + 1, CHANNEL_COUNT };
enum { VOICE_GROUP = 1 };
enum { LOUDEST = MIX_MAX_VOLUME * 2 / 3 }; // Leaves room for several sounds at once.
#define RETRIGGER_US (45 * MILLISECOND_US) // A sound that restarts sooner than this only buzzes.

static const Sound CHAT = {
    .notes = {{WAVE_SINE, 1047, 1047, 18, 70, 0}, {WAVE_SINE, 1397, 1397, 18, 130, 60}}};
// Each note lasts a whole number of cycles, so that the loop has no seam.
static const Sound PORTAL = {{{WAVE_SINE, 110, 110, 12, 1000, 0},
                              {WAVE_SINE, 112, 112, 7, 1000, 0},
                              {WAVE_SINE, 330, 330, 4, 1000, 0},
                              {WAVE_SINE, 441, 441, 3, 1000, 0}},
                             .loops = true};

struct Audio {
    void *alsa;
    bool has_driver; // SDL's audio subsystem has started, and so has the `opener` thread.
    Thread opener;
    atomic_bool open; // Until this is set, only the opener thread may touch the fields below.
    Mix_Chunk *(*chunks)[SOUNDS_MAX]; // By index in GAME_VIEWS. NULL for a silent sound.
    Mix_Chunk *chat, *portal;
    size_t game; // The index of the game whose sounds are playing.
    int64_t clock_us, next_start_us[SOUNDS_MAX];
    uint32_t chat_count;
};

static void ignore_alsa_error(const char *file, int line, const char *function, int code,
                              const char *format, ...) {
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

// Silences ALSA, which prints a dozen lines if there is no sound card.
static void *silence_alsa(void) {
    typedef void Handler(const char *, int, const char *, int, const char *, ...);
    void *library = SDL_LoadObject("libasound.so.2");
    const union {
        void *address;
        int (*call)(Handler *handler);
    } set_handler = {library ? SDL_LoadFunction(library, "snd_lib_error_set_handler") : NULL};
    if (set_handler.call) set_handler.call(ignore_alsa_error);
    return library;
}

static Mix_Chunk *synthesise(const Sound *sound) {
    if (sound->notes[0].length_ms <= 0) return NULL;
    Bytes wav = synth_wav(sound->notes, sound->loops);
    Mix_Chunk *chunk = Mix_LoadWAV_RW(SDL_RWFromConstMem(wav.data, (int)wav.size), true);
    bytes_free(&wav);
    return chunk;
}

static Mix_Chunk *load(const GameView *view, int sound) {
    const Path name = view->sound_file ? view->sound_file(sound) : (Path){0};
    if (name.text[0] == '\0') return synthesise(&view->sounds[sound]);
    const Path path = path_of_game_content(view->game->name, name.text);
    return Mix_LoadWAV(path.text);
}

static void open_device(Audio *audio) {
    if (Mix_OpenAudioDevice(RATE_HZ, AUDIO_S16SYS, 2, BUFFER_SAMPLES, NULL,
                            SDL_AUDIO_ALLOW_FREQUENCY_CHANGE) != 0)
        return;
    Mix_AllocateChannels(CHANNEL_COUNT);
    Mix_GroupChannels(0, AUDIO_VOICES - 1, VOICE_GROUP);
    for (size_t game = 0; GAME_VIEWS[game]; game++)
        for (int sound = 0; sound < SOUNDS_MAX; sound++)
            audio->chunks[game][sound] = load(GAME_VIEWS[game], sound);
    audio->chat = synthesise(&CHAT);
    audio->portal = synthesise(&PORTAL);
    audio->open = true;
}

static void *run_opener(void *audio) {
    open_device(audio);
    SDL_TLSCleanup(); // SDL frees thread-local storage by itself only for its own threads.
    return NULL;
}

Audio *audio_create(void) {
    Audio *audio = NEW(Audio, 1);
    audio->chunks = memory_alloc(game_view_count(), sizeof *audio->chunks);
    audio->alsa = silence_alsa();
    // Without a driver the opener must not run, because SDL2_mixer would retry this call on its
    // thread.
    audio->has_driver = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (audio->has_driver) audio->opener = thread_start(run_opener, audio);
    return audio;
}

void audio_destroy(Audio *audio) {
    if (!audio) return;
    if (audio->has_driver) thread_join(audio->opener);
    for (size_t game = 0; GAME_VIEWS[game]; game++)
        for (int sound = 0; sound < SOUNDS_MAX; sound++)
            Mix_FreeChunk(audio->chunks[game][sound]);
    memory_free(audio->chunks);
    Mix_FreeChunk(audio->chat);
    Mix_FreeChunk(audio->portal);
    if (audio->open) Mix_CloseAudio();
    if (audio->has_driver) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    SDL_UnloadObject(audio->alsa);
    memory_free(audio);
}

bool audio_is_open(const Audio *audio) { return audio->open; }

static void place(int channel, Loudness loudness) {
    Mix_SetPanning(channel, (uint8_t)(255 * loudness.left), (uint8_t)(255 * loudness.right));
}

static void play_once(Audio *audio, int sound, Loudness loudness) {
    Mix_Chunk *chunk = audio->chunks[audio->game][sound];
    if (!chunk || !is_audible(loudness) || audio->clock_us < audio->next_start_us[sound]) return;
    audio->next_start_us[sound] = audio->clock_us + RETRIGGER_US;
    int channel = Mix_GroupAvailable(VOICE_GROUP);
    if (channel < 0) channel = MAX(Mix_GroupOldest(VOICE_GROUP), 0);
    // Halt first, because the end of a sound resets its channel's panning.
    Mix_HaltChannel(channel);
    place(channel, loudness);
    Mix_PlayChannel(channel, chunk, 0);
}

static void keep_looping(const Audio *audio, int sound, Loudness loudness) {
    Mix_Chunk *chunk = sound == SOUND_PORTAL ? audio->portal : audio->chunks[audio->game][sound];
    const int channel = AUDIO_VOICES + sound;
    if (!is_audible(loudness)) {
        Mix_HaltChannel(channel);
        return;
    }
    place(channel, loudness);
    if (!Mix_Playing(channel)) Mix_PlayChannel(channel, chunk, -1);
}

static void play_world(Audio *audio, const Scene *scene, const Point *listeners) {
    const bool live = scene->world && scene->catch_up.phase == PHASE_LIVE;
    const size_t game = live ? game_view_index(scene->world->game) : audio->game;
    const bool held = live && scene->confirmed->paused;
    for (int channel = 0; channel < CHAT_CHANNEL; channel++) {
        if (!live || game != audio->game) Mix_HaltChannel(channel);
        (held ? Mix_Pause : Mix_Resume)(channel);
    }
    audio->game = game;
    if (!live || held) return;
    const GameView *view = GAME_VIEWS[game];
    const Soundscape heard = soundscape_of(scene, listeners, view->sounds, view->hear);
    for (int sound = 0; sound <= SOUND_PORTAL; sound++) {
        if (!sound_loops(view->sounds, sound))
            play_once(audio, sound, heard.sounds[sound]);
        else
            keep_looping(audio, sound, heard.sounds[sound]);
    }
}

static void announce_chat(Audio *audio, const ChatLog *chat) {
    if (!chat || chat->count == audio->chat_count) return;
    audio->chat_count = chat->count;
    if (chat->count > 0 && chat_age_ticks(chat, 0) < TICKS_PER_SECOND)
        Mix_PlayChannel(CHAT_CHANNEL, audio->chat, 0);
}

void audio_play(Audio *audio, const Scene *scene, const Point *listeners) {
    if (!audio_is_open(audio)) return;
    audio->clock_us += scene->elapsed_us;
    Mix_Volume(-1, scene->settings->client.volume * LOUDEST / 100);
    play_world(audio, scene, listeners);
    announce_chat(audio, scene->chat);
}
