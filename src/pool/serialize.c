/* A pool on its way into and out of a session. The arrays:
 *
 *     pool.settings   uint32: bands, patch, stride
 *     pool.shown      --bands as typed, or empty
 *     pool.nodata     --nodata as typed, or empty
 *     pool.details    an FmSourceDetails for each source
 *     pool.items      in a large pool: an FmItem for each item
 *     pool.fill       double: the value given as nodata, for each source
 *     pool.borders    uint32: y, begin and end of each run of blank border, source by source
 *
 * The others are in the files that serialize.h names. */
#include "pool/serialize.h"

#include "base/limits.h"
#include "pool/scene_regions.h"

#include <math.h>

void fm_arrays_give_array(FmNamedArrays *arrays, const char *name, GArray *array)
{
    const size_t size = (size_t)array->len * g_array_get_element_size(array);
    fm_arrays_give(arrays, name, g_array_free(array, false), size);
}

void fm_pool_save(const FmPool *pool, FmNamedArrays *arrays)
{
    const uint32_t shape[] = {pool->bands.count, pool->patch, pool->stride};
    const char *shown = pool->shown ? pool->shown : "", *nodata = pool->nodata ? pool->nodata : "";
    fm_arrays_copy(arrays, "pool.settings", shape, sizeof shape);
    fm_arrays_copy(arrays, "pool.shown", shown, strlen(shown));
    fm_arrays_copy(arrays, "pool.nodata", nodata, strlen(nodata));

    GArray *details = g_array_new(false, false, sizeof(FmSourceDetails));
    GArray *values = g_array_new(false, false, sizeof(double));
    GArray *runs = g_array_new(false, false, sizeof(FmBorderRun));
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        const FmSource *source = fm_pool_source(pool, i);
        FmSourceDetails own = {source->sample, source->band_files,
                               .nodata_rule = source->nodata.rule,
                               .runs = (uint32_t)source->border.count};
        memcpy(own.shown, source->shown, sizeof own.shown);
        g_array_append_val(details, own);
        g_array_append_vals(values, &source->nodata.value, 1);
        g_array_append_vals(runs, source->border.runs, own.runs);
    }
    fm_arrays_give_array(arrays, "pool.details", details);
    fm_arrays_give_array(arrays, "pool.fill", values);
    fm_arrays_give_array(arrays, "pool.borders", runs);
    if (fm_pool_size(pool) >= FM_LARGE_POOL)
        fm_arrays_lend(arrays, FM_ITEMS_ARRAY, pool->items->data,
                       fm_pool_size(pool) * sizeof(FmItem));
    fm_bands_save(pool, arrays);
    fm_regions_save(pool, arrays);
    fm_previews_save(pool, arrays);
}

static bool load_text(FmNamedArrays *arrays, const char *name, char **text, GError **error)
{
    const size_t size = fm_arrays_size(arrays, name);
    g_autofree char *bytes = fm_arrays_take(arrays, name, size, 1, error);
    *text = bytes && size ? g_strndup(bytes, size) : NULL;
    return bytes != NULL;
}

static bool load_settings(FmPool *pool, FmNamedArrays *arrays, GError **error)
{
    uint32_t shape[3];
    if (!fm_arrays_read(arrays, "pool.settings", shape, sizeof shape, error) ||
        !load_text(arrays, "pool.shown", &pool->shown, error) ||
        !load_text(arrays, "pool.nodata", &pool->nodata, error))
        return false;
    pool->bands.count = shape[0];
    pool->patch = shape[1];
    pool->stride = shape[2];
    return (shape[0] > 0 && shape[0] <= FM_MAX_BANDS && !pool->patch == !pool->stride) ||
           fm_arrays_damaged(error, "pool.settings");
}

static bool is_sound_source(const FmSource *source)
{
    for (size_t i = 0; source->geo && i < G_N_ELEMENTS(source->geo->transform); i++)
        if (!isfinite(source->geo->transform[i]))
            return false;
    const uint32_t shorter = MIN(source->width, source->height);
    const FmRect item = fm_source_item_rect(source, &(FmItem){0});
    return source->file_count > 0 && shorter > 0 && shorter >= source->patch &&
           MAX(source->width, source->height) <= FM_MAX_SIDE && source->bands > 0 &&
           source->bands <= FM_MAX_BANDS && !source->patch == !source->stride &&
           !(source->patch && source->rows) &&
           (size_t)item.width * item.height * source->bands <= FM_MAX_ITEM_VALUES;
}

