/* The entries of the 256-colour palette that no theme changes: a cube of colours, and greys. */
#pragma once

#include <stdint.h>

/* Red, green and blue, from 0 to 255. */
typedef struct {
    float value[3];
} TuiRgb;

/* From 0xRRGGBB. */
TuiRgb tui_rgb(uint32_t colour);

TuiRgb tui_palette_colour(int entry);

/* The nearest entry: in the cube, among the greys, and of all. */
int tui_palette_cube(TuiRgb colour);
int tui_palette_grey(TuiRgb colour);
int tui_palette_nearest(TuiRgb colour);

/* One of the eight entries of the cube that surround the colour; `corner` has one bit per channel.
 */
int tui_palette_corner(TuiRgb colour, unsigned corner);
