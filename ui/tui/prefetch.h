/* Prepares likely next pictures while the annotator thinks.
 *
 * The model serves one thread, so a look ahead would hold up a key that came during it. Looks are
 * made when none is due: in the glance after a picture goes up, and just after a letter of a name
 * is typed. */
#pragma once

#include "tui/views/app.h"

/* Starts as zeros. */
typedef struct {
    int64_t shown_at;    /* of the picture that is being looked past */
    int32_t typed_class; /* the class on the prompt, or FM_NO_CLASS */
    int64_t deadline;
    size_t rank;
    int64_t cost; /* of the last look */
} TuiPrefetch;

/* Makes one look, if there is time for it. Returns whether it did. */
bool tui_prefetch_step(TuiPrefetch *prefetch, TuiApp *app);
