/* Single items and pictures.
 *
 * Pictures are drawn from tiles of a pyramid: level 0 is the source as it is shown, and each level
 * above has half the size of the one below. Tiles are made when they are first needed. A picture is
 * resampled from the coarsest level that has at least its resolution, so it reads at most four
 * pixels for each of its own. */
#include "pool/cache.h"
#include "pool/image.h"
#include "pool/resample.h"
#include "pool/stretch.h"

enum {
    TILE = 256,
    FIRST_KEPT_LEVEL = 2, /* finer tiles that are made only to be reduced would flood the cache */
    MAX_OPEN_FILES = 128, /* well below the usual limit on descriptors */
    MIN_TILE_BYTES = 4 << 20,
    TILE_SHARE = 4, /* tiles get a quarter of the cache */
};

struct FmReader {
    const FmPool *pool;
    FmCache *rasters, *tiles;
    size_t file_cost;
};

static void free_tile(void *tile)
{
    fm_picture_clear(tile);
    g_free(tile);
}

FmReader *fm_reader_new(const FmPool *pool, size_t cache_bytes)
{
    const size_t tile_bytes = cache_bytes / TILE_SHARE, raster_bytes = cache_bytes - tile_bytes;
    FmReader *reader = g_new(FmReader, 1);
    *reader = (FmReader){
        .pool = pool,
        .rasters = fm_cache_new(raster_bytes, (GDestroyNotify)fm_raster_free),
        .tiles = fm_cache_new(MAX(tile_bytes, MIN_TILE_BYTES), free_tile),
        .file_cost = raster_bytes / MAX_OPEN_FILES + 1,
    };
    return reader;
}

void fm_reader_free(FmReader *reader)
{
    if (!reader)
        return;
    fm_cache_free(reader->rasters);
    fm_cache_free(reader->tiles);
    g_free(reader);
}

static FmRaster *get_raster(FmReader *reader, uint32_t source, GError **error)
{
    const FmCacheKey key = {.source = source};
    FmRaster *raster = fm_cache_get(reader->rasters, key);
    if (!raster && (raster = fm_source_open(reader->pool, source, error))) {
        const size_t files = fm_pool_detail(reader->pool, source)->band_files;
        fm_cache_put(reader->rasters, key, raster, MAX(raster->memory, files * reader->file_cost));
    }
    return raster;
}

bool fm_reader_image(FmReader *reader, size_t id, FmImage *image, GError **error)
{
    return fm_reader_window(reader, id, fm_pool_item_rect(reader->pool, id), image, error);
}

bool fm_reader_window(FmReader *reader, size_t id, FmRect window, FmImage *image, GError **error)
{
    const FmItem *item = fm_pool_item(reader->pool, id);
    FmRaster *raster = get_raster(reader, item->source, error);
    return raster && fm_source_read(raster, fm_pool_detail(reader->pool, item->source), item->row,
                                    window, image, error);
}

/* Shows an image of a source in `tile`, which has its size. Fill is all zeros. */
static void show(const FmPool *pool, size_t source, const FmImage *image, FmPicture *tile)
{
    const size_t pixels = image->width * image->height;
    const uint32_t *shown = fm_pool_detail(pool, source)->shown;
    uint8_t *restrict rgba = memset(tile->rgba, UINT8_MAX, pixels * FM_RGBA);
    for (size_t colour = 0; colour < FM_COLOURS; colour++) {
        const FmRange range = fm_stretch_range(pool, source, shown[colour]);
        if (image->sample == FM_SAMPLE_U8 && range.low == 0 && range.high == UINT8_MAX) {
            const uint8_t *band = (const uint8_t *)image->data + shown[colour];
            for (size_t i = 0; i < pixels; i++)
                rgba[i * FM_RGBA + colour] = band[i * image->bands];
            continue;
        }
        g_autofree float *values = g_new(float, pixels);
        fm_image_floats(image, shown[colour], image->bands, pixels, values);
        fm_stretch_apply(range, values, pixels);
        for (size_t i = 0; i < pixels; i++)
            rgba[i * FM_RGBA + colour] = (uint8_t)(int)(values[i] + 0.5F);
    }
    for (size_t i = 0; image->valid && i < pixels; i++)
        if (!image->valid[i])
            memset(rgba + i * FM_RGBA, 0, FM_RGBA);
}

/* A length at a level, rounded up. */
static size_t reduced(size_t length, uint32_t level)
{
    return (length + ((size_t)1 << level) - 1) >> level;
}

/* The part of the source that a tile shows; empty if it lies outside. */
static FmRect tile_window(const FmSource *source, FmCacheKey key)
{
    const size_t side = (size_t)TILE << key.level, x = key.x * side, y = key.y * side;
    if (x >= source->width || y >= source->height)
        return (FmRect){0};
    return (FmRect){(uint32_t)x, (uint32_t)y, (uint32_t)MIN(side, source->width - x),
                    (uint32_t)MIN(side, source->height - y)};
}

