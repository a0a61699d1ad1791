/* A pool's bands on their way into and out of a session. The arrays:
 *
 *     pool.bands         per band, an FmBand: two texts padded with zeros, and three floats
 *     pool.colours       uint32: the red, green and blue bands; whether bands came as files
 *     pool.ranges        float: low and high of the stretch, per band
 *     pool.units         float: scale and offset, for each kind of units and each band
 *     pool.calibrations  per band of a source, an FmCalibration: a uint32 and three floats
 *     pool.calibrated    uint32: the first calibration of each source
 *
 * Format 1 has pool.stretch in their place: low and high in stored values, for each type of sample
 * and each plane. Each of its sources has colours of its own, and its bands have no names. */
#include "pool/bands.h"
#include "pool/contrast_stretch.h"
#include "pool/scan/band_name.h"
#include "pool/scan/sensors.h"

#include <float.h>
#include <math.h>

void fm_bands_save(const FmPool *pool, FmNamedArrays *arrays)
{
    const FmBandList *list = &pool->bands;
    const uint32_t colours[] = {list->colours[0], list->colours[1], list->colours[2],
                                list->from_files};
    fm_arrays_copy(arrays, "pool.bands", list->bands, list->count * sizeof(FmBand));
    fm_arrays_copy(arrays, "pool.colours", colours, sizeof colours);
    fm_arrays_copy(arrays, "pool.ranges", pool->stretch, list->count * sizeof(FmRange));
    fm_arrays_copy(arrays, "pool.units", pool->units,
                   sizeof(FmUnits) * FM_UNIT_KINDS * list->count);
    fm_arrays_copy(arrays, "pool.calibrations", pool->calibrations->data,
                   pool->calibrations->len * sizeof(FmCalibration));
    uint32_t *firsts = g_new(uint32_t, fm_pool_source_count(pool));
    for (size_t i = 0; i < fm_pool_source_count(pool); i++)
        firsts[i] = fm_pool_read_settings(pool, i)->calibration;
    fm_arrays_give(arrays, "pool.calibrated", firsts, fm_pool_source_count(pool) * sizeof *firsts);
}

static bool load_format_2(FmPool *pool, FmNamedArrays *arrays, GError **error)
{
    FmBandList *list = &pool->bands;
    const size_t count = fm_arrays_size(arrays, "pool.calibrations") / sizeof(FmCalibration);
    uint32_t colours[FM_COLOURS + 1];
    g_autofree uint32_t *firsts = g_new(uint32_t, fm_pool_source_count(pool));
    g_array_set_size(pool->calibrations, (guint)count);
    if (!fm_arrays_read(arrays, "pool.bands", list->bands, list->count * sizeof(FmBand), error) ||
        !fm_arrays_read(arrays, "pool.colours", colours, sizeof colours, error) ||
        !fm_arrays_read(arrays, "pool.ranges", pool->stretch, list->count * sizeof(FmRange),
                        error) ||
        !fm_arrays_read(arrays, "pool.units", pool->units,
                        sizeof(FmUnits) * FM_UNIT_KINDS * list->count, error) ||
        !fm_arrays_read(arrays, "pool.calibrations", pool->calibrations->data,
                        count * sizeof(FmCalibration), error) ||
        !fm_arrays_read(arrays, "pool.calibrated", firsts,
                        fm_pool_source_count(pool) * sizeof *firsts, error))
        return false;
    memcpy(list->colours, colours, sizeof list->colours);
    list->from_files = colours[FM_COLOURS];
    for (FmBand *band = list->bands; band < list->bands + list->count; band++)
        band->name[sizeof band->name - 1] = band->label[sizeof band->label - 1] = '\0';
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        if ((size_t)firsts[i] + fm_pool_source(pool, i)->bands > count)
            return fm_arrays_damaged(error, "pool.calibrated");
        g_array_index(pool->read_settings, FmReadSettings, i).calibration = firsts[i];
    }
    return true;
}

/* The first source with all of a pool's bands; else the first. */
static size_t find_model(const FmPool *pool)
{
    for (size_t i = 0; i < fm_pool_source_count(pool); i++)
        if (fm_pool_source(pool, i)->bands == pool->bands.count)
            return i;
    return 0;
}

