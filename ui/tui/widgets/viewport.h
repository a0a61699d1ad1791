/* Chooses what a picture shows, and how large it is, for the room that there is. */
#pragma once

#include "tui/views/app.h"

/* How many columns make a square with `rows` rows. */
int tui_square_width(const TuiApp *app, int rows);

/* The item alone. */
TuiPictureSpec tui_patch_spec(const TuiApp *app, uint32_t item, TuiBox box);

/* The item marked in its scene. At zoom 0 the scene fills the box; below that, more of it shows. */
TuiPictureSpec tui_scene_spec(const TuiApp *app, uint32_t item, TuiBox box, int zoom);

/* Places a spec that has no tiles, or has it made in case it is wanted. */
void tui_place_picture(TuiApp *app, TuiBox box, const TuiPictureSpec *spec, TuiRole role);
void tui_prefetch_picture(TuiApp *app, const TuiPictureSpec *spec);
