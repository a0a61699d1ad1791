/* Divides the body among a patch, what is beside it, and the classes. */
#pragma once

#include "tui/widgets/legend.h"
#include "tui/widgets/picture_framing.h"

typedef struct {
    TuiBox patch, side; /* with their frames */
    TuiBox legend;
    TuiBox spare; /* under the classes, if they leave room for thumbnails */
} TuiLayout;

/* Whether the patch can be large enough while its scene gets the larger part. */
bool tui_layout_is_roomy(const TuiDisplay *display, TuiBox body);

/* The patch as high as the body, unless it has so few pixels that it would only be a blur. */
TuiLayout tui_layout_for_patch(const TuiDisplay *display, const TuiLegend *legend, TuiBox body,
                               uint32_t item);

/* The side as high as the body, with the classes under the patch. */
TuiLayout tui_layout_for_side(const TuiDisplay *display, const TuiLegend *legend, TuiBox body);