/* The model's stored values become the pool's units, and the other types are mapped onto them. */
static bool load_format_1(FmPool *pool, FmNamedArrays *arrays, const uint32_t *colours, size_t step,
                          GError **error)
{
    FmBandList *list = &pool->bands;
    const size_t count = list->count, model = find_model(pool);
    g_autofree FmRange *ranges =
        fm_arrays_take(arrays, "pool.stretch", FM_SAMPLE_TYPES * count, sizeof(FmRange), error);
    if (!ranges)
        return false;
    memcpy(list->colours, colours + model * step, sizeof list->colours);
    if (!fm_colours_are_sound(list->colours, count))
        return fm_arrays_damaged(error, "pool.details");
    for (size_t plane = 0; plane < count; plane++) {
        const size_t band = fm_plane_band(list->colours, count, plane);
        pool->stretch[band] = ranges[fm_pool_source_sample(pool, model) * count + plane];
        for (size_t type = 0; type < FM_SAMPLE_TYPES; type++)
            if (ranges[type * count].low != ranges[type * count].high)
                pool->units[type * count + band] =
                    fm_units_between(ranges[type * count + plane], pool->stretch[band]);
    }
    g_autofree FmCalibration *own = g_new(FmCalibration, MAX(count, FM_COLOURS));
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        const uint32_t bands = fm_pool_source(pool, i)->bands;
        if ((bands != count && !fm_bands_grey_and_colour(bands, count)) ||
            !fm_colours_are_sound(colours + i * step, bands))
            return fm_arrays_damaged(error, "pool.details");
        for (size_t plane = 0; plane < bands; plane++) {
            const size_t band = fm_plane_band(list->colours, count, plane);
            const FmUnits units = pool->units[fm_pool_source_sample(pool, i) * count + band];
            own[fm_plane_band(colours + i * step, bands, plane)] =
                (FmCalibration){(uint32_t)band, units.scale, units.offset, 0};
        }
        g_array_index(pool->read_settings, FmReadSettings, i).calibration =
            fm_pool_keep_calibration(pool, own, bands);
    }
    pool->lacks_names = true;
    return true;
}

bool fm_bands_load(FmPool *pool, FmNamedArrays *arrays, const uint32_t *colours, size_t step,
                   GError **error)
{
    const size_t count = pool->bands.count;
    pool->bands.bands = g_new0(FmBand, count);
    pool->stretch = g_new0(FmRange, count);
    pool->units = g_new0(FmUnits, FM_UNIT_KINDS * count);
    if (!(fm_arrays_has(arrays, "pool.bands") ? load_format_2(pool, arrays, error)
                                              : load_format_1(pool, arrays, colours, step, error)))
        return false;
    bool sound = fm_colours_are_sound(pool->bands.colours, count) &&
                 fm_floats_within(&pool->stretch->low, 2 * count, FLT_MAX) &&
                 fm_floats_within(&pool->units->scale, 2 * count * FM_UNIT_KINDS, FLT_MAX);
    for (size_t i = 0; i < pool->calibrations->len; i++) {
        const FmCalibration *it = &g_array_index(pool->calibrations, FmCalibration, i);
        sound &= (it->band < count || it->band == FM_NO_BAND) && isfinite(it->scale) &&
                 isfinite(it->offset) && isfinite(it->decibels);
    }
    return sound || fm_arrays_damaged(error, "pool.calibrations");
}

/* Its radar stays linear, as its features were fitted, so those bands stay unnamed. */
void fm_bands_name_format_1(FmPool *pool, const FmPool *stored)
{
    const size_t model = find_model(stored), count = pool->bands.count;
    const FmSource *source = fm_pool_source(stored, model);
    pool->lacks_names = false;
    if (source->bands != count)
        return;
    g_autoptr(FmRaster) raster = fm_source_open(stored, model, NULL);
    const FmBandList own =
        fm_sensors_describe(stored, source, fm_pool_read_settings(stored, model), raster);
    pool->bands.from_files = own.from_files;
    for (size_t i = 0; i < count; i++) {
        const FmBand *band = &own.bands[i];
        if (!fm_band_is_radar(band))
            pool->bands.bands[i] = *band;
        pool->bands.bands[i].scale = pool->bands.bands[i].offset = 0;
        if (own.bands->scale != 0)
            pool->units[FM_UNITS_DECLARED * count + i] =
                band->scale != 0 ? (FmUnits){1 / band->scale, -band->offset / band->scale}
                                 : (FmUnits){1, 0};
    }
    g_free(own.bands);
}
