/* Undo and redo, and what the screen says of them. */
#pragma once

#include "tui/views/app.h"

/* Asks first if that would take back more than one answer. */
void tui_undo(TuiApp *app);
void tui_redo(TuiApp *app);
