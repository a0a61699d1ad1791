/* The live map: a scene tinted by its class map. */
#pragma once

#include "session/session.h"
#include "tui/widgets/viewport.h"

/* What the live map keeps between frames. It starts as zeros.
 *
 * A view of very many items needs more predictions than fit between a key and its picture. Then the
 * last picture of the scene stays up, and `behind` is set: draw again once the frame is out. */
typedef struct {
    FmPrediction *predictions; /* by item */
    size_t *revisions;         /* by item: when it was predicted */
    GBytes *last;              /* the request that was drawn last */
    bool behind;
    bool patient; /* for that next frame: predict all that shows */
} TuiLiveMap;

void tui_live_map_clear(TuiLiveMap *live);

typedef struct {
    FmSession *session;
    const TuiDisplay *display;
    TuiTint tint;
    bool outlines_item; /* as well as any stroke */
    bool hides_guess;   /* the item stays untinted, so as not to give the model's guess away */
    bool is_prefetch;   /* it is not to be shown yet, and is left out if it is costly */
} TuiMapStyle;

/* The request for a spec of a scene; NULL for a prefetch that is left out. */
GBytes *tui_live_map_request(TuiLiveMap *live, TuiPictureSpec spec, TuiMapStyle style);

/* The colour for a doubt between 0 and 1, as 0xAARRGGBB. */
uint32_t tui_doubt_colour(double doubt);
