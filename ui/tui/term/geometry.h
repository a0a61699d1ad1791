/* Places and rectangles, in cells unless their owner says otherwise. */
#pragma once

/* From 0, at the top left. */
typedef struct {
    int x, y;
} TuiPoint;

typedef struct {
    int width, height;
} TuiSize;

typedef struct {
    int x, y, width, height;
} TuiBox;

/* Without one cell on every side, and without one on the left and one on the right. */
TuiBox tui_box_inside(TuiBox frame);
TuiBox tui_box_indented(TuiBox box);

/* Cut a part off a box and return it. */
TuiBox tui_box_take_top(TuiBox *box, int height);
TuiBox tui_box_take_bottom(TuiBox *box, int height);
TuiBox tui_box_take_left(TuiBox *box, int width);
