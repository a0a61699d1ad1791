/* Reads the terminal on a thread of its own, so that the time of a key is when it came, not when
 * the program had time for it. Whether a picture was seen, and whether a key is held, both rest on
 * that time. */
#pragma once

#include "base/error.h"
#include "tui/term/input_parser.h"

typedef struct TuiKeyboard TuiKeyboard;

typedef struct {
    TuiInput input;
    int64_t time; /* by g_get_monotonic_time */
    char text[];
} TuiInputEvent;

/* Calls tui_wake whenever something has arrived. */
TuiKeyboard *tui_keyboard_new(GError **error);
void tui_keyboard_free(TuiKeyboard *keyboard);

/* The oldest event, for the caller to free, or NULL. */
TuiInputEvent *tui_keyboard_take(TuiKeyboard *keyboard);

bool tui_keyboard_hung_up(const TuiKeyboard *keyboard);
