/* The whole screen: the lines that every view has, around the view's body or the help. */
#pragma once

#include "tui/views/app.h"

void tui_draw_screen(TuiApp *app);
