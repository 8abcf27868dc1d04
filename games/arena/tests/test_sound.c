// Sound, judged by the samples that SDL's disk driver writes.
#include <SDL_mixer.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/view/sound/audio.h"
#include "client/view/sound/soundscape.h"
#include "games/arena/content/sounds.h"
#include "games/arena/rules/state.h"
#include "games/arena/tests/rig.h"
#include "games/arena/tests/sandbox.h"
#include "games/arena/view/view.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { BUFFERED_SIZE = 16384, HEARD_SIZE = 16384, POLLS_MAX = 20000 };
enum { ROCKET_CHANNEL = AUDIO_VOICES + SOUND_ROCKET };

typedef struct {
    Scratch scratch;
    Path recording;
    Settings settings;
    Sandbox *box;
    Scene scene;
    Audio *audio;
} Fixture;

static Soundscape heard_in(const Scene *scene, const Point *listeners) {
    return soundscape_of(scene, listeners, arena_view.sounds, arena_view.hear);
}

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    f->scratch = scratch_create();
    f->recording = scratch_path(&f->scratch, "sound.raw");
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", f->recording.text, true);
    SDL_LogSetOutputFunction(NULL, NULL); // The driver announces itself.
    settings_init(&f->settings);
    f->box = sandbox_create("..............\n.S............\n..............\n", 1);
    f->scene = (Scene){.elapsed_us = MS(50),
                       .settings = &f->settings,
                       .world = f->box->world,
                       .confirmed = f->box->world,
                       .events = &f->box->events};
    f->box->events.count = 0;
    f->audio = audio_create();
    assert_true(SDL_WasInit(SDL_INIT_AUDIO)); // By this thread, before the opener runs.
    for (int i = 0; i < POLLS_MAX && !audio_is_open(f->audio); i++)
        SDL_Delay(1);
    assert_true(audio_is_open(f->audio));
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    audio_destroy(f->audio);
    SDL_Quit();
    sandbox_destroy(f->box);
    scratch_destroy(&f->scratch);
    memory_free(f);
    return 0;
}

static size_t await_size(const Fixture *f, size_t size) {
    struct stat file = {0};
    for (int i = 0; stat(f->recording.text, &file) == 0 && (size_t)file.st_size < size; i++) {
        assert_true(i < POLLS_MAX);
        SDL_Delay(1);
    }
    return (size_t)file.st_size;
}

// Plays a frame, and returns the peak in each ear: from before it if `whole`, or else only from
// when all that was mixed before it has passed.
static Loudness play(Fixture *f, bool whole) {
    size_t start = await_size(f, 0);
    audio_play(f->audio, &f->scene, &(Point){0, 0});
    f->box->events.count = 0;
    const size_t settled = await_size(f, 0) + BUFFERED_SIZE;
    if (!whole) start = settled;
    await_size(f, settled + HEARD_SIZE);
    FILE *file = fopen(f->recording.text, "rb");
    assert_int_equal(fseek(file, (long)start, SEEK_SET), 0);
    Loudness peak = {0};
    for (int16_t ears[2]; fread(ears, sizeof ears, 1, file) == 1;)
        peak = (Loudness){MAX(peak.left, ears[0]), MAX(peak.right, ears[1])};
    fclose(file);
    return peak;
}

static void add_event(Fixture *f, ArenaEventKind kind, int right_px) {
    f->box->events.items[f->box->events.count++] = (Event){.kind = (uint8_t)kind,
                                                           .place.x = right_px * SUBPX_PER_PX,
                                                           .actor = NO_SEAT,
                                                           .target = NO_SEAT};
}

static Loudness shot_from(Fixture *f, int right_px) {
    while (Mix_Playing(-1) > 0)
        SDL_Delay(1);
    await_size(f, await_size(f, 0) + BUFFERED_SIZE);
    add_event(f, EVENT_SHOT, right_px);
    return play(f, true);
}

static void launch_rocket(Fixture *f) {
    sandbox_put(f->box, 0, 1, 1)->ammo[WEAPON_ROCKET] = 1;
    sandbox_shoot(f->box, 0, WEAPON_ROCKET, 0);
    assert_int_equal(arena_of(f->box->world)->projectile_count, 1);
    f->box->events.count = 0;
}

static void a_shot_comes_from_its_side_and_fades_with_distance_and_volume(void **state) {
    Fixture *f = *state;
    const Loudness here = shot_from(f, 0), right = shot_from(f, 400), left = shot_from(f, -400);
    assert_between(here.left, 3000, INT16_MAX);
    assert_between(here.right, here.left, here.left);
    assert_between(right.right, 2 * right.left, here.right / 2);
    assert_between(left.left, right.right, right.right);
    assert_false(is_audible(shot_from(f, 2000)));
    f->settings.client.volume /= 2;
    assert_between(shot_from(f, 0).left / here.left, 0.45, 0.55);
}

