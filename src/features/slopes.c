#include "features/slopes.h"

#include "base/parallel.h"
#include "features/sums.h"

#include <math.h>

/* In grey levels: what rounding to 8 bits leaves on flat ground. It keeps logarithms finite. */
static const float NOISE = 0.3F;
/* Brings an envelope to about the contrast that a picture has in grey levels. */
static const float ENVELOPE_GAIN = 25;
/* Added to an agreement before its logarithm is taken. */
static const float LEAST_AGREEMENT = 0.01F;

FM_VECTORIZED static void differentiate(const FmPlane *plane, const FmSlopes *slopes, size_t c)
{
    const size_t width = plane->width, area = fm_plane_area(plane);
    for (size_t y = 0; y < plane->height; y++) {
        const float *row = fm_plane_row(plane, y), *left = row - 1, *right = row + 1;
        const float *up = row - plane->stride, *down = row + plane->stride;
        float *value = slopes->value[c] + y * width, *steepness = slopes->steepness[c] + y * width;
        float *gx = slopes->gradient[c] + y * width, *gy = gx + area;
        float *laplacian = slopes->laplacian[c] + y * width;
#pragma omp simd
        for (size_t x = 0; x < width; x++) {
            const float dx = right[x] - left[x], dy = down[x] - up[x];
            value[x] = row[x];
            gx[x] = dx;
            gy[x] = dy;
            steepness[x] = sqrtf(dx * dx + dy * dy);
            laplacian[x] = (left[x] + right[x]) + (up[x] + down[x]) - 4 * row[x];
        }
    }
}

FM_VECTORIZED static void find_saddles(const FmPlane *plane, float *saddle)
{
    const size_t width = plane->width;
    for (size_t y = 0; y < plane->height; y++) {
        const float *row = fm_plane_row(plane, y) - 1;
        const float *up = row - plane->stride, *down = row + plane->stride;
#pragma omp simd
        for (size_t x = 0; x < width; x++) {
            const float straight = (row[x] + row[x + 2]) - (up[x + 1] + down[x + 1]);
            const float diagonal = ((up[x] + down[x + 2]) - (up[x + 2] + down[x])) / 2;
            saddle[y * width + x] = sqrtf(straight * straight + diagonal * diagonal);
        }
    }
}

FmSlopes fm_slopes_of(const FmPlane channels[FM_CHANNELS], FmScratch *scratch)
{
    const size_t area = fm_plane_area(channels);
    FmSlopes slopes = {channels->width, channels->height, .saddle = fm_scratch_take(scratch, area)};
    for (size_t c = 0; c < FM_CHANNELS; c++) {
        slopes.value[c] = fm_scratch_take(scratch, area);
        slopes.gradient[c] = fm_scratch_take(scratch, 2 * area);
        slopes.steepness[c] = fm_scratch_take(scratch, area);
        slopes.laplacian[c] = fm_scratch_take(scratch, area);
        differentiate(&channels[c], &slopes, c);
    }
    find_saddles(channels, slopes.saddle);
    return slopes;
}

FM_VECTORIZED FmPlane fm_slopes_envelope(const FmSlopes *slopes, size_t which, FmScratch *scratch)
{
    const float *const maps[FM_CHANNELS] = {slopes->steepness[0], slopes->laplacian[0],
                                            slopes->value[0]};
    const float *map = maps[which];
    const FmPlane sizes = fm_plane_new(scratch, slopes->width, slopes->height);
    for (size_t i = 0; i < fm_plane_area(&sizes); i++)
        sizes.origin[i] = fabsf(map[i]);
    /* A fourth root makes ratios count, as a logarithm would, at a fraction of the cost. */
    const FmPlane envelope = fm_plane_halve(scratch, &sizes);
    for (size_t i = 0; i < fm_plane_area(&envelope); i++)
        envelope.origin[i] = ENVELOPE_GAIN * sqrtf(sqrtf(envelope.origin[i] + 1));
    return envelope;
}

FM_VECTORIZED void fm_slopes_energies(const FmSlopes *slopes, float out[FM_SLOPE_ENERGIES])
{
    const size_t area = slopes->width * slopes->height;
    for (size_t c = 0; c < FM_CHANNELS; c++) {
        const float *laplacian = slopes->laplacian[c];
        float curvature = 0;
#pragma omp simd reduction(+ : curvature)
        for (size_t i = 0; i < area; i++)
            curvature += fabsf(laplacian[i]);
        *out++ = logf(fm_mean(slopes->steepness[c], area) + NOISE);
        *out++ = logf(curvature / (float)area + NOISE);
    }
    /* A mean of roots is led by the calm parts, which a few strong edges hide from the others. */
    const float *steepness = slopes->steepness[0];
    float roots = 0;
#pragma omp simd reduction(+ : roots)
    for (size_t i = 0; i < area; i++)
        roots += sqrtf(sqrtf(steepness[i] + NOISE));
    *out = 4 * logf(roots / (float)area);
}

