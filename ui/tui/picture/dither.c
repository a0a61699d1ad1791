#include "tui/picture/dither.h"

#include "tui/term/palette.h"

#include <math.h>

/* What is left of the difference between two mixed colours, to the eye. */
static const float graininess = 0.03F;

typedef struct {
    TuiCell cell;
    float error;
} Match;

/* The share of its cell that a block symbol inks. */
static float coverage(gunichar symbol)
{
    static const uint8_t eighths[] = {4, 1, 2, 3, 4, 5, 6, 7, 8, 7, 6, 5, 4, 3, 2, 1,
                                      4, 2, 4, 6, 1, 1, 2, 2, 2, 6, 4, 6, 6, 2, 4, 6};
    const gunichar index = symbol - u'▀';
    return index < G_N_ELEMENTS(eighths) ? (float)eighths[index] / 8 : 0;
}

/* a, moved by `share` of the way to b. */
static TuiRgb towards(TuiRgb a, TuiRgb b, float share)
{
    for (int c = 0; c < 3; c++)
        a.value[c] += share * (b.value[c] - a.value[c]);
    return a;
}

/* Squared, with a change of hue counting for more than one of brightness. */
static float difference(TuiRgb a, TuiRgb b)
{
    const float red = a.value[0] - b.value[0], green = a.value[1] - b.value[1];
    const float blue = a.value[2] - b.value[2], grey = (red + green + blue) / 3;
    return 2 * (red * red + green * green + blue * blue) - 3 * grey * grey;
}

/* Tries `background` under each shade, with the foreground that brings the mixture closest to
 * `wanted`. */
static void try_mixtures(TuiRgb wanted, int bg, Match *best)
{
    static const gunichar shades[] = {u'░', u'▒', u'▓'};
    const TuiRgb under = tui_palette_colour(bg);
    for (size_t i = 0; i < G_N_ELEMENTS(shades); i++) {
        const float share = (float)(i + 1) / 4;
        const int fg = tui_palette_nearest(towards(under, wanted, 1 / share));
        const TuiRgb over = tui_palette_colour(fg);
        const float error = difference(towards(under, over, share), wanted) +
                            graininess * share * (1 - share) * difference(under, over);
        if (error < best->error)
            *best = (Match){{shades[i], fg, bg}, error};
    }
}

/* The papers that are tried are the corners of the colour's box in the palette's cube, and grey. */
static Match best_mixture(TuiRgb wanted)
{
    Match best = {.error = INFINITY};
    for (unsigned corner = 0; corner < 8; corner++)
        try_mixtures(wanted, tui_palette_corner(wanted, corner), &best);
    try_mixtures(wanted, tui_palette_grey(wanted), &best);
    return best;
}

TuiCell tui_dither(TuiCell cell)
{
    const TuiRgb fg = tui_rgb((uint32_t)cell.fg), bg = tui_rgb((uint32_t)cell.bg);
    const float share = coverage(cell.symbol);
    cell.fg = tui_palette_nearest(fg);
    cell.bg = tui_palette_nearest(bg);
    const float shaped_error = share * difference(fg, tui_palette_colour(cell.fg)) +
                               (1 - share) * difference(bg, tui_palette_colour(cell.bg));

    const Match mixture = best_mixture(towards(bg, fg, share));
    const float lost_shape = share * (1 - share) * difference(fg, bg);
    return mixture.error + lost_shape < shaped_error ? mixture.cell : cell;
}
