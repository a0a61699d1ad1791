/* Learning the filters: spherical k-means on whitened windows (Coates and Ng), in which a window
 * joins whichever orientation of whichever filter it matches best, with either sign. */
#include "features/terrain/filter_bank.h"
#include "linalg/eigen.h"
#include "linalg/vector.h"

#include <cblas.h>
#include <math.h>

enum {
    FORMS = FM_FILTER_ORIENTATIONS,
    ROUNDS = 8, /* more leave the features no better */
    /* The bits of an orientation. */
    MIRROR_X = 1,
    MIRROR_Y = 2,
    TRANSPOSE = 4,
};

/* Added to each eigenvalue before whitening, as a share of their mean: noise is not blown up. */
static const float WHITENING_FLOOR = 0.2F;
static const float TINY_VARIANCE = 1e-6F; /* stands in where all the windows are flat */

/* An orientation of a folded window v has sign[j] * v[source[j]] in place j. */
typedef struct {
    size_t source[FM_WINDOW_SIZE];
    float sign[FM_WINDOW_SIZE];
} Orientation;

static Orientation form_of(unsigned bits)
{
    const size_t half = FM_WINDOW_HALF;
    Orientation orientation;
    for (size_t j = 0; j < FM_WINDOW_SIZE; j++) {
        const size_t part = j / FM_WINDOW_TAPS, channel = j % FM_WINDOW_TAPS / (half * half);
        const size_t y = j / half % half, x = j % half;
        const size_t odd_x = part & MIRROR_X, odd_y = (part & MIRROR_Y) / MIRROR_Y;
        const size_t transposed =
            (2 * odd_x + odd_y) * FM_WINDOW_TAPS + (channel * half + x) * half + y;
        orientation.source[j] = bits & TRANSPOSE ? transposed : j;
        orientation.sign[j] =
            (float)((part & bits & MIRROR_X ? -1 : 1) * (part & bits & MIRROR_Y ? -1 : 1));
    }
    return orientation;
}

static void apply_form(const Orientation *orientation, const float *from, float *to)
{
    for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
        to[j] = orientation->sign[j] * from[orientation->source[j]];
}

/* The symmetric whitening of the windows in all their orientations. It commutes with every
 * orientation. */
static FmMatrix whitening_of(const FmMatrix *windows, const Orientation orientations[FORMS])
{
    const size_t size = FM_WINDOW_SIZE;
    g_auto(FmMatrix) moments = fm_matrix_moments(windows);
    g_auto(FmMatrix) symmetric = fm_matrix_new(size, size);
    for (const Orientation *orientation = orientations; orientation < orientations + FORMS;
         orientation++)
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++)
                symmetric.data[i * size + j] +=
                    orientation->sign[i] * orientation->sign[j] / FORMS *
                    moments.data[orientation->source[i] * size + orientation->source[j]];

    g_auto(FmEigen) axes = fm_eigen_solve(&symmetric, NULL, size);
    const float least = WHITENING_FLOOR * fm_mean(axes.values, size) + TINY_VARIANCE;
    const FmMatrix whitening = fm_matrix_new(size, size);
    for (size_t k = 0; k < size; k++) {
        const float *axis = fm_matrix_row(&axes.vectors, k);
        for (size_t i = 0; i < size; i++)
            fm_add_scaled(fm_matrix_row(&whitening, i), axis,
                          axis[i] / sqrtf(axes.values[k] + least), size);
    }
    return whitening;
}

/* windows x (filters x orientations) */
static FmMatrix responses_of(const FmMatrix *windows, const FmMatrix *filters,
                             const Orientation orientations[FORMS])
{
    g_auto(FmMatrix) all = fm_matrix_new(filters->rows * FORMS, FM_WINDOW_SIZE);
    for (size_t i = 0; i < all.rows; i++)
        apply_form(&orientations[i % FORMS], fm_matrix_row(filters, i / FORMS),
                   fm_matrix_row(&all, i));
    return fm_matrix_inner(windows, &all);
}

/* One round. A filter's old value stays in the sum, and is all of it if no window joins. */
static void improve(const FmMatrix *filters, const FmMatrix *windows,
                    const Orientation orientations[FORMS])
{
    g_auto(FmMatrix) responses = responses_of(windows, filters, orientations);
    for (size_t i = 0; i < windows->rows; i++) {
        const float *response = fm_matrix_row(&responses, i), *window = fm_matrix_row(windows, i);
        const size_t best = cblas_isamax((int)responses.columns, response, 1);
        const Orientation *orientation = &orientations[best % FORMS];
        float *filter = fm_matrix_row(filters, best / FORMS);
        for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
            filter[orientation->source[j]] += response[best] * orientation->sign[j] * window[j];
    }
    for (size_t i = 0; i < filters->rows; i++)
        fm_normalise(fm_matrix_row(filters, i), FM_WINDOW_SIZE);
}

void fm_filters_learn(const FmMatrix *windows, FmRandom *random, float *dictionary)
{
    Orientation orientations[FORMS];
    for (unsigned bits = 0; bits < FORMS; bits++)
        orientations[bits] = form_of(bits);
    g_auto(FmMatrix) whitening = whitening_of(windows, orientations);
    g_auto(FmMatrix) white = fm_matrix_inner(windows, &whitening);

    g_auto(FmMatrix) filters = fm_matrix_new(FM_FILTERS, FM_WINDOW_SIZE);
    for (size_t i = 0; i < FM_FILTERS; i++) {
        float *filter = fm_matrix_row(&filters, i);
        for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
            filter[j] = (float)fm_random_unit(random) - 0.5F;
        fm_normalise(filter, FM_WINDOW_SIZE);
    }
    for (size_t round = 0; round < ROUNDS; round++)
        improve(&filters, &white, orientations);

    /* With the whitening worked into them, the filters apply to windows as they are. */
    g_auto(FmMatrix) direct = fm_matrix_inner(&filters, &whitening);
    g_auto(FmMatrix) responses = responses_of(windows, &direct, orientations);
    const float variance =
        fm_mean_product(responses.data, responses.data, responses.rows * responses.columns);
    cblas_sscal(FM_FILTERS * FM_WINDOW_SIZE, 1 / sqrtf(variance + TINY_VARIANCE), direct.data, 1);
    for (size_t column = 0; column < FM_DICTIONARY_COLUMNS; column++) {
        float filter[FM_WINDOW_SIZE];
        apply_form(&orientations[column < FM_FILTERS ? 0 : TRANSPOSE],
                   fm_matrix_row(&direct, column % FM_FILTERS), filter);
        cblas_scopy(FM_WINDOW_SIZE, filter, 1, dictionary + column, FM_DICTIONARY_COLUMNS);
    }
}
