/* Tells a held key from presses, by timing alone, since terminals report no releases.
 *
 *     press ........ delay ........ first repeat . repeat . repeat . repeat
 *
 * The first repeat looks like a second press until the next one shows that the key is held. */
#pragma once

#include "tui/term/input_parser.h"

typedef enum {
    TUI_STROKE_PRESS,
    TUI_STROKE_RAPID,           /* the same key again, faster than anyone decides */
    TUI_STROKE_REPEAT_DETECTED, /* the key is held, and what passed for the last press was a repeat
                                 */
    TUI_STROKE_HELD,            /* still held */
} TuiStroke;

/* Starts as zeros. */
typedef struct {
    TuiKey key;
    int64_t time, pressed_at;
    bool suspect; /* the last press could have been a first repeat */
    bool held;
} TuiRepeat;

/* `time` is in microseconds. */
TuiStroke tui_repeat_classify(TuiRepeat *repeat, TuiKey key, int64_t time);
