// Text in other scripts, judged by its pixels.
#include "client/view/ui/ui.h"
#include "shared/system/files.h"
#include "tests/support/testing.h"

enum { WIDTH = 320, HEIGHT = 48 };

typedef struct {
    SDL_Surface *surface;
    Ui ui;
} Fixture;

typedef struct {
    int right_px;
    uint64_t checksum;
} Ink;

static Ink ink_left_of(const Fixture *f, const char *text, int to_px) {
    const Ui *ui = &f->ui;
    ui_fill(ui, ui_whole(ui), 0xff000000);
    ui_text(ui, 4, HEIGHT / 2.0f, REGULAR(24, COLOUR_TEXT), text);
    uint32_t pixels[HEIGHT][WIDTH];
    SDL_RenderReadPixels(ui->renderer, NULL, SDL_PIXELFORMAT_RGB888, pixels, sizeof pixels[0]);
    Ink ink = {0};
    for (int x = 0; x < to_px; x++) {
        for (int y = 0; y < HEIGHT; y++) {
            if ((pixels[y][x] & 0xffffff) == 0) continue;
            ink = (Ink){x, ink.checksum * 31 + pixels[y][x] + (unsigned)y};
        }
    }
    return ink;
}

static Ink ink_of(const Fixture *f, const char *text) { return ink_left_of(f, text, WIDTH); }

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    f->surface = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(f->surface);
    f->ui = ui_for_area(renderer, glyphs_create(renderer, &(Error){0}), 1280, 720);
    return f->ui.glyphs ? 0 : -1;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    glyphs_destroy(f->ui.glyphs);
    SDL_DestroyRenderer(f->ui.renderer);
    SDL_FreeSurface(f->surface);
    memory_free(f);
    return 0;
}

// Letters that no font has all look the same.
static void korean_comes_from_another_font(void **state) {
    assert_int_not_equal(ink_of(*state, "한").checksum, ink_of(*state, "글").checksum);
    assert_int_not_equal(ink_of(*state, "\U0010fff0").checksum, 0);
    assert_int_equal(ink_of(*state, "\U0010fff0").checksum, ink_of(*state, "\U0010fff1").checksum);
}

static void a_mark_sits_on_its_letter(void **state) {
    assert_int_equal(ink_of(*state, "e\u0308").checksum, ink_of(*state, "\u00eb").checksum);
}

// Unicode has the joined forms as letters of their own, to compare with.
static void arabic_letters_join(void **state) {
    assert_int_equal(ink_of(*state, "\u0628\u0628").checksum,
                     ink_of(*state, "\ufe91\ufe90").checksum);
}

static void hebrew_words_run_from_the_right(void **state) {
    const char *first = "\u05d0\u05d1", *last = "\u05e9\u05dc\u05d5\u05dd";
    const Ink alone = ink_of(*state, last);
    const Path line = path_format("%s 12 %s", first, last);
    assert_int_equal(ink_left_of(*state, line.text, alone.right_px + 1).checksum, alone.checksum);
}

static void any_bytes_make_bounded_pieces(void **state) {
    char text[400] = "a";
    for (char *end = text + 1; end < text + 300;)
        end = stpcpy(end, "\u0301");
    assert_in_range(piece_at(text).size, PIECE_SIZE_MAX - 1, PIECE_SIZE_MAX);
    assert_int_equal(piece_at("\xff\xfe").size, 1);
    assert_in_range(ink_of(*state, text).right_px, 1, 60);
    assert_int_not_equal(ink_of(*state, "\xe2\x80").checksum, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(korean_comes_from_another_font),
        cmocka_unit_test(a_mark_sits_on_its_letter),
        cmocka_unit_test(arabic_letters_join),
        cmocka_unit_test(hebrew_words_run_from_the_right),
        cmocka_unit_test(any_bytes_make_bounded_pieces),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
