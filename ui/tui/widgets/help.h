/* The keys of the view that is open, from the table. */
#pragma once

#include "tui/term/draw_text.h"
#include "tui/widgets/key_bindings.h"

void tui_draw_help(TuiViewId view, const char *view_title, TuiBox body);
