/* The live map: a scene's patches coloured by what the model makes of them. */
#pragma once

#include "tui/views/app.h"

/* The request for a spec of a scene under a tint. With `hide_guess`, the marked patch stays as it
 * is, so as not to give the model's guess away. */
GBytes *tui_tinted_request_new(TuiApp *app, TuiPictureSpec spec, TuiTint tint, bool hide_guess);

/* The same for the scene on show. It is the app's, and lasts until the next call. */
GBytes *tui_tinted_request(TuiApp *app, TuiPictureSpec spec, TuiTint tint, bool hide_guess);

/* The colour for a doubt between 0 and 1, as 0xAARRGGBB. */
uint32_t tui_doubt_colour(double doubt);
