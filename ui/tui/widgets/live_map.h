/* The live map: a scene tinted by its class map. */
#pragma once

#include "classmap/class_map.h"
#include "tui/widgets/picture_framing.h"

/* What the live map keeps between frames. It starts as zeros.
 *
 * A view of very many items takes longer to tint than fits between a key and its picture. Then the
 * last picture of the scene stays up, and `behind` is set: draw again once the frame is out. */
typedef struct {
    GBytes *request;    /* that was drawn last */
    FmMapPixel *pixels; /* the class map behind its layer */
    size_t revision;    /* of the session, when that was read */
    bool behind;
    bool patient; /* for that next frame: tint it, however long it takes */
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
