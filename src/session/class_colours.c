#include "session/label_state.h"

#include <math.h>

/* Twelve colours that are easy to tell apart on dark and light; then hues a golden angle apart. */
uint32_t fm_class_colour(int32_t id)
{
    static const uint32_t first[] = {
        0x4ea5f5, 0xf59e3b, 0x4cc763, 0xf0566a, 0xb583f2, 0xe8d83e,
        0x35d0c5, 0xf583cb, 0xb5835a, 0xa9d96c, 0x6f7bf0, 0xb8c0c8,
    };
    if (id < (int32_t)G_N_ELEMENTS(first))
        return first[id];

    const double hue = id * G_PI * (3 - sqrt(5));
    const double level = 140 + 20 * (id % 3);
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 | (uint32_t)(level + 75 * cos(hue - channel * 2 * G_PI / 3));
    return colour;
}
