/* How many predictions each recent answer changed: the sign that it is time to stop. */
#pragma once

#include "tui/views/app.h"

/* "still changing", "settling" or "settled"; NULL before any answer has been measured. */
const char *tui_trend_status(const TuiApp *app);

/* The verdict and a small chart, at the end of the line. */
void tui_put_trend(TuiPen *pen, const TuiApp *app);

/* The chart as large as the box, with a scale. */
void tui_draw_trend(const TuiApp *app, TuiBox box);
