#include "client/view/menu/page.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "client/view/menu/title.h"

enum { WIDE = 600, NARROW = 340, PADDING = 20, TITLE_HEIGHT = 44, NOTE_GAP = 14 };
enum { ITEM_HEIGHT = 38, ITEM_PITCH = 44, INSET = 14, CHOICE_WIDTH = 240, ARROW_WIDTH = 40 };

#define COLOUR_ITEM UINT32_C(0xff182031)
#define COLOUR_SELECTED UINT32_C(0xff21465e)

Item *page_add(MenuPage *page, ItemKind kind, const char *label, ItemHandler *handle,
               int argument) {
    assert(page->count < PAGE_ITEMS_MAX);
    Item *item = &page->items[page->count++];
    *item = (Item){kind, label, handle, argument, "", NULL};
    return item;
}

void item_print(Item *item, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item->value, sizeof item->value, format, arguments);
    va_end(arguments);
}

static float width_of(const MenuPage *page) { return page->narrow ? NARROW : WIDE; }

static TextStyle note_style(const MenuPage *page) {
    return REGULAR(15, page->alarming ? COLOUR_TEXT : COLOUR_MUTED, .align = ALIGN_CENTRE,
                   .width_max = width_of(page) - 2 * PADDING);
}

PageLayout page_lay_out(const MenuPage *page, const Ui *ui) {
    const float logo = page->under_logo ? (float)TITLE_LOGO_HEIGHT : 0;
    const float note = ui_paragraph_height(ui, note_style(page), page->note);
    const float head =
        PADDING + (page->title ? (float)TITLE_HEIGHT : 0) + (note > 0 ? note + NOTE_GAP : 0);
    const float foot = PADDING + ITEM_HEIGHT - ITEM_PITCH;
    const int room = (int)((ui->height - 2 * UI_MARGIN - logo - head - foot) / ITEM_PITCH);
    const int shown_count = CLAMP(room, 1, page->count);
    const float height = head + (float)shown_count * ITEM_PITCH + foot;
    const Box card = ui_centred(ui, (ui->height - height + logo) / 2, width_of(page), height);
    return (PageLayout){card, card.y + head, shown_count};
}

static Box box_of_row(const PageLayout *layout, int row) {
    return (Box){layout->card.x + PADDING, layout->items_top + (float)row * ITEM_PITCH,
                 layout->card.width - 2 * PADDING, ITEM_HEIGHT};
}

int page_item_at(const MenuPage *page, const PageLayout *layout, int first, float x, float y,
                 int *step) {
    for (int row = 0; row < layout->shown_count && first + row < page->count; row++) {
        const Box box = box_of_row(layout, row);
        if (!box_contains(box, x, y)) continue;
        const float into_choice = x - (box.x + box.width - CHOICE_WIDTH);
        *step = into_choice >= -ARROW_WIDTH && into_choice < 1.5f * ARROW_WIDTH ? -1 : 1;
        return first + row;
    }
    return NO_ITEM;
}

