#include "tui/term/palette.h"

#include <glib.h>
#include <stdbool.h>

enum {
    CUBE_START = 16,
    CUBE_SIDE = 6,
    GREY_START = 232,
    GREYS = 24,
    DARKEST_GREY = 8,
    GREY_STEP = 10,
};

static const float levels[CUBE_SIDE] = {0, 95, 135, 175, 215, 255};

TuiRgb tui_rgb(uint32_t colour)
{
    return (TuiRgb){
        {(float)(colour >> 16 & 0xff), (float)(colour >> 8 & 0xff), (float)(colour & 0xff)}};
}

TuiRgb tui_palette_colour(int entry)
{
    if (entry >= GREY_START) {
        const float grey = (float)(DARKEST_GREY + GREY_STEP * (entry - GREY_START));
        return (TuiRgb){{grey, grey, grey}};
    }
    entry -= CUBE_START;
    return (TuiRgb){{levels[entry / CUBE_SIDE / CUBE_SIDE], levels[entry / CUBE_SIDE % CUBE_SIDE],
                     levels[entry % CUBE_SIDE]}};
}

/* The lower of the two levels around a value. */
static int level_below(float value)
{
    int level = 0;
    for (int i = 1; i < CUBE_SIDE - 1; i++)
        level += value >= levels[i];
    return level;
}

int tui_palette_corner(TuiRgb colour, unsigned corner)
{
    int entry = 0;
    for (int c = 0; c < 3; c++)
        entry = entry * CUBE_SIDE + level_below(colour.value[c]) + (int)(corner >> c & 1);
    return CUBE_START + entry;
}

int tui_palette_cube(TuiRgb colour)
{
    int entry = 0;
    for (int c = 0; c < 3; c++) {
        const int below = level_below(colour.value[c]);
        const bool upper = 2 * colour.value[c] > levels[below] + levels[below + 1];
        entry = entry * CUBE_SIDE + below + upper;
    }
    return CUBE_START + entry;
}

int tui_palette_grey(TuiRgb colour)
{
    const int mean = (int)(colour.value[0] + colour.value[1] + colour.value[2]) / 3;
    const int step = (mean - DARKEST_GREY + GREY_STEP / 2) / GREY_STEP;
    return GREY_START + CLAMP(step, 0, GREYS - 1);
}

static float squared_distance(TuiRgb colour, int entry)
{
    const TuiRgb other = tui_palette_colour(entry);
    float sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (colour.value[c] - other.value[c]) * (colour.value[c] - other.value[c]);
    return sum;
}

int tui_palette_nearest(TuiRgb colour)
{
    const int cube = tui_palette_cube(colour), grey = tui_palette_grey(colour);
    return squared_distance(colour, grey) < squared_distance(colour, cube) ? grey : cube;
}
