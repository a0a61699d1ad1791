/* The keys of the view that is open, from the table. */
#pragma once

#include "tui/views/app.h"

void tui_draw_help(const TuiApp *app, TuiBox body);
