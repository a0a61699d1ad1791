/* kitty's graphics protocol. chafa speaks it too, but sends an alpha channel, and cannot show just
 * the inside of an image: without that, the blocks of an enlarged scene have seams. */
#include "tui/picture/encode.h"

enum {
    CHUNK_PIXELS = 1024 /* as base 64, the 4,096 characters that one command may carry */
};

GBytes *tui_kitty_encode(const FmPicture *picture, const TuiBlock *block)
{
    const size_t total = picture->width * picture->height;
    GString *out = g_string_new(NULL);
    g_string_printf(out, "\033_Ga=T,q=2,C=1,f=24,s=%zu,v=%zu,x=%d,y=%d,w=%d,h=%d,c=%d,r=%d,",
                    picture->width, picture->height, block->shown.x, block->shown.y,
                    block->shown.width, block->shown.height, block->cells.width,
                    block->cells.height);
    for (size_t first = 0; first < total; first += CHUNK_PIXELS) {
        const size_t count = MIN(total - first, CHUNK_PIXELS);
        guchar rgb[3 * CHUNK_PIXELS];
        for (size_t i = 0; i < count; i++)
            memcpy(rgb + 3 * i, picture->rgba + 4 * (first + i), 3);
        g_autofree char *text = g_base64_encode(rgb, 3 * count);
        g_string_append_printf(out, "%sm=%d;%s\033\\", first ? "\033_G" : "", first + count < total,
                               text);
    }
    return g_string_free_to_bytes(out);
}
