/* What is drawn on a picture before it is encoded: contrast, class tint, outline and strike-out. */
#pragma once

#include "tui/picture/render_request.h"

enum {
    TUI_MARK_COLOUR = 0xffe600
};

/* Applies the request's effects, tiles and (for pixel modes) mark, and makes the picture opaque. */
void tui_overlay_apply(FmPicture *picture, GBytes *request);
