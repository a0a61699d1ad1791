/* The ground is a plane, since paper is seldom evenly lit. It starts level, at the median of the
 * patch's border, and is then fitted by least squares to the border pixels that are near it. Where
 * bold ink may cover most of the border, it starts at a quantile on the ground's side instead.
 *
 * A pool is one of marks if its patches stray from their ground in one direction only, and if their
 * ink keeps away from their borders or, in tight crops, from their corners (tight_crop.h). A
 * texture fails the second test even where it passes the first: it is cut at random, so on average
 * it has as much ink there as anywhere. Colour then tells marks apart only if they are solid
 * things: it says nothing about a pen's strokes. */
#include "features/glyph/foreground.h"

#include "base/parallel.h"
#include "features/band_components.h"
#include "linalg/vector.h"

#include <math.h>

enum {
    GREY_LEVELS = 256,
    GROUND_ROUNDS = 2,
    SMALLEST_MARK = 5, /* pixels a side */
};

/* What is within this share of a patch's peak from the ground is ground, and the rest is ink. */
static const float NEAR_GROUND = 0.25F;
/* In grey levels. Fainter ink is rounding, and a patch with a lower peak is blank. */
static const float FAINTEST_INK = 0.5F, FAINTEST_MARK = 16;
/* A mark leans at least this far to one side; see lean_of. */
static const float ONE_SIDED = 0.9F;
static const float MOST_OF_THEM = 0.7F;
/* The ink at the border over that in the whole patch. Two-tone textures give 0.8 and more. */
static const float QUIET_BORDER = 0.7F;
/* The squared length of an outline over the area inside: 16 for a square, 20 for a disc, and this
 * for a bar 8 times as long as it is wide. */
static const size_t SLENDER = 40;

/* The pixels of the top, bottom, left and right edge, corners twice. */
typedef struct {
    size_t count;
    float *value, *x, *y; /* places are counted from the centre */
} Border;

static float from_centre(size_t place, size_t side)
{
    return (float)place - ((float)side - 1) / 2;
}

static void add_to_border(Border *border, const FmPlane *plane, size_t x, size_t y)
{
    border->value[border->count] = fm_plane_row(plane, y)[x];
    border->x[border->count] = from_centre(x, plane->width);
    border->y[border->count++] = from_centre(y, plane->height);
}

static Border border_of(const FmPlane *plane, FmArena *arena)
{
    const size_t count = 2 * (plane->width + plane->height);
    float *room = fm_arena_take(arena, 3 * count);
    Border border = {0, room, room + count, room + 2 * count};
    for (size_t x = 0; x < plane->width; x++) {
        add_to_border(&border, plane, x, 0);
        add_to_border(&border, plane, x, plane->height - 1);
    }
    for (size_t y = 0; y < plane->height; y++) {
        add_to_border(&border, plane, 0, y);
        add_to_border(&border, plane, plane->width - 1, y);
    }
    return border;
}

/* The grey level of the value that has `rank` others below it. */
static float level_at(const unsigned counts[GREY_LEVELS], size_t rank)
{
    size_t level = 0;
    for (size_t below = counts[0]; below <= rank;)
        below += counts[++level];
    return (float)level;
}

/* The level that the ground starts at. Between two middle values the median is the one further from
 * `mean`, so that a negative gives the same ink. */
static float first_level(const Border *border, float mean, int32_t ink_side)
{
    unsigned counts[GREY_LEVELS] = {0};
    for (size_t i = 0; i < border->count; i++)
        counts[(size_t)CLAMP(border->value[i] + 0.5F, 0, GREY_LEVELS - 1)]++;
    const size_t rank =
        ink_side ? (size_t)(FM_LEAST_GROUND * (float)border->count) : border->count / 2 - 1;
    const float low = level_at(counts, rank), high = level_at(counts, border->count - 1 - rank);
    const bool light_ink = ink_side ? ink_side > 0 : 2 * mean > low + high;
    return light_ink ? low : high;
}

/* level + x slope_x + y slope_y */
typedef struct {
    float level, slope_x, slope_y;
} Ground;

/* Fits each term to what is left at the pixels within `reach`. Around a whole border the terms are
 * orthogonal, so that is the least-squares fit; where ink hides a part, it is a step towards it. */
FM_VECTORIZED static Ground refit(Ground ground, const Border *border, float reach)
{
    float count = FLT_MIN, xx = FLT_MIN, yy = FLT_MIN, sum = 0, sum_x = 0, sum_y = 0;
#pragma omp simd reduction(+ : count, xx, yy, sum, sum_x, sum_y)
    for (size_t i = 0; i < border->count; i++) {
        const float x = border->x[i], y = border->y[i];
        const float left =
            border->value[i] - ground.level - (x * ground.slope_x + y * ground.slope_y);
        const float near = fabsf(left) < reach ? 1 : 0;
        count += near;
        xx += near * x * x;
        yy += near * y * y;
        sum += near * left;
        sum_x += near * left * x;
        sum_y += near * left * y;
    }
    return (Ground){ground.level + sum / count, ground.slope_x + sum_x / xx,
                    ground.slope_y + sum_y / yy};
}

