#include "pool/contrast_stretch.h"

#include "base/parallel.h"

#include <math.h>

/* Stands in for zero and below, which removing a radar's thermal noise leaves on calm water. */
static const float LEAST_BACKSCATTER = 1e-5F;

size_t fm_plane_band(const uint32_t *colours, size_t bands, size_t plane)
{
    if (bands < FM_COLOURS)
        return MIN(plane, bands - 1);
    if (plane < FM_COLOURS)
        return colours[plane];
    size_t band = 0;
    for (size_t next = FM_COLOURS;; band++)
        if (band != colours[0] && band != colours[1] && band != colours[2] && next++ == plane)
            return band;
}

void fm_calibration_apply(FmCalibration calibration, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] * calibration.scale + calibration.offset;
    const float per_octave = calibration.decibels * (float)G_LOG_2_BASE_10;
    for (size_t i = 0; per_octave != 0 && i < count; i++)
        values[i] =
            per_octave * log2f(values[i] < LEAST_BACKSCATTER ? LEAST_BACKSCATTER : values[i]);
}

FM_VECTORIZED void fm_stretch_apply(FmRange range, float *values, size_t count)
{
    const float top = UINT8_MAX, scale = (float)(top / ((double)range.high - range.low));
    for (size_t i = 0; i < count; i++) {
        const float value = (values[i] - range.low) * scale;
        const float above = value > 0 ? value : 0;
        values[i] = above < top ? above : top;
    }
}

/* The range of a band in stored values, unless it is in decibels. */
static FmRange own_range(const FmPool *pool, FmCalibration calibration)
{
    const FmRange range = pool->stretch[MIN(calibration.band, pool->bands.count - 1)];
    return calibration.decibels != 0
               ? range
               : (FmRange){(range.low - calibration.offset) / calibration.scale,
                           (range.high - calibration.offset) / calibration.scale};
}

void fm_stretch_band(const FmPool *pool, size_t source, size_t band, float *values, size_t count)
{
    const FmCalibration calibration = fm_pool_calibration(pool, source)[band];
    if (calibration.decibels != 0)
        fm_calibration_apply(calibration, values, count);
    fm_stretch_apply(own_range(pool, calibration), values, count);
}

bool fm_stretch_is_none(const FmPool *pool, size_t source, size_t band)
{
    const FmRange range = own_range(pool, fm_pool_calibration(pool, source)[band]);
    return range.low == 0 && range.high == UINT8_MAX;
}