/* Describes the mean products C of some maps so that Euclidean distance makes sense. With C = L L',
 * it gives log L_ii^2, the variance that earlier maps do not explain, and L_ij / sqrt(C_ii), the
 * correlation with what is new in map j. That does the work of the matrix logarithm at a small
 * part of its cost. */
static void describe_products(float *const *maps, size_t count, size_t size, float *out)
{
    double factor[FM_SLOPE_TRAITS][FM_SLOPE_TRAITS];
    for (size_t i = 0; i < count; i++) {
        const double variance = fm_mean_product(maps[i], maps[i], size);
        double left = variance;
        for (size_t j = 0; j < i; j++) {
            double product = fm_mean_product(maps[i], maps[j], size);
            for (size_t k = 0; k < j; k++)
                product -= factor[i][k] * factor[j][k];
            factor[i][j] = product / factor[j][j];
            left -= factor[i][j] * factor[i][j];
            *out++ = (float)(factor[i][j] / sqrt(variance + NOISE));
        }
        factor[i][i] = sqrt(MAX(left, 0) + NOISE);
        *out++ = logf((float)factor[i][i]);
    }
}

void fm_slopes_colours(const FmSlopes *slopes, float out[FM_SLOPE_COLOURS])
{
    describe_products(slopes->gradient, FM_CHANNELS, 2 * slopes->width * slopes->height, out);
}

FM_VECTORIZED void fm_slopes_relations(const FmSlopes *slopes, FmScratch *scratch,
                                       float out[FM_SLOPE_RELATIONS])
{
    const size_t area = slopes->width * slopes->height;
    const float *first = slopes->steepness[1], *second = slopes->steepness[2];
    float *hue_steepness = fm_scratch_take(scratch, area);
#pragma omp simd
    for (size_t i = 0; i < area; i++)
        hue_steepness[i] = sqrtf(first[i] * first[i] + second[i] * second[i]);
    float *const traits[FM_SLOPE_TRAITS] = {
        slopes->value[0], slopes->value[1],     slopes->value[2], slopes->steepness[0],
        hue_steepness,    slopes->laplacian[0], slopes->saddle};
    for (size_t i = 0; i < FM_SLOPE_TRAITS; i++)
        fm_centre(traits[i], area);
    describe_products(traits, FM_SLOPE_TRAITS, area, out);
}

/* Edges as a strength and a vector at twice their angle, so that opposite slopes add up. */
typedef struct {
    FmPlane strength, cosine, sine;
} Edges;

FM_VECTORIZED static Edges edges_of(const FmSlopes *slopes, FmScratch *scratch)
{
    const size_t width = slopes->width, height = slopes->height, area = width * height;
    const Edges edges = {fm_plane_new(scratch, width, height), fm_plane_new(scratch, width, height),
                         fm_plane_new(scratch, width, height)};
    const FmSlopes maps = *slopes;
#pragma omp simd
    for (size_t i = 0; i < area; i++) {
        float xx = 0, xy = 0, yy = 0;
#pragma GCC unroll 3
        for (size_t c = 0; c < FM_CHANNELS; c++) {
            const float gx = maps.gradient[c][i], gy = maps.gradient[c][area + i];
            xx += gx * gx;
            xy += gx * gy;
            yy += gy * gy;
        }
        const float strength = sqrtf(xx + yy + NOISE * NOISE), scale = 1 / strength;
        edges.strength.origin[i] = strength;
        edges.cosine.origin[i] = (xx - yy) * scale;
        edges.sine.origin[i] = 2 * xy * scale;
    }
    return edges;
}

FM_VECTORIZED void fm_slopes_order(const FmSlopes *slopes, size_t sizes, FmScratch *scratch,
                                   float *out)
{
    Edges cells = edges_of(slopes, scratch);
    size_t count = fm_plane_area(&cells.strength);
    const float total = fm_mean(cells.strength.origin, count) + NOISE;
    *out++ = hypotf(fm_mean(cells.cosine.origin, count), fm_mean(cells.sine.origin, count)) / total;

    float *agreement = fm_scratch_take(scratch, count), *root = fm_scratch_take(scratch, count);
    for (size_t size = 0; size < sizes; size++) {
        cells =
            (Edges){fm_plane_halve(scratch, &cells.strength),
                    fm_plane_halve(scratch, &cells.cosine), fm_plane_halve(scratch, &cells.sine)};
        count = fm_plane_area(&cells.strength);
        const float *cosine = cells.cosine.origin, *sine = cells.sine.origin;
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            agreement[i] = sqrtf(cosine[i] * cosine[i] + sine[i] * sine[i]) / total;
            root[i] = sqrtf(cells.strength.origin[i] / total);
        }
        fm_centre(root, count);
        *out++ = fm_mean(agreement, count);
        *out++ = logf(fm_largest(agreement, count) + LEAST_AGREEMENT);
        *out++ = sqrtf(fm_mean_product(root, root, count));
    }
}
