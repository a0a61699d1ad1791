/* The classes: their keys, colours, counts and shares. */
#pragma once

#include "tui/views/app.h"

enum {
    TUI_CHIP_WIDTH = 3
};

/* The class's key on its colour. */
void tui_put_chip(TuiPen *pen, const FmClass *class);

/* A class's name on its colour, or the word for another label. */
void tui_put_label(TuiPen *pen, const FmLabelState *labels, int32_t label);

/* A class on the rest of the line: as much of its count, share and bar as there is room for. */
void tui_put_class_row(TuiPen *pen, const TuiApp *app, const FmClass *class, TuiStyle style);

/* The rows that all classes need at this width, when they are packed closely. */
int tui_legend_rows(const TuiApp *app, int width);

/* In as many columns as it takes. If even that is too few, what is typed narrows the list. */
void tui_draw_legend(const TuiApp *app, TuiBox box);

/* The classes that have keys, on one line. */
void tui_put_class_keys(TuiPen pen, const TuiApp *app);
