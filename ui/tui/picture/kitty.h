/* kitty's graphics protocol. chafa speaks it too, but sends an alpha channel, and cannot show just
 * the inside of an image: without that, the blocks of an enlarged scene have seams. */
#pragma once

#include "tui/picture/encode.h"

#define TUI_KITTY_DELETE_ALL "\033_Ga=d,d=A\033\\"
#define TUI_KITTY_DELETE_AT_CURSOR "\033_Ga=d,d=C\033\\"

GBytes *tui_kitty_encode(const FmPicture *picture, const TuiBlock *block);