static void draw_value(const Item *item, const Ui *ui, Box box, bool selected,
                       const TextField *field) {
    const float y = box.y + box.height / 2, right = box.x + box.width;
    const Colour colour = selected ? COLOUR_TEXT : COLOUR_MUTED;
    float width = ui_text(ui, box.x + INSET, item->detail ? y - 7 : y,
                          BOLD(item->detail ? 15 : 16, COLOUR_TEXT, .width_max = 0.5f * box.width),
                          item->label);
    if (item->detail)
        width =
            fmaxf(width, ui_text(ui, box.x + INSET, y + 10,
                                 REGULAR(11, colour, .width_max = 0.5f * box.width), item->detail));
    const float left = box.x + INSET + width;
    if (item->kind == ITEM_ROW || item->kind == ITEM_COPY) {
        ui_text(ui, right - INSET, y,
                REGULAR(15, colour, .align = ALIGN_RIGHT, .width_max = right - left - 2 * INSET),
                item->value);
    } else if (item->kind == ITEM_CHOICE) {
        const TextStyle arrow =
            BOLD(22, selected ? COLOUR_ACCENT : COLOUR_FAINT, .align = ALIGN_CENTRE);
        ui_text(ui, right - CHOICE_WIDTH + ARROW_WIDTH / 2.0f, y - 2, arrow, "‹");
        ui_text(ui, right - CHOICE_WIDTH / 2.0f, y, REGULAR(16, COLOUR_TEXT, .align = ALIGN_CENTRE),
                item->value);
        ui_text(ui, right - ARROW_WIDTH / 2.0f, y - 2, arrow, "›");
    } else {
        const float x = MAX(left + INSET, box.x + box.width / 4);
        ui_panel(ui, (Box){x, box.y + 4, right - x - 4, box.height - 8}, COLOUR_BACKDROP);
        text_field_draw(field, ui, (Box){x + 10, box.y, right - x - 24, box.height},
                        REGULAR(16, COLOUR_TEXT), item->value);
    }
}

static void draw_item(const Item *item, const Ui *ui, Box box, bool selected, bool hovered,
                      const TextField *field) {
    const bool bright = item->kind == ITEM_PRIMARY && (selected || hovered);
    if (selected)
        ui_panel(ui, (Box){box.x - 2, box.y - 2, box.width + 4, box.height + 4}, COLOUR_ACCENT);
    ui_panel(ui, box,
             bright     ? COLOUR_ACCENT
             : selected ? COLOUR_SELECTED
             : hovered  ? COLOUR_TRACK
                        : COLOUR_ITEM);
    if (item->kind != ITEM_BUTTON && item->kind != ITEM_PRIMARY) {
        draw_value(item, ui, box, selected, field);
        return;
    }
    const Colour colour = bright                       ? COLOUR_BACKDROP
                          : item->kind == ITEM_PRIMARY ? COLOUR_ACCENT
                                                       : COLOUR_TEXT;
    ui_text(ui, box.x + box.width / 2, box.y + box.height / 2,
            BOLD(17, colour, .align = ALIGN_CENTRE), item->label);
}

static void draw_scroll_bar(const MenuPage *page, const Ui *ui, const PageLayout *layout,
                            int first) {
    const float length = (float)(layout->shown_count - 1) * ITEM_PITCH + ITEM_HEIGHT;
    const float per_item = length / (float)page->count;
    const float x = layout->card.x + layout->card.width - PADDING / 2.0f - 2;
    ui_panel(ui, (Box){x, layout->items_top, 4, length}, COLOUR_TRACK);
    ui_panel(ui,
             (Box){x, layout->items_top + (float)first * per_item, 4,
                   (float)layout->shown_count * per_item},
             COLOUR_ACCENT);
}

void page_draw(const MenuPage *page, const Ui *ui, const PageLayout *layout, PageFocus focus,
               const TextField *field) {
    const float centre = ui->width / 2, top = layout->card.y + PADDING;
    if (page->under_logo) title_draw_logo(ui, layout->card.y);
    ui_card(ui, layout->card, page->alarming ? COLOUR_BAD : COLOUR_ACCENT);
    if (page->title)
        ui_text(ui, centre, top + 14,
                BOLD(24, page->alarming ? COLOUR_BAD : COLOUR_TEXT, .align = ALIGN_CENTRE),
                page->title);
    ui_paragraph(ui, centre, top + (page->title ? (float)TITLE_HEIGHT : 0), note_style(page),
                 page->note);
    for (int row = 0, i = focus.first; row < layout->shown_count && i < page->count; row++, i++)
        draw_item(&page->items[i], ui, box_of_row(layout, row), i == focus.selected,
                  i == focus.hovered, field);
    if (layout->shown_count < page->count) draw_scroll_bar(page, ui, layout, focus.first);
}
