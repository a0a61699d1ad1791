/* What is done to a picture's pixels between reading and encoding. */
#pragma once

#include "tui/picture/render_request.h"

enum {
    TUI_MARK_COLOUR = 0xffe600
};

/* Applies the request's effects, tiles and (for pixel modes) mark, and makes the picture opaque. */
void tui_overlay_apply(FmPicture *picture, GBytes *request);
