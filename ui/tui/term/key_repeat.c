#include "tui/term/key_repeat.h"

/* Microseconds. Keyboards wait 0.15 to 1 s, and then repeat 10 to 100 times a second. */
enum {
    LONGEST_DELAY = 1100000,
    SLOWEST_REPEAT = 100000,
    SHORTEST_HOLD = 12000, /* keys that are closer than this came in one burst */
};

TuiStroke tui_repeat_classify(TuiRepeat *repeat, TuiKey key, int64_t time)
{
    const bool same = key == repeat->key;
    const int64_t gap = time - repeat->time;
    repeat->key = key;
    repeat->time = time;

    if (!same || gap > SLOWEST_REPEAT) {
        repeat->suspect = same && gap <= LONGEST_DELAY;
        repeat->pressed_at = time;
        repeat->held = false;
        return TUI_STROKE_PRESS;
    }
    if (repeat->held)
        return TUI_STROKE_HELD;
    repeat->held = repeat->suspect && time - repeat->pressed_at >= SHORTEST_HOLD;
    return repeat->held ? TUI_STROKE_REPEAT_DETECTED : TUI_STROKE_RAPID;
}
