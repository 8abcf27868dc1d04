#include "client/view/world/canvas.h"

#include <math.h>

#define RADIANS_PER_STEP (2 * (float)M_PI / AIM_STEPS)

bool canvas_shows(const Canvas *canvas, Point at, int reach_px) {
    const SDL_Rect *area = &canvas->area;
    return at.x > (float)(area->x - reach_px) && at.x < (float)(area->x + area->w + reach_px) &&
           at.y > (float)(area->y - reach_px) && at.y < (float)(area->y + area->h + reach_px);
}

static SDL_Point pixel_on_canvas(const Canvas *canvas, Point at) {
    return (SDL_Point){(int)lroundf(at.x) - canvas->area.x, (int)lroundf(at.y) - canvas->area.y};
}

void canvas_copy(const Canvas *canvas, SDL_Texture *texture, SDL_Rect source, Point centre) {
    const SDL_Point pixel = pixel_on_canvas(canvas, centre);
    SDL_RenderCopy(canvas->renderer, texture, &source,
                   &(SDL_Rect){pixel.x - source.w / 2, pixel.y - source.h / 2, source.w, source.h});
}

Point canvas_project(const Canvas *canvas, Point at, float width, float height) {
    const SDL_Point pixel = pixel_on_canvas(canvas, at);
    return (Point){(float)pixel.x * width / (float)canvas->area.w,
                   (float)pixel.y * height / (float)canvas->area.h};
}

uint16_t angle_of(float x, float y) {
    return (uint16_t)((lroundf(atan2f(y, x) / RADIANS_PER_STEP) + AIM_STEPS) % AIM_STEPS);
}

Point point_along(Point from, uint16_t angle, float distance_px) {
    const float radians = (float)angle * RADIANS_PER_STEP;
    return (Point){from.x + cosf(radians) * distance_px, from.y + sinf(radians) * distance_px};
}

Point point_of_subpx(int32_t x_subpx, int32_t y_subpx) {
    return (Point){(float)x_subpx / SUBPX_PER_PX, (float)y_subpx / SUBPX_PER_PX};
}

Point point_of_cell(uint16_t x_cell, uint16_t y_cell) {
    return (Point){((float)x_cell + 0.5f) * CELL_PX, ((float)y_cell + 0.5f) * CELL_PX};
}

Box box_of_area(Area area) {
    return (Box){(float)area.x_cell * CELL_PX, (float)area.y_cell * CELL_PX,
                 (float)area.width_cells * CELL_PX, (float)area.height_cells * CELL_PX};
}

Point point_of_body(const Scene *scene, const Body *body) {
    const Vec place = scene_body_place(scene, body);
    return point_of_subpx(place.x, place.y);
}

Point point_of_player(const Scene *scene, uint16_t seat) {
    const Vec place = scene_player_place(scene, seat);
    return point_of_subpx(place.x, place.y);
}

// Every shape is a rectangle with round corners, which may be turned or hollow.
typedef struct {
    Point centre, half_size;
    float radius;
    float stroke; // Over 0 draws only an outline of this width.
    Point axis;   // The direction of its width, as a unit vector.
} Shape;

// From a point, measured from the shape's centre, to the shape's edge. It is negative inside.
static float distance_to(const Shape *shape, float x, float y) {
    const float along =
        fabsf(x * shape->axis.x + y * shape->axis.y) - shape->half_size.x + shape->radius;
    const float across =
        fabsf(y * shape->axis.x - x * shape->axis.y) - shape->half_size.y + shape->radius;
    const float distance =
        (along > 0 && across > 0 ? sqrtf(along * along + across * across) : MAX(along, across)) -
        shape->radius;
    return shape->stroke > 0 ? fabsf(distance) - shape->stroke / 2 : distance;
}

enum { COVERAGE_LEVELS = 16, SPANS_PER_BATCH = 64 };

// Runs of pixels, sorted by how much of each pixel is covered, so that one call fills many.
typedef struct {
    SDL_Renderer *renderer;
    Colour colour;
    int counts[COVERAGE_LEVELS + 1];
    SDL_Rect (*batches)[SPANS_PER_BATCH];
} Spans;

static void fill_spans(Spans *spans, int level) {
    if (spans->counts[level] == 0) return;
    const Colour colour = colour_faded(spans->colour, (float)level / COVERAGE_LEVELS);
    ui_set_draw_colour(spans->renderer, colour);
    SDL_RenderFillRects(spans->renderer, spans->batches[level], spans->counts[level]);
    spans->counts[level] = 0;
}

static void add_span(Spans *spans, int level, SDL_Rect span) {
    if (level == 0) return;
    spans->batches[level][spans->counts[level]++] = span;
    if (spans->counts[level] == SPANS_PER_BATCH) fill_spans(spans, level);
}

