/* chafa chooses a sixel palette by how common colours are, so a thin mark may come out grey. */
#pragma once

#include "pool/pixels.h"

/* Paints the picture's pixels of the mark's colour over its sixels, with a register of their own.
 */
void tui_sixel_restore_mark(GString *sixels, const FmPicture *picture);
