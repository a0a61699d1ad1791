/* What a key does. Every answer passes the seen guard here, whatever the view. */
#pragma once

#include "tui/term/key_repeat.h"
#include "tui/views/app.h"

/* Starts as zeros. */
typedef struct {
    TuiRepeat repeat;
    bool last_press_committed;
    bool pressed_on_scene; /* by the mouse: only from there does a drag draw */
} TuiDispatcher;

/* What the main loop must do about a key. */
typedef enum {
    TUI_EFFECT_NONE,
    TUI_EFFECT_REDRAW,
    TUI_EFFECT_SUSPEND,
} TuiEffect;

TuiEffect tui_dispatch(TuiDispatcher *dispatcher, TuiApp *app, TuiKey key, int64_t time);

/* A click or a drag picks items out, and never answers. */
void tui_dispatch_click(TuiDispatcher *dispatcher, TuiApp *app, TuiPoint cell, bool dragged,
                        int64_t time);