// A pixel's distance from the edge says how many of the next pixels are on the same side of it. So
// the cost follows the length of the edge, and not the area.
static void draw_shape(const Canvas *canvas, Shape shape, Colour colour) {
    const Point centre = {shape.centre.x - (float)canvas->area.x,
                          shape.centre.y - (float)canvas->area.y};
    const float cosine = fabsf(shape.axis.x), sine = fabsf(shape.axis.y);
    const Point reach = {cosine * shape.half_size.x + sine * shape.half_size.y + shape.stroke + 1,
                         sine * shape.half_size.x + cosine * shape.half_size.y + shape.stroke + 1};
    const float width = (float)canvas->area.w, height = (float)canvas->area.h;
    const int left = (int)fminf(fmaxf(centre.x - reach.x, 0), width),
              right = (int)fminf(fmaxf(centre.x + reach.x, 0), width),
              top = (int)fminf(fmaxf(centre.y - reach.y, 0), height),
              bottom = (int)fminf(fmaxf(centre.y + reach.y, 0), height);
    SDL_Rect batches[COVERAGE_LEVELS + 1][SPANS_PER_BATCH];
    Spans spans = {canvas->renderer, colour, .batches = batches};
    for (int y = top; y < bottom; y++) {
        int start = left, run_level = 0;
        for (int x = left; x < right;) {
            const float distance =
                distance_to(&shape, (float)x + 0.5f - centre.x, (float)y + 0.5f - centre.y);
            const int level = (int)(CLAMP(0.5f - distance, 0, 1) * COVERAGE_LEVELS + 0.5f);
            if (level != run_level) {
                add_span(&spans, run_level, (SDL_Rect){start, y, x - start, 1});
                start = x;
                run_level = level;
            }
            x += (int)CLAMP(fabsf(distance) + 0.5f, 1, width);
        }
        add_span(&spans, run_level, (SDL_Rect){start, y, right - start, 1});
    }
    for (int level = 1; level <= COVERAGE_LEVELS; level++)
        fill_spans(&spans, level);
}

void canvas_outline(const Canvas *canvas, Box box, float radius, float width, Colour colour) {
    const Point half = {box.width / 2, box.height / 2};
    draw_shape(canvas,
               (Shape){{box.x + half.x, box.y + half.y},
                       half,
                       MIN(radius, MIN(half.x, half.y)),
                       width,
                       {1, 0}},
               colour);
}

void canvas_round_rect(const Canvas *canvas, Box box, float radius, Colour colour) {
    canvas_outline(canvas, box, radius, 0, colour);
}

void canvas_rect(const Canvas *canvas, Box box, Colour colour) {
    const SDL_Point from = pixel_on_canvas(canvas, (Point){box.x, box.y}),
                    to = pixel_on_canvas(canvas, (Point){box.x + box.width, box.y + box.height});
    if (to.x <= from.x || to.y <= from.y) return;
    ui_set_draw_colour(canvas->renderer, colour);
    SDL_RenderFillRect(canvas->renderer, &(SDL_Rect){from.x, from.y, to.x - from.x, to.y - from.y});
}

// The camera moves in whole pixels. So must a body that it follows, or the body would jitter.
static Point rounded(Point at) { return (Point){roundf(at.x), roundf(at.y)}; }

void canvas_ring(const Canvas *canvas, Point centre, float radius, float width, Colour colour) {
    draw_shape(canvas, (Shape){rounded(centre), {radius, radius}, radius, width, {1, 0}}, colour);
}

void canvas_disc(const Canvas *canvas, Point centre, float radius, Colour colour) {
    canvas_ring(canvas, centre, radius, 0, colour);
}

void canvas_line(const Canvas *canvas, Point from, Point to, float width, Colour colour) {
    const Point span = {to.x - from.x, to.y - from.y}, start = rounded(from);
    const float length = hypotf(span.x, span.y);
    draw_shape(
        canvas,
        (Shape){.centre = {start.x + span.x / 2, start.y + span.y / 2},
                .half_size = {(length + width) / 2, width / 2},
                .radius = width / 2,
                .axis = length > 0 ? (Point){span.x / length, span.y / length} : (Point){1, 0}},
        colour);
}

void canvas_text(const Canvas *canvas, Point centre, float size, Colour colour, const char *text) {
    const Ui ui = {canvas->renderer,
                   canvas->glyphs,
                   .px_per_point = 1,
                   .width = CANVAS_WIDTH_MAX_PX,
                   .height = CANVAS_HEIGHT_MAX_PX,
                   .opacity = 1};
    const SDL_Point pixel = pixel_on_canvas(canvas, centre);
    ui_text(&ui, (float)pixel.x, (float)pixel.y, BOLD(size, colour, .align = ALIGN_CENTRE), text);
}
