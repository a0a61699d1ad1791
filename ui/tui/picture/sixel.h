/* chafa chooses a sixel palette by how common colours are, so a thin mark may come out grey. */
#pragma once

#include "pool/pixels.h"

/* Paints the pixels of the mark's colour over the picture's sixels, in a register of their own. */
void tui_sixel_restore_mark(GString *sixels, const FmPicture *picture);