static void a_loop_follows_the_world_and_holds_on_pause(void **state) {
    Fixture *f = *state;
    assert_false(is_audible(play(f, true)));
    launch_rocket(f);
    assert_true(is_audible(play(f, false)));
    f->box->world->paused = true;
    assert_false(is_audible(play(f, false)));
    assert_true(Mix_Paused(ROCKET_CHANNEL));
    f->box->world->paused = false;
    assert_true(is_audible(play(f, false)));

    f->scene.catch_up.phase = PHASE_STALLED;
    assert_false(is_audible(play(f, false)));
    sandbox_run(f->box, 300);
    f->box->events.count = 0;
    f->scene.catch_up.phase = PHASE_LIVE;
    assert_false(is_audible(play(f, true)));
}

static void voices_are_bounded(void **state) {
    Fixture *f = *state;
    for (int frame = 0; frame < 100; frame++) {
        add_event(f, EVENT_EXPLOSION, frame);
        audio_play(f->audio, &f->scene, &(Point){0, 0});
    }
    assert_in_range(Mix_Playing(-1), 1, AUDIO_VOICES);
}

static void on_a_split_screen_both_players_listen(void **state) {
    Fixture *f = *state;
    const Point listeners[] = {{0, 0}, {5000, 0}};
    add_event(f, EVENT_EXPLOSION, 5000);
    assert_false(is_audible(heard_in(&f->scene, listeners).sounds[SOUND_EXPLOSION]));
    f->scene.split = true;
    assert_true(is_audible(heard_in(&f->scene, listeners).sounds[SOUND_EXPLOSION]));
}

typedef struct {
    Audio *audio;
    uint32_t racing_frames, shots_heard, shots_fired;
} Ear;

static Ear ear; // A Platform has no room for a test's own.

static void listen_to(Platform *platform, const Scene *scene) {
    (void)platform;
    const Point listener = point_of_player(scene, scene->seat);
    audio_play(ear.audio, scene, &listener);
    for (uint16_t i = 0; i < scene->events->count; i++)
        ear.shots_heard += scene->events->items[i].kind == EVENT_SHOT;
    ear.racing_frames += scene->catch_up.phase == PHASE_CATCHING_UP;
    if (scene->catch_up.phase != PHASE_LIVE)
        assert_int_equal(Mix_Playing(-1), 0);
    else
        assert_int_equal(Mix_Playing(ROCKET_CHANNEL),
                         is_audible(heard_in(scene, &listener).sounds[SOUND_ROCKET]));
}

static void count_shots(Rig *rig, void *context) {
    const World *world = rig->server->world;
    uint32_t *before = context;
    ear.shots_fired +=
        arena_of(world)->projectile_count - MIN(*before, arena_of(world)->projectile_count);
    *before = arena_of(world)->projectile_count;
}

static void shots_inside_a_stall_are_never_heard(void **state) {
    const Fixture *f = *state;
    Rig *rig = arena_rig_create(1, "server.bots=7", NULL);
    RigClient *client = rig_join(rig, "");
    ear = (Ear){.audio = f->audio};
    client->platform.sound = listen_to;
    rig_run(rig, SECONDS(5));
    assert_int_not_equal(ear.shots_heard, 0);

    node_type(&client->node, "stall 50s");
    rig_run(rig, MS(100));
    ear.shots_heard = 0;
    rig->after_server_tick = count_shots;
    rig->context = &(uint32_t){0};
    assert_true(rig_run_until_event(rig, &client->node, "catch_up", SECONDS(55)) < NEVER_US);
    assert_in_range(ear.shots_fired, 200, UINT32_MAX);
    assert_in_range(ear.racing_frames, 10, UINT32_MAX);
    assert_in_range(ear.shots_heard, 0, 7); // Those of the first live tick.
    rig_run(rig, SECONDS(5));
    assert_in_range(ear.shots_heard, 8, UINT32_MAX);
    rig_destroy(rig);
}

static void with_no_device_it_plays_on_without_a_word(void **state) {
    Fixture *f = *state;
    audio_destroy(f->audio);
    setenv("SDL_AUDIODRIVER", "alsa", true);
    setenv("AUDIODEV", "no-such-card", true);
    FILE *said = tmpfile();
    const int terminal = dup(STDERR_FILENO);
    dup2(fileno(said), STDERR_FILENO);
    Audio *audio = audio_create();
    add_event(f, EVENT_SHOT, 0);
    audio_play(audio, &f->scene, &(Point){0, 0});
    audio_destroy(audio);
    f->audio = NULL;
    dup2(terminal, STDERR_FILENO);
    close(terminal);
    assert_int_equal(lseek(fileno(said), 0, SEEK_END), 0);
    fclose(said);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_shot_comes_from_its_side_and_fades_with_distance_and_volume),
        TEST(a_loop_follows_the_world_and_holds_on_pause),
        TEST(on_a_split_screen_both_players_listen),
        TEST(voices_are_bounded),
        TEST(shots_inside_a_stall_are_never_heard),
        TEST(with_no_device_it_plays_on_without_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
