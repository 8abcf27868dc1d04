#include "client/lab/view/pane_picture.h"

#include <math.h>

#define WORLD_PX_PER_POINT 1.5f // A pane is small, so it shows the world reduced.

struct PanePicture {
    SDL_Renderer *renderer;
    Display *display;
    SDL_Texture *texture; // NULL until the first frame.
    SDL_Point size_px, wanted_px;
    float px_per_point;
    SDL_Rect area; // Of the world, in the last frame.
};

PanePicture *pane_picture_create(SDL_Renderer *renderer, Error *error) {
    Display *display = display_create(renderer, error);
    if (!display) return NULL;
    PanePicture *picture = NEW(PanePicture, 1);
    *picture = (PanePicture){.renderer = renderer, .display = display};
    return picture;
}

void pane_picture_destroy(PanePicture *picture) {
    if (!picture) return;
    if (picture->texture) SDL_DestroyTexture(picture->texture);
    display_destroy(picture->display);
    memory_free(picture);
}

static bool follow_size(PanePicture *picture) {
    const SDL_Point size = picture->wanted_px;
    if (size.x == picture->size_px.x && size.y == picture->size_px.y) return picture->texture;
    if (picture->texture) SDL_DestroyTexture(picture->texture);
    picture->texture = SDL_CreateTexture(picture->renderer, SDL_PIXELFORMAT_RGB888,
                                         SDL_TEXTUREACCESS_TARGET, size.x, size.y);
    picture->size_px = size;
    return picture->texture;
}

void pane_picture_draw(PanePicture *picture, const Scene *scene, const Point *centre) {
    if (!follow_size(picture)) return;
    const Framing framing = {picture->size_px, picture->px_per_point, WORLD_PX_PER_POINT, centre};
    SDL_SetRenderTarget(picture->renderer, picture->texture);
    picture->area = display_draw_world(picture->display, scene, &framing);
    SDL_SetRenderTarget(picture->renderer, NULL);
}

bool pane_picture_stream(PanePicture *picture, const Level *level, const Level *next, Clock *clock,
                         int64_t until_us) {
    return scenery_stream(display_scenery(picture->display), level, next, clock, until_us);
}

void pane_picture_resize(PanePicture *picture, const Ui *ui, Box box) {
    const SDL_Rect rect = ui_rect(ui, box);
    picture->wanted_px = (SDL_Point){MAX(rect.w, 1), MAX(rect.h, 1)};
    picture->px_per_point = ui->px_per_point;
}

void pane_picture_show(const PanePicture *picture, const Ui *ui, Box box) {
    if (picture->texture)
        ui_picture(ui, box, picture->texture,
                   (SDL_Rect){0, 0, picture->size_px.x, picture->size_px.y});
}

Point pane_picture_project(const PanePicture *picture, Box box, Point in_world) {
    const Canvas canvas = {.area = picture->area};
    const Point at = canvas_project(&canvas, in_world, box.width, box.height);
    return (Point){box.x + at.x, box.y + at.y};
}
