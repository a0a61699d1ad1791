/* Chooses what a picture shows, and how large it is, for the room that there is. */
#pragma once

#include "tui/app.h"

/* How many columns make a square with `rows` rows. */
int tui_square_width(const TuiApp *app, int rows);

/* The item alone. */
TuiShot tui_frame_patch(const TuiApp *app, uint32_t item, TuiBox box);

/* The item marked in its scene. At zoom 0 the scene fills the box; below that, more of it shows. */
TuiShot tui_frame_scene(const TuiApp *app, uint32_t item, TuiBox box, int zoom);

/* Places a shot that has no tiles, or has it made in case it is wanted. */
void tui_place_shot(TuiApp *app, TuiBox box, const TuiShot *shot, TuiRole role);
void tui_prepare_shot(TuiApp *app, const TuiShot *shot);
