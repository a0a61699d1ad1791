/* Prefetches the likely next pictures while the annotator thinks.
 *
 * The model serves one thread, so a lookahead would delay a key that came during it. Lookaheads run
 * only when no key is due: in a picture's minimum viewing time, and just after a letter of a name
 * is typed. */
#pragma once

#include "tui/views/app.h"

/* Starts as zeros. */
typedef struct {
    int64_t shown_at;    /* of the picture on show */
    int32_t typed_class; /* the class on the prompt, or FM_NO_CLASS */
    int64_t deadline;
    size_t rank;
    int64_t cost; /* of the last lookahead */
} TuiPrefetch;

/* Runs one lookahead, if there is time for it. Returns whether it did. */
bool tui_prefetch_step(TuiPrefetch *prefetch, TuiApp *app);
