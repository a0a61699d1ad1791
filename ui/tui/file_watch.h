/* What the screen does when the session file or the imagery changes under it. */
#pragma once

#include "tui/views/app.h"

/* What the annotator has been told. It starts as zeros. */
typedef struct {
    size_t lost_items;
    bool displaced, gaps, outgrown;
} TuiWatch;

/* Takes in the others' work and looks at the files. Returns whether there is something new to
 * draw. */
bool tui_watch(TuiWatch *watch, TuiApp *app);

/* For the way out. If the session file was displaced, writes a new one with all that the screen
 * knows of, and fails with a sentence that names it. */
bool tui_watch_rescue(TuiApp *app, const char *path, GError **error);
