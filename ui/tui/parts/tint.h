/* The live map: a scene's patches coloured by what the model makes of them. */
#pragma once

#include "tui/app.h"

/* The order for a shot of a scene under a tint. With `discreet`, the marked patch stays as it is,
 * so as not to give the model's guess away. */
GBytes *tui_tinted_order_new(TuiApp *app, TuiShot shot, TuiTint tint, bool discreet);

/* The same for the scene on show. It is the app's, and lasts until the next call. */
GBytes *tui_tinted_order(TuiApp *app, TuiShot shot, TuiTint tint, bool discreet);

/* The colour for a doubt between 0 and 1, as 0xAARRGGBB. */
uint32_t tui_doubt_colour(double doubt);
