#include "tui/term/repeat.h"

/* Microseconds. Keyboards wait 0.15 to 1 s, and then repeat 10 to 80 times a second. */
enum {
    LONGEST_DELAY = 1100000,
    SLOWEST_REPEAT = 100000,
    FASTEST_REPEAT = 12000,
};

TuiStroke tui_repeat_judge(TuiRepeat *repeat, TuiKey key, int64_t time)
{
    const bool same = key == repeat->key;
    const int64_t gap = time - repeat->time;
    repeat->key = key;
    repeat->time = time;

    if (!same || gap > SLOWEST_REPEAT) {
        repeat->suspect = same && gap <= LONGEST_DELAY;
        repeat->held = false;
        return TUI_STROKE_PRESS;
    }
    if (repeat->held)
        return TUI_STROKE_HELD;
    repeat->held = repeat->suspect && gap >= FASTEST_REPEAT;
    return repeat->held ? TUI_STROKE_BETRAYAL : TUI_STROKE_RAPID;
}
