#include "features/terrain/gradient_statistics.h"

#include "base/parallel.h"
#include "linalg/vector.h"

#include <math.h>

/* In grey levels: what rounding to 8 bits leaves on flat ground. It keeps logarithms finite. */
static const float NOISE = 0.3F;
/* Brings an envelope to about the contrast that a picture has in grey levels. */
static const float ENVELOPE_GAIN = 25;
/* Added to an agreement before its logarithm is taken. */
static const float LEAST_AGREEMENT = 0.01F;

FM_VECTORIZED static void differentiate(const FmPlane *plane, const FmGradients *gradients,
                                        size_t c)
{
    const size_t width = plane->width, area = fm_plane_area(plane);
    for (size_t y = 0; y < plane->height; y++) {
        const float *row = fm_plane_row(plane, y), *left = row - 1, *right = row + 1;
        const float *up = row - plane->stride, *down = row + plane->stride;
        float *value = gradients->value[c] + y * width,
              *magnitude = gradients->magnitude[c] + y * width;
        float *gx = gradients->gradient[c] + y * width, *gy = gx + area;
        float *laplacian = gradients->laplacian[c] + y * width;
#pragma omp simd
        for (size_t x = 0; x < width; x++) {
            const float dx = right[x] - left[x], dy = down[x] - up[x];
            value[x] = row[x];
            gx[x] = dx;
            gy[x] = dy;
            magnitude[x] = sqrtf(dx * dx + dy * dy);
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

FmGradients fm_gradients_of(const FmPlane channels[FM_CHANNELS], FmArena *arena)
{
    const size_t area = fm_plane_area(channels);
    FmGradients gradients = {channels->width, channels->height,
                             .saddle = fm_arena_take(arena, area)};
    for (size_t c = 0; c < FM_CHANNELS; c++) {
        gradients.value[c] = fm_arena_take(arena, area);
        gradients.gradient[c] = fm_arena_take(arena, 2 * area);
        gradients.magnitude[c] = fm_arena_take(arena, area);
        gradients.laplacian[c] = fm_arena_take(arena, area);
        differentiate(&channels[c], &gradients, c);
    }
    find_saddles(channels, gradients.saddle);
    return gradients;
}

FM_VECTORIZED FmPlane fm_gradients_envelope(const FmGradients *gradients, size_t which,
                                            FmArena *arena)
{
    const float *const maps[FM_CHANNELS] = {gradients->magnitude[0], gradients->laplacian[0],
                                            gradients->value[0]};
    const float *map = maps[which];
    const FmPlane sizes = fm_plane_new(arena, gradients->width, gradients->height);
    for (size_t i = 0; i < fm_plane_area(&sizes); i++)
        sizes.origin[i] = fabsf(map[i]);
    /* A fourth root makes ratios count, as a logarithm would, at a fraction of the cost. */
    const FmPlane envelope = fm_plane_halve(arena, &sizes);
    for (size_t i = 0; i < fm_plane_area(&envelope); i++)
        envelope.origin[i] = ENVELOPE_GAIN * sqrtf(sqrtf(envelope.origin[i] + 1));
    return envelope;
}

FM_VECTORIZED void fm_gradients_energies(const FmGradients *gradients,
                                         float out[FM_GRADIENT_ENERGIES])
{
    const size_t area = gradients->width * gradients->height;
    for (size_t c = 0; c < FM_CHANNELS; c++) {
        const float *laplacian = gradients->laplacian[c];
        float curvature = 0;
#pragma omp simd reduction(+ : curvature)
        for (size_t i = 0; i < area; i++)
            curvature += fabsf(laplacian[i]);
        *out++ = logf(fm_mean(gradients->magnitude[c], area) + NOISE);
        *out++ = logf(curvature / (float)area + NOISE);
    }
    /* A mean of roots is led by the calm parts, which a few strong edges hide from the others. */
    const float *magnitude = gradients->magnitude[0];
    float roots = 0;
#pragma omp simd reduction(+ : roots)
    for (size_t i = 0; i < area; i++)
        roots += sqrtf(sqrtf(magnitude[i] + NOISE));
    *out = 4 * logf(roots / (float)area);
}

/* Describes the mean products C of some maps so that Euclidean distance makes sense. With C = L L',
 * it gives log L_ii^2, the variance that earlier maps do not explain, and L_ij / sqrt(C_ii), the
 * correlation with what is new in map j. That does the work of the matrix logarithm at a small
 * part of its cost. */
static void describe_products(float *const *maps, size_t count, size_t size, float *out)
{
    double factor[FM_GRADIENT_MAPS][FM_GRADIENT_MAPS];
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

void fm_gradients_colours(const FmGradients *gradients, float out[FM_GRADIENT_COLOURS])
{
    describe_products(gradients->gradient, FM_CHANNELS, 2 * gradients->width * gradients->height,
                      out);
}

FM_VECTORIZED void fm_gradients_covariance(const FmGradients *gradients, FmArena *arena,
                                           float out[FM_GRADIENT_COVARIANCE])
{
    const size_t area = gradients->width * gradients->height;
    const float *first = gradients->magnitude[1], *second = gradients->magnitude[2];
    float *hue_magnitude = fm_arena_take(arena, area);
#pragma omp simd
    for (size_t i = 0; i < area; i++)
        hue_magnitude[i] = sqrtf(first[i] * first[i] + second[i] * second[i]);
    float *const traits[FM_GRADIENT_MAPS] = {
        gradients->value[0], gradients->value[1],     gradients->value[2], gradients->magnitude[0],
        hue_magnitude,       gradients->laplacian[0], gradients->saddle};
    for (size_t i = 0; i < FM_GRADIENT_MAPS; i++)
        fm_centre(traits[i], area);
    describe_products(traits, FM_GRADIENT_MAPS, area, out);
}

/* Edges as a strength and a vector at twice their angle, so that opposite gradients add up. */
typedef struct {
    FmPlane strength, cosine, sine;
} Edges;

FM_VECTORIZED static Edges edges_of(const FmGradients *gradients, FmArena *arena)
{
    const size_t width = gradients->width, height = gradients->height, area = width * height;
    const Edges edges = {fm_plane_new(arena, width, height), fm_plane_new(arena, width, height),
                         fm_plane_new(arena, width, height)};
    const FmGradients maps = *gradients;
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

FM_VECTORIZED void fm_gradients_coherence(const FmGradients *gradients, size_t sizes,
                                          FmArena *arena, float *out)
{
    Edges cells = edges_of(gradients, arena);
    size_t count = fm_plane_area(&cells.strength);
    const float total = fm_mean(cells.strength.origin, count) + NOISE;
    *out++ = hypotf(fm_mean(cells.cosine.origin, count), fm_mean(cells.sine.origin, count)) / total;

    float *agreement = fm_arena_take(arena, count), *root = fm_arena_take(arena, count);
    for (size_t size = 0; size < sizes; size++) {
        cells = (Edges){fm_plane_halve(arena, &cells.strength),
                        fm_plane_halve(arena, &cells.cosine), fm_plane_halve(arena, &cells.sine)};
        count = fm_plane_area(&cells.strength);
        const float *cosine = cells.cosine.origin, *sine = cells.sine.origin;
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            agreement[i] = sqrtf(cosine[i] * cosine[i] + sine[i] * sine[i]) / total;
            root[i] = sqrtf(cells.strength.origin[i] / total);
        }
        fm_centre(root, count);
        *out++ = fm_mean(agreement, count);
        *out++ = logf(fm_maximum(agreement, count) + LEAST_AGREEMENT);
        *out++ = sqrtf(fm_mean_product(root, root, count));
    }
}