FM_VECTORIZED static void subtract(const FmPlane *plane, Ground ground)
{
    const float left = from_centre(0, plane->width);
    for (size_t y = 0; y < plane->height; y++) {
        float *row = fm_plane_row(plane, y);
        const float level = ground.level + from_centre(y, plane->height) * ground.slope_y;
        for (int x = 0; x < (int)plane->width; x++)
            row[x] -= level + (left + (float)x) * ground.slope_x;
    }
}

/* The largest distance of a pixel from `level`. */
static float peak_of(const FmPlane *plane, float level)
{
    const size_t area = fm_plane_area(plane);
    return fmaxf(fm_maximum(plane->origin, area) - level, level - fm_minimum(plane->origin, area));
}

/* Brightness less the ground's. */
static FmPlane relief_of(const FmBasis *basis, const FmPatch *patch, FmArena *arena)
{
    const FmPlane plane = fm_bands_component(&basis->mix, 0, patch, arena);
    const Border border = border_of(&plane, arena);
    const float mean = fm_mean(plane.origin, fm_plane_area(&plane));
    Ground ground = {.level = first_level(&border, mean, basis->ink_side)};
    const float reach = NEAR_GROUND * peak_of(&plane, ground.level);
    for (size_t round = 0; round < GROUND_ROUNDS; round++)
        ground = refit(ground, &border, reach);
    subtract(&plane, ground);
    return plane;
}

/* From -1 if all of the relief is below the ground to 1 if all is above. It is of cubes, so that
 * strokes decide and the grain of the paper does not. */
FM_VECTORIZED static float lean_of(const FmPlane *relief)
{
    float net = 0, gross = FLT_MIN;
#pragma omp simd reduction(+ : net, gross)
    for (size_t i = 0; i < fm_plane_area(relief); i++) {
        const float cube = relief->origin[i] * relief->origin[i] * relief->origin[i];
        net += cube;
        gross += fabsf(cube);
    }
    return net / gross;
}

/* Leaves what lies more than `least` from the ground, on the side that the relief leans to. */
FM_VECTORIZED static void keep_ink(const FmPlane *relief, float lean, float least)
{
    const float side = copysignf(1, lean);
    for (size_t i = 0; i < fm_plane_area(relief); i++)
        relief->origin[i] = MAX(side * relief->origin[i] - least, 0);
}

FmPlane fm_foreground_of(const FmBasis *basis, const FmPatch *patch, FmArena *arena)
{
    const FmPlane plane = relief_of(basis, patch, arena);
    keep_ink(&plane, lean_of(&plane), FAINTEST_INK);
    return plane;
}

static bool is_strokes(const FmPlane *ink)
{
    size_t area = 0, outline = 0;
    for (size_t y = 0; y < ink->height; y++)
        for (size_t x = 0; x < ink->width; x++) {
            const float *pixel = fm_plane_row(ink, y) + x;
            if (*pixel == 0)
                continue;
            area++;
            /* Each run of ink, along a row or a column, has a start and an end. */
            outline += x == 0 || pixel[-1] == 0 ? 2 : 0;
            outline += y == 0 || *(pixel - ink->stride) == 0 ? 2 : 0;
        }
    return outline * outline > SLENDER * area;
}

bool fm_ink_is_all_there_is(const FmBasis *basis, const FmPatchSample *specimens, bool framed)
{
    g_autoptr(FmArena) arena = fm_arena_new();
    size_t judged = 0, marks = 0, strokes = 0;
    double at_border = 0;
    for (size_t i = 0; i < specimens->count; i++) {
        fm_arena_reset(arena);
        const FmPlane plane = relief_of(basis, &specimens->patches[i], arena);
        const float peak = peak_of(&plane, 0), lean = lean_of(&plane);
        if (peak < FAINTEST_MARK)
            continue;
        judged++;
        marks += MIN(plane.width, plane.height) >= SMALLEST_MARK && fabsf(lean) > ONE_SIDED;
        keep_ink(&plane, lean, NEAR_GROUND * peak);
        strokes += is_strokes(&plane);
        const Border border = border_of(&plane, arena);
        at_border += fm_mean(border.value, border.count) /
                     (fm_mean(plane.origin, fm_plane_area(&plane)) + FLT_MIN);
    }
    const double most = MOST_OF_THEM * (double)judged;
    return 2 * judged > specimens->count && (double)marks > most &&
           (framed || at_border < QUIET_BORDER * (double)judged) &&
           ((double)strokes > most || fm_bands_have_one_hue(specimens));
}
