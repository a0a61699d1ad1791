/* A cell in 24-bit colour as one in the 256-colour palette.
 *
 * The palette has no forest green or mud brown: the nearest entry is a grey. Spreading the error
 * over neighbouring cells keeps the hue but paints a texture that is not there. So two entries are
 * mixed inside the cell, by a shade character, unless the cell's own shape matters more. */
#pragma once

#include <glib.h>

typedef struct {
    gunichar symbol;
    int fg, bg;
} TuiCell;

/* Takes a block symbol with colours as 0xRRGGBB, and returns a symbol with palette entries. */
TuiCell tui_dither(TuiCell cell);
