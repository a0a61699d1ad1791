/* Pixels to the bytes that make a terminal show them, by chafa. */
#pragma once

#include "tui/picture/shot.h"

/* Call once, before any thread encodes. */
void tui_encode_init(void);

/* The bytes draw from the cursor. Symbols come as lines with '\n' between them. */
GBytes *tui_encode(const FmPicture *picture, const TuiShot *shot);
