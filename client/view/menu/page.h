// One page of a menu: a card with a column of items. It is built afresh for each event and each
// frame, so it can never be out of date.
#pragma once

#include <stdio.h>

#include "client/view/ui/text_field.h"

typedef struct Menu Menu;
// `step` is -1 or 1, for an item that has several values.
typedef void ItemHandler(Menu *menu, int argument, int step);

typedef enum {
    ITEM_BUTTON,
    ITEM_PRIMARY, // The button that most players want.
    ITEM_CHOICE,  // Left and right step through its values.
    ITEM_ROW,     // A button with a value beside its label.
    ITEM_COPY,    // A row that copies its value to the clipboard. It has no handler.
    ITEM_FIELD,   // At most one to a page. Its value is the hint.
} ItemKind;

typedef struct {
    ItemKind kind;
    const char *label;
    ItemHandler *handle;
    int argument;
    char value[128];
    const char *detail; // In small print under a row's label. May be NULL.
} Item;

enum { PAGE_ITEMS_MAX = 48, NO_ITEM = -1 };

typedef struct {
    const char *title; // NULL for none.
    char note[sizeof(Error)];
    bool alarming, narrow, under_logo;
    int count;
    Item items[PAGE_ITEMS_MAX];
} MenuPage;

typedef struct {
    int selected, hovered;
    int first; // The first item in sight, on a page that is too long for the window.
} PageFocus;

typedef struct {
    Box card;
    float items_top;
    int shown_count;
} PageLayout;

#define PAGE_NOTE(page, ...) snprintf((page)->note, sizeof(page)->note, __VA_ARGS__)

Item *page_add(MenuPage *page, ItemKind kind, const char *label, ItemHandler *handle, int argument);
void item_print(Item *item, const char *format, ...) PRINTF_LIKE(2);

PageLayout page_lay_out(const MenuPage *page, const Ui *ui);
// NO_ITEM if there is none. On a choice's left arrow, `step` is -1.
int page_item_at(const MenuPage *page, const PageLayout *layout, int first, float x, float y,
                 int *step);
void page_draw(const MenuPage *page, const Ui *ui, const PageLayout *layout, PageFocus focus,
               const TextField *field);
