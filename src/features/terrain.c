/* Features for ground cover and other textures, seen from any direction.
 *
 * A patch is described by its tone, and then at up to four scales, each half the size of the one
 * before, by its slopes, its local binary patterns and its responses to learned filters. The pool's
 * typical patch decides how many scales there are. */
#include "base/parallel.h"
#include "features/filters.h"
#include "features/lbp.h"
#include "features/slopes.h"
#include "features/tone.h"

#include <math.h>

enum {
    MAX_SCALES = 4,
    FINE_SCALES = 3, /* the coarsest has too few pixels for more than its energies */
    WINDOWS = 8192,  /* that one dictionary is learned from */
};

/* By the number of scales: the smaller a patch, the more of its texture is chance. */
static const FmGroup TONE[MAX_SCALES] = {{10, true}, {5, true}, {2, true}, {0.9F, true}};
static const FmGroup ENERGIES = {1, true}, ORDER = {1, true};
static const FmGroup COLOURS = {0.5F, false}, RELATIONS = {1.3F, false}, PATTERNS = {0.7F, false};
static const FmGroup FILTERS[FINE_SCALES] = {{1, false}, {1, false}, {0.7F, false}};

/* The coarsest scale has at least 4 pixels a side. */
static size_t scale_count(const FmBasis *basis)
{
    size_t scales = 1;
    while (scales < MAX_SCALES && MIN(basis->width, basis->height) >> scales >= FM_WINDOW_SIDE)
        scales++;
    return scales;
}

static size_t fine_scale_count(const FmBasis *basis)
{
    return MIN(scale_count(basis), FINE_SCALES);
}

static size_t cell_size_count(const FmBasis *basis, size_t scale)
{
    return scale_count(basis) - scale + 1;
}

static float *dictionary_at(const FmMatrix *filters, size_t scale)
{
    return fm_matrix_row(filters, scale * FM_DICTIONARY_ROWS);
}

static FmLayout layout(const FmBasis *basis)
{
    FmLayout result = {0};
    fm_layout_add(&result, &TONE[scale_count(basis) - 1], basis->mix.rows * FM_TONE_QUANTILES);
    for (size_t scale = 0; scale < scale_count(basis); scale++) {
        fm_layout_add(&result, &ENERGIES, FM_SLOPE_ENERGIES);
        if (scale == FINE_SCALES)
            break;
        fm_layout_add(&result, &ORDER, fm_slopes_order_count(cell_size_count(basis, scale)));
        fm_layout_add(&result, &COLOURS, FM_SLOPE_COLOURS);
        fm_layout_add(&result, &RELATIONS, FM_SLOPE_RELATIONS);
        fm_layout_add(&result, &PATTERNS, (size_t)FM_PLANE_MARGIN * FM_LBP_BINS);
        fm_layout_add(&result, &FILTERS[scale], FM_FILTER_FEATURES);
    }
    return result;
}

typedef struct {
    FmPlane at[MAX_SCALES][FM_CHANNELS];
} Pyramid;

static Pyramid pyramid_of(const FmBasis *basis, const FmPatch *patch, FmScratch *scratch)
{
    const size_t scales = scale_count(basis);
    Pyramid pyramid = {0};
    for (size_t c = 0; c < FM_CHANNELS; c++)
        for (size_t scale = 0; scale < scales; scale++) {
            const FmPlane plane = scale == 0 ? fm_bands_component(&basis->mix, c, patch, scratch)
                                             : fm_plane_halve(scratch, &pyramid.at[scale - 1][c]);
            pyramid.at[scale][c] =
                fm_plane_mirror(scratch, &plane, (size_t)FM_WINDOW_SIDE << (scales - 1 - scale));
        }
    return pyramid;
}

static float *describe_patterns(const FmPlane *brightness, FmScratch *scratch, float *out)
{
    for (size_t radius = 1; radius <= FM_PLANE_MARGIN; radius++) {
        fm_lbp_histogram(brightness, radius, scratch, out);
        for (size_t bin = 0; bin < FM_LBP_BINS; bin++, out++)
            *out = sqrtf(*out);
    }
    return out;
}

static void describe(const FmBasis *basis, const FmPatch *patch, FmScratch *scratch, float *out)
{
    fm_tone_describe(&basis->mix, patch, scratch, out);
    out += basis->mix.rows * FM_TONE_QUANTILES;

    const Pyramid pyramid = pyramid_of(basis, patch, scratch);
    for (size_t scale = 0; scale < scale_count(basis); scale++) {
        const FmPlane *channels = pyramid.at[scale];
        const FmSlopes slopes = fm_slopes_of(channels, scratch);
        fm_slopes_energies(&slopes, out);
        out += FM_SLOPE_ENERGIES;
        if (scale == FINE_SCALES)
            break;
        fm_slopes_order(&slopes, cell_size_count(basis, scale), scratch, out);
        out += fm_slopes_order_count(cell_size_count(basis, scale));
        fm_slopes_colours(&slopes, out);
        out += FM_SLOPE_COLOURS;
        fm_slopes_relations(&slopes, scratch, out);
        out = describe_patterns(channels, scratch, out + FM_SLOPE_RELATIONS);
        /* Only the last of these scales has no windows to spare. */
        const size_t step = scale + 1 < fine_scale_count(basis) ? 2 : 1;
        fm_filters_describe(dictionary_at(&basis->filters, scale), channels, step, scratch, out);
        out += FM_FILTER_FEATURES;
    }
}

static FmMatrix learn_filters(const FmBasis *basis, const FmSpecimens *specimens, uint64_t seed)
{
    const size_t scales = fine_scale_count(basis), each = WINDOWS / specimens->count;
    FmRandom random = {seed};
    FmMatrix windows[FINE_SCALES] = {0};
    for (size_t scale = 0; scale < scales; scale++)
        windows[scale] = fm_matrix_new(each * specimens->count, FM_WINDOW_SIZE);

    FmScratch *scratch = fm_scratch_new();
    for (size_t i = 0; i < specimens->count; i++) {
        fm_scratch_reset(scratch);
        const Pyramid pyramid = pyramid_of(basis, &specimens->patches[i], scratch);
        for (size_t scale = 0; scale < scales; scale++)
            fm_filters_draw_windows(pyramid.at[scale], each, &random, scratch,
                                    fm_matrix_row(&windows[scale], i * each));
    }
    fm_scratch_free(scratch);

    const FmMatrix filters = fm_matrix_new(scales * FM_DICTIONARY_ROWS, FM_WINDOW_SIZE);
    for (size_t scale = 0; scale < scales; scale++) {
        fm_filters_learn(&windows[scale], &random, dictionary_at(&filters, scale));
        fm_matrix_clear(&windows[scale]);
    }
    return filters;
}

static bool filters_fit(const FmBasis *basis)
{
    return basis->filters.rows == fine_scale_count(basis) * FM_DICTIONARY_ROWS &&
           basis->filters.columns == FM_WINDOW_SIZE;
}

const FmKind fm_kind_terrain = {.name = "terrain",
                                .dimensions = 64,
                                .learn_filters = learn_filters,
                                .filters_fit = filters_fit,
                                .layout = layout,
                                .describe = describe};