static bool are_sound_details(const FmSourceDetails *own, const FmSource *source)
{
    return MAX(own->shown[0], MAX(own->shown[1], own->shown[2])) < source->bands &&
           own->sample < FM_SAMPLE_TYPES && own->nodata_rule <= FM_NODATA_NONE &&
           own->band_files > 0 && own->band_files <= MIN(source->file_count, source->bands);
}

static bool load_details(FmPool *pool, FmNamedArrays *arrays, GError **error)
{
    const size_t count = fm_pool_source_count(pool);
    const size_t run_count = fm_arrays_size(arrays, "pool.borders") / sizeof(FmBorderRun);
    g_autofree FmSourceDetails *details =
        fm_arrays_take(arrays, "pool.details", count, sizeof *details, error);
    g_autofree double *values =
        details ? fm_arrays_take(arrays, "pool.fill", count, sizeof *values, error) : NULL;
    g_autofree FmBorderRun *runs =
        values ? fm_arrays_take(arrays, "pool.borders", run_count, sizeof *runs, error) : NULL;
    for (size_t i = 0, used = 0; runs && i < count; used += details[i++].runs) {
        const FmSourceDetails *own = &details[i];
        FmSource *source = fm_pool_edit_source(pool, i);
        if (!is_sound_source(source))
            return fm_arrays_damaged(error, "sources");
        if (!are_sound_details(own, source) || own->runs > run_count - used)
            return fm_arrays_damaged(error, "pool.details");
        source->sample = (FmSample)own->sample;
        source->band_files = own->band_files;
        source->nodata = (FmNodata){(FmNodataRule)own->nodata_rule, values[i]};
        source->border = (FmBorder){g_memdup2(runs + used, own->runs * sizeof *runs), own->runs};
        memcpy(source->shown, own->shown, sizeof own->shown);
    }
    return runs && (count > 0 ? fm_bands_load(pool, arrays, details, error)
                              : fm_arrays_damaged(error, "sources"));
}

/* Every source has items, and they lie inside it, in reading order. */
static bool are_sound_items(const FmPool *pool, bool regions)
{
    size_t sources = 0;
    for (size_t id = 0; id < fm_pool_size(pool); id++) {
        const FmItem *item = fm_pool_item(pool, id);
        if (item->source == sources && sources < fm_pool_source_count(pool))
            sources++;
        else if ((size_t)item->source + 1 != sources || fm_item_compare_places(item - 1, item) >= 0)
            return false;
        const FmSource *source = fm_pool_source(pool, item->source);
        const FmRect rect = regions ? (FmRect){0, 0, 1, 1} : fm_source_item_rect(source, item);
        if (item->row >= MAX(source->rows, 1) || item->x > source->width - rect.width ||
            item->y > source->height - rect.height)
            return false;
    }
    return sources == fm_pool_source_count(pool) && fm_pool_size(pool) <= FM_MAX_ITEMS;
}

FmPool *fm_pool_load(const char *base, GArray *sources, GArray *items, FmNamedArrays *arrays,
                     GError **error)
{
    g_autoptr(FmPool) pool = fm_pool_new(base);
    g_array_unref(pool->sources);
    g_array_unref(pool->items);
    pool->sources = sources;
    pool->items = items;
    g_array_set_clear_func(sources, (GDestroyNotify)fm_source_clear);

    const bool loaded = load_settings(pool, arrays, error) && load_details(pool, arrays, error) &&
                        fm_previews_load(pool, arrays, error) &&
                        (are_sound_items(pool, fm_arrays_has(arrays, FM_OUTLINES_ARRAY)) ||
                         fm_arrays_damaged(error, "items")) &&
                        fm_regions_load(pool, arrays, error);
    return loaded ? g_steal_pointer(&pool) : NULL;
}