static bool read_tile(FmReader *reader, FmRaster *raster, FmCacheKey key, FmPicture *tile,
                      GError **error)
{
    const FmDetail *detail = fm_pool_detail(reader->pool, key.source);
    const FmRect window = tile_window(fm_pool_source(reader->pool, key.source), key);
    g_auto(FmImage) image = {0};
    if (key.level == 0 ? !fm_source_read(raster, detail, key.row, window, &image, error)
                       : !fm_source_read_reduced(raster, detail, window, tile->width, tile->height,
                                                 &image, error))
        return false;
    show(reader->pool, key.source, &image, tile);
    return true;
}

static FmPicture *make_tile(FmReader *reader, FmCacheKey key, GError **error);

static void keep_tile(FmReader *reader, FmCacheKey key, FmPicture *tile)
{
    fm_cache_put(reader->tiles, key, tile, tile->width * tile->height * FM_RGBA);
}

static bool reduce_children(FmReader *reader, FmCacheKey key, FmPicture *tile, GError **error)
{
    for (uint32_t i = 0; i < 4; i++) {
        const FmCacheKey below = {key.source, key.row, key.level - 1, 2 * key.x + i % 2,
                                  2 * key.y + i / 2};
        if (tile_window(fm_pool_source(reader->pool, key.source), below).width == 0)
            continue;
        const FmPicture *cached = fm_cache_get(reader->tiles, below);
        FmPicture *made = cached ? NULL : make_tile(reader, below, error);
        if (!cached && !made)
            return false;
        fm_resample_half(cached ? cached : made, tile, i % 2 * TILE / 2, i / 2 * TILE / 2);
        if (made && below.level >= FIRST_KEPT_LEVEL)
            keep_tile(reader, below, made);
        else if (made)
            free_tile(made);
    }
    return true;
}

static FmPicture *make_tile(FmReader *reader, FmCacheKey key, GError **error)
{
    FmRaster *raster = get_raster(reader, key.source, error);
    if (!raster)
        return NULL;
    const FmRect window = tile_window(fm_pool_source(reader->pool, key.source), key);
    FmPicture *tile = g_new(FmPicture, 1);
    *tile = fm_picture_new(reduced(window.width, key.level), reduced(window.height, key.level));
    if (key.level == 0 || raster->read_reduced ? !read_tile(reader, raster, key, tile, error)
                                               : !reduce_children(reader, key, tile, error))
        g_clear_pointer(&tile, free_tile);
    return tile;
}

/* Copies the part of a level that starts at (left, top) into `mosaic`. */
static bool assemble(FmReader *reader, FmCacheKey key, size_t left, size_t top, FmPicture *mosaic,
                     GError **error)
{
    const size_t right = left + mosaic->width, bottom = top + mosaic->height;
    for (size_t y = top; y < bottom; y += TILE - y % TILE)
        for (size_t x = left; x < right; x += TILE - x % TILE) {
            key.x = (uint32_t)(x / TILE);
            key.y = (uint32_t)(y / TILE);
            FmPicture *tile = fm_cache_get(reader->tiles, key);
            if (!tile) {
                if (!(tile = make_tile(reader, key, error)))
                    return false;
                keep_tile(reader, key, tile);
            }
            const size_t width = MIN(right - x, TILE - x % TILE);
            for (size_t line = 0; line < MIN(bottom - y, TILE - y % TILE); line++)
                memcpy(mosaic->rgba + ((y + line - top) * mosaic->width + x - left) * FM_RGBA,
                       tile->rgba + ((y % TILE + line) * tile->width + x % TILE) * FM_RGBA,
                       width * FM_RGBA);
        }
    return true;
}

bool fm_reader_picture(FmReader *reader, size_t id, FmRect window, size_t width, size_t height,
                       FmPicture *picture, GError **error)
{
    const FmItem *item = fm_pool_item(reader->pool, id);
    const FmSource *source = fm_pool_source(reader->pool, item->source);
    const size_t right = (size_t)window.x + window.width, bottom = (size_t)window.y + window.height;
    if (!width || !height || !window.width || !window.height || right > source->width ||
        bottom > source->height)
        return fm_fail(error, FM_ERROR_INPUT, "%s: no such window", source->files[0].path);

    /* Small windows come from level 0, where nothing outside them bleeds in. */
    uint32_t level = 0;
    while (window.width >> (level + 1) >= width && window.height >> (level + 1) >= height &&
           (size_t)window.width * window.height > TILE * TILE / 4)
        level++;
    const size_t left = window.x >> level, top = window.y >> level;
    g_auto(FmPicture) mosaic =
        fm_picture_new(reduced(right, level) - left, reduced(bottom, level) - top);
    if (!assemble(reader, (FmCacheKey){item->source, item->row, level, 0, 0}, left, top, &mosaic,
                  error))
        return false;

    const double scale = 1.0 / (double)((size_t)1 << level);
    *picture = fm_picture_new(width, height);
    fm_resample(&mosaic,
                (FmRegion){window.x * scale - (double)left, window.y * scale - (double)top,
                           window.width * scale, window.height * scale},
                picture);
    return true;
}
