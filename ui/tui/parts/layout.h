/* Shares the body out among a patch, what is beside it, and the classes. */
#pragma once

#include "tui/app.h"

typedef struct {
    TuiBox patch, side; /* with their frames */
    TuiBox legend;
} TuiLayout;

/* Whether the patch can be large enough while its scene gets the larger part. */
bool tui_layout_is_roomy(const TuiApp *app, TuiBox body);

/* The patch as high as the body. */
TuiLayout tui_layout_for_patch(const TuiApp *app, TuiBox body);

/* The side as high as the body, with the classes under the patch. */
TuiLayout tui_layout_for_side(const TuiApp *app, TuiBox body);
