/* How many predictions each recent answer changed: the sign that it is time to stop. */
#pragma once

#include "tui/term/draw_text.h"

enum {
    TUI_CHANGES_KEPT = 128
};

typedef struct {
    size_t pool_size;
    size_t counts[TUI_CHANGES_KEPT]; /* one per answer, oldest first */
    size_t length;
} TuiChanges;

/* "still changing", "settling" or "settled"; NULL before any answer has been measured. */
const char *tui_trend_status(const TuiChanges *changes);

bool tui_trend_is_settled(const TuiChanges *changes);

/* A small chart at the end of the line, with the status. Settled predictions may be wrong, so then
 * it points to the progress view instead. */
void tui_put_trend(TuiPen *pen, const TuiChanges *changes);

/* The chart as large as the box, with a scale. */
void tui_draw_trend(const TuiChanges *changes, TuiBox box);
