/* Items as planes of floats, for features. */
#include "base/arena.h"
#include "base/parallel.h"
#include "image/image.h"
#include "pool/bands.h"
#include "pool/block_reader.h"
#include "pool/contrast_stretch.h"

#include <math.h>

/* The share of red, green and blue in grey (ITU-R BT.601). */
static const float LUMA[FM_COLOURS] = {0.299F, 0.587F, 0.114F};

typedef struct {
    const FmPool *pool;
    const uint32_t *ids;
    FmPatchVisitor *visit;
    void *data;
    GPtrArray *arenas; /* one per worker */
} Stream;

/* The commonest case, in a form that the compiler can vectorise. */
FM_VECTORIZED static void split_colour_bytes(const FmImage *image, FmRect rect, float *restrict red,
                                             float *restrict green, float *restrict blue)
{
    const size_t width = rect.width;
    const uint8_t *restrict line = fm_image_pixel(image, rect.x, rect.y);
    for (size_t y = 0; y < rect.height; y++, line += image->width * FM_COLOURS)
#pragma omp simd simdlen(32)
        for (size_t x = 0; x < width; x++) {
            red[y * width + x] = line[x * FM_COLOURS];
            green[y * width + x] = line[x * FM_COLOURS + 1];
            blue[y * width + x] = line[x * FM_COLOURS + 2];
        }
}

size_t fm_pool_plane_band(const FmPool *pool, size_t plane)
{
    return fm_plane_band(pool->bands.colours, pool->bands.count, plane);
}

/* The source's own band that a plane is made of. */
static size_t own_band(const FmPool *pool, size_t source, size_t plane)
{
    const FmCalibration *calibration = fm_pool_calibration(pool, source);
    const size_t own = fm_pool_source(pool, source)->bands;
    return fm_calibration_is_colour_as_grey(calibration, own)
               ? plane
               : fm_calibration_find(calibration, own, fm_pool_plane_band(pool, plane));
}

static void split_planes(const FmPool *pool, size_t source, const FmImage *image, FmRect rect,
                         size_t count, float *planes)
{
    const size_t area = (size_t)rect.width * rect.height;
    const bool bytes = image->sample == FM_SAMPLE_U8;
    const bool plain = bytes && image->bands == FM_COLOURS && count == FM_COLOURS &&
                       own_band(pool, source, 0) == 0 && own_band(pool, source, 1) == 1;
    if (plain)
        split_colour_bytes(image, rect, planes, planes + area, planes + 2 * area);
    for (size_t plane = 0; plane < count; plane++) {
        const size_t band = own_band(pool, source, plane);
        for (size_t y = 0; !plain && y < rect.height; y++)
            fm_image_floats(image, ((rect.y + y) * image->width + rect.x) * image->bands + band,
                            image->bands, rect.width, planes + plane * area + y * rect.width);
        if (!bytes || !fm_stretch_is_none(pool, source, band))
            fm_stretch_band(pool, source, band, planes + plane * area, area);
    }
}

static void mark_nodata(const FmImage *image, FmRect rect, float *plane)
{
    const uint8_t *valid = image->valid + rect.y * image->width + rect.x;
    for (size_t y = 0; y < rect.height; y++)
        for (size_t x = 0; x < rect.width; x++)
            if (!valid[y * image->width + x])
                plane[y * rect.width + x] = NAN;
}

/* Grey among colour, and colour that is added to a grey pool. */
static void match_bands(size_t bands, size_t wanted, size_t area, float *planes)
{
    for (size_t plane = bands; plane < wanted; plane++)
        memcpy(planes + plane * area, planes, area * sizeof *planes);
    for (size_t i = 0; wanted < bands && i < area; i++)
        planes[i] =
            MIN(LUMA[0] * planes[i] + LUMA[1] * planes[area + i] + LUMA[2] * planes[2 * area + i],
                UINT8_MAX);
}

void fm_patch_fill(const FmPool *pool, size_t source, const FmImage *image, FmRect rect,
                   float *planes)
{
    const size_t own = fm_pool_source_bands(pool, source), bands = pool->bands.count;
    const size_t area = (size_t)rect.width * rect.height;

    split_planes(pool, source, image, rect, own, planes);
    match_bands(own, bands, area, planes);
    if (fm_image_count_valid(image, rect) < area)
        for (size_t plane = 0; plane < bands; plane++)
            mark_nodata(image, rect, planes + plane * area);
}

static void stream_item(void *data, size_t index, const FmImage *image, FmRect rect, size_t worker)
{
    const Stream *stream = data;
    const FmPool *pool = stream->pool;
    const size_t source = fm_pool_item(pool, stream->ids[index])->source;
    const size_t bands = MAX(fm_pool_source_bands(pool, source), fm_pool_bands(pool));
    FmArena *arena = stream->arenas->pdata[worker];
    fm_arena_reset(arena);
    float *planes = fm_arena_take(arena, bands * rect.width * rect.height);
    fm_patch_fill(pool, source, image, rect, planes);
    stream->visit(stream->data, index,
                  &(FmPatch){rect.width, rect.height, fm_pool_bands(pool), planes}, worker);
}

bool fm_pool_stream(const FmPool *pool, const uint32_t *ids, size_t count, FmPatchVisitor *visit,
                    void *data, const FmReporter *reporter, const char *stage, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!fm_source_check_item(pool, ids[i], error))
            return false;
    g_autoptr(GPtrArray) arenas = fm_arenas_per_worker();
    Stream stream = {pool, ids, visit, data, arenas};
    FmSharedProgress progress = {.reporter = reporter, .stage = stage, .total = count};
    fm_blocks_read_pool(pool, ids, count, false, stream_item, &stream, &progress);
    return fm_shared_progress_finish(&progress, error);
}
