/* A linear percentile stretch. It is fitted to a sample of the pixels that are not nodata. Its
 * range is that from the 1st to the 99th percentile, widened on each side by a tenth but not past
 * the extremes: a few hot pixels do not darken all else, and a rare bright class keeps its texture.
 *
 * Up to three bands in one file are a picture, and share a range so that colours stay true. More
 * are a sensor's measurements, and each has its own. 8-bit pictures are left as they are. */
#include "pool/contrast_stretch.h"

#include "base/parallel.h"
#include "base/random.h"
#include "image/image.h"
#include "pool/block_reader.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    SAMPLE_ITEMS = 1024,
    SAMPLE_VALUES = 1 << 18, /* over all bands, but for at least MIN_PIXELS per item */
    MIN_PIXELS = 8,
    PERCENT = 100,
    MAX_PICTURE_BANDS = 4, /* 8-bit colour with near infrared is a picture too */
    DIM_LEVELS = 32,       /* 8-bit arrays that stay below this are counts, or black and white */
};
static const double MARGIN = 0.1;
static const FmRange AS_IT_IS = {0, UINT8_MAX};

typedef struct {
    const FmPool *pool;
    const uint32_t *ids;
    size_t count, each; /* items, and pixels of each */
    float *values;      /* planes x count x each; NaN where a pixel was nodata */
} Sample;

size_t fm_plane_band(const FmReadSettings *settings, size_t bands, size_t plane)
{
    if (bands < FM_COLOURS)
        return MIN(plane, bands - 1);
    if (plane < FM_COLOURS)
        return settings->colours[plane];
    const uint32_t *colours = settings->colours;
    size_t band = 0;
    for (size_t next = FM_COLOURS;; band++)
        if (band != colours[0] && band != colours[1] && band != colours[2] && next++ == plane)
            return band;
}

FmRange fm_stretch_range(const FmPool *pool, size_t source, size_t band)
{
    const FmReadSettings *settings = fm_pool_read_settings(pool, source);
    size_t plane = 0;
    if (fm_pool_source(pool, source)->bands == pool->bands) {
        size_t colours_after = 0;
        for (; pool->bands >= FM_COLOURS && plane < FM_COLOURS; plane++) {
            if (settings->colours[plane] == band)
                return pool->stretch[(size_t)settings->sample * pool->bands + plane];
            colours_after += settings->colours[plane] > band;
        }
        plane = band + colours_after;
    }
    return pool->stretch[(size_t)settings->sample * pool->bands + plane];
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

static void sample_item(void *data, size_t index, const FmImage *image, FmRect rect,
                        G_GNUC_UNUSED size_t worker)
{
    const Sample *sample = data;
    const FmItem *item = fm_pool_item(sample->pool, sample->ids[index]);
    const FmReadSettings *settings = fm_pool_read_settings(sample->pool, item->source);
    for (size_t plane = 0; plane < sample->pool->bands; plane++) {
        const size_t band = fm_plane_band(settings, image->bands, plane);
        float *out = sample->values + (plane * sample->count + index) * sample->each;
        FmRandom random = {index};
        for (size_t i = 0; i < sample->each; i++) {
            const size_t y = rect.y + fm_random_below(&random, rect.height);
            const size_t pixel = y * image->width + rect.x + fm_random_below(&random, rect.width);
            out[i] = NAN;
            if (!image->valid || image->valid[pixel])
                fm_image_floats(image, pixel * image->bands + band, 1, 1, &out[i]);
        }
    }
}

static int compare_floats(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

/* Reorders the values. */
static FmRange fit_range(float *values, size_t count, bool whole_range)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[kept++] = values[i];
    if (kept == 0)
        return AS_IT_IS;
    qsort(values, kept, sizeof *values, compare_floats);

    const float least = values[0], most = values[kept - 1];
    if (least == most) /* shown as mid grey */
        return (FmRange){MAX(least - MAX(fabsf(least), 1), -FLT_MAX),
                         MIN(least + MAX(fabsf(least), 1), FLT_MAX)};
    const double low = values[kept / PERCENT], high = values[kept - 1 - kept / PERCENT];
    if (low == high || whole_range)
        return (FmRange){least, most};
    const double margin = MARGIN * (high - low);
    return (FmRange){(float)MAX(low - margin, least), (float)MIN(high + margin, most)};
}

/* Up to SAMPLE_ITEMS of the items that have this type of sample. */
static GArray *choose_items(const FmPool *pool, FmSample type)
{
    GArray *ids = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 0; id < fm_pool_size(pool); id++)
        if (fm_pool_read_settings(pool, fm_pool_item(pool, id)->source)->sample == type)
            g_array_append_val(ids, id);
    if (ids->len <= SAMPLE_ITEMS)
        return ids;
    g_autofree uint32_t *places = fm_random_sample(&(FmRandom){0}, ids->len, SAMPLE_ITEMS);
    for (size_t i = 0; i < SAMPLE_ITEMS; i++)
        g_array_index(ids, uint32_t, i) = g_array_index(ids, uint32_t, places[i]);
    return g_array_set_size(ids, SAMPLE_ITEMS);
}

static bool fit_type(FmPool *pool, FmSample type, const FmReporter *reporter, GError **error)
{
    g_autoptr(GArray) ids = choose_items(pool, type);
    if (ids->len == 0)
        return true;
    const size_t planes = pool->bands;
    FmRange *ranges = pool->stretch + type * planes;
    Sample sample = {pool, (const uint32_t *)(void *)ids->data, ids->len,
                     MAX(SAMPLE_VALUES / planes / ids->len, MIN_PIXELS), NULL};

    const size_t source = fm_pool_item(pool, sample.ids[0])->source;
    const bool bytes = type == FM_SAMPLE_U8;
    const bool picture = fm_pool_read_settings(pool, source)->band_files == 1 &&
                         planes <= (bytes ? MAX_PICTURE_BANDS : FM_COLOURS) && planes != 2;
    FmRange shared = AS_IT_IS;
    const size_t per_plane = sample.count * sample.each;
    g_autofree float *values = NULL;
    if (!bytes || !picture || fm_pool_source(pool, source)->rows) {
        sample.values = values = g_malloc_n(planes * per_plane, sizeof *values);
        FmSharedProgress progress = {
            .reporter = reporter, .stage = "stretch", .total = sample.count};
        fm_blocks_read_pool(pool, sample.ids, sample.count, sample_item, &sample, &progress);
        if (!fm_shared_progress_finish(&progress, error))
            return false;
        if (picture)
            shared = fit_range(values, planes * per_plane, bytes);
        if (bytes && (shared.high >= DIM_LEVELS || shared.low < 0))
            shared = AS_IT_IS;
    }
    for (size_t plane = 0; plane < planes; plane++)
        ranges[plane] = picture ? shared : fit_range(values + plane * per_plane, per_plane, false);
    return true;
}

bool fm_stretch_fit(FmPool *pool, const FmReporter *reporter, GError **error)
{
    if (!pool->stretch)
        pool->stretch = g_new0(FmRange, (size_t)FM_SAMPLE_TYPES * pool->bands);
    for (size_t type = 0; type < FM_SAMPLE_TYPES; type++) {
        const FmRange first = pool->stretch[type * pool->bands];
        if (first.low == first.high && !fit_type(pool, (FmSample)type, reporter, error))
            return false;
    }
    return true;
}
