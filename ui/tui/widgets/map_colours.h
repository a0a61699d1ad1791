/* The live map: a scene's patches coloured by what the model makes of them. */
#pragma once

#include "session/session.h"
#include "tui/widgets/viewport.h"

/* The request for a spec of a scene under a tint. With `hide_guess`, the marked patch stays as it
 * is, so as not to give the model's guess away. */
GBytes *tui_tinted_request_new(FmSession *session, TuiPictureSpec spec, TuiTint tint,
                               bool hide_guess);

/* The colour for a doubt between 0 and 1, as 0xAARRGGBB. */
uint32_t tui_doubt_colour(double doubt);
