/* Single items and windows, from sources that stay open for a while. */
#include "pool/view/reader.h"

#include "base/parallel.h"
#include "geo/geotransform.h"
#include "image/image.h"
#include "image/resample.h"
#include "pool/bands.h"
#include "pool/item_geometry.h"
#include "pool/view/preview.h"

enum {
    MAX_OPEN_FILES = 128, /* well below the usual limit on descriptors */
    MIN_TILE_BYTES = 4 << 20,
    TILE_SHARE = 4,         /* tiles get a quarter of the cache */
    PARTS_PER_DECODE = 4,   /* so many cost about as much as the whole */
    QUICK_PIXELS = 1 << 20, /* up to this, a scene is always decoded whole */
};

FmReader *fm_reader_new(const FmPool *pool, size_t cache_bytes)
{
    const size_t tile_bytes = cache_bytes / TILE_SHARE, raster_bytes = cache_bytes - tile_bytes;
    FmReader *reader = g_new(FmReader, 1);
    *reader = (FmReader){
        .pool = pool,
        .rasters = fm_lru_new(raster_bytes, NULL, (GDestroyNotify)fm_raster_free),
        .tiles = fm_lru_new(MAX(tile_bytes, MIN_TILE_BYTES), NULL, fm_picture_free),
        .file_cost = raster_bytes / MAX_OPEN_FILES + 1,
    };
    return reader;
}

void fm_reader_free(FmReader *reader)
{
    if (!reader)
        return;
    fm_lru_free(reader->rasters);
    fm_lru_free(reader->tiles);
    g_free(reader);
}

/* With a stamp, the key changes when a file does, so the source is opened and checked again. */
typedef struct {
    uint64_t source, stamp;
} RasterKey;

static FmRaster *get_raster(FmReader *reader, RasterKey key, GError **error)
{
    const size_t source = key.source;
    FmRaster *raster = fm_lru_get(reader->rasters, &key, sizeof key);
    if (!raster && (raster = fm_source_open(reader->pool, source, error))) {
        const size_t files = fm_pool_read_settings(reader->pool, source)->band_files;
        fm_lru_put(reader->rasters, &key, sizeof key, raster,
                   MAX(raster->memory, files * reader->file_cost));
    }
    return raster;
}

bool fm_reader_image(FmReader *reader, size_t id, FmImage *image, GError **error)
{
    return fm_source_check_item(reader->pool, id, error) &&
           fm_reader_image_window(reader, id, fm_pool_item_rect(reader->pool, id), image, error);
}

bool fm_reader_image_window(FmReader *reader, size_t id, FmRect window, FmImage *image,
                            GError **error)
{
    const FmPool *pool = reader->pool;
    if (!fm_reader_window(reader, id, window, image, error))
        return false;
    const size_t source = fm_pool_item(pool, id)->source, own = image->bands;
    const FmCalibration *calibration = fm_pool_calibration(pool, source);
    bool in_order = true;
    for (size_t band = 0; band < own; band++)
        in_order &= calibration[band].band == band;
    if (in_order || fm_calibration_is_colour_as_grey(calibration, own))
        return true;

    const size_t pixels = image->width * image->height, size = fm_sample_size(image->sample);
    g_autofree uint8_t *from = image->data;
    image->bands = fm_pool_source_bands(pool, source);
    uint8_t *to = image->data = g_malloc_n(pixels, fm_image_pixel_size(image));
    for (size_t band = 0; band < image->bands; band++) {
        const size_t own_band = fm_calibration_find(calibration, own, band);
        for (size_t i = 0; i < pixels; i++)
            memcpy(to + (i * image->bands + band) * size, from + (i * own + own_band) * size, size);
    }
    return true;
}

bool fm_reader_physical(FmReader *reader, size_t id, FmRect window, FmImage *image, GError **error)
{
    g_auto(FmImage) stored = {0};
    if (!fm_reader_window(reader, id, window, &stored, error))
        return false;
    const FmCalibration *calibration =
        fm_pool_calibration(reader->pool, fm_pool_item(reader->pool, id)->source);
    const size_t pixels = stored.width * stored.height, bands = reader->pool->bands.count;
    float *values = g_malloc_n(pixels * bands, sizeof *values);
    g_autofree float *plane = g_new(float, pixels);
    for (size_t band = 0; band < bands; band++) {
        const size_t own = fm_calibration_find(calibration, stored.bands, band);
        fm_image_floats(&stored, own, stored.bands, pixels, plane);
        fm_calibration_apply(calibration[own], plane, pixels);
        for (size_t i = 0; i < pixels; i++)
            values[i * bands + band] = plane[i];
    }
    *image = (FmImage){stored.width,  stored.height, bands,
                       FM_SAMPLE_F32, values,        g_steal_pointer(&stored.valid)};
    return true;
}

bool fm_reader_window(FmReader *reader, size_t id, FmRect window, FmImage *image, GError **error)
{
    const FmItem *item = fm_pool_item(reader->pool, id);
    FmRaster *raster = get_raster(reader, (RasterKey){.source = item->source}, error);
    return raster && fm_source_read(raster, fm_pool_read_settings(reader->pool, item->source),
                                    item->row, window, image, error);
}

/* The commonest case, in a form that the compiler can vectorise. */
FM_VECTORIZED static void show_colour_bytes(const uint8_t *restrict rgb, size_t pixels,
                                            uint8_t *restrict rgba)
{
    for (size_t i = 0; i < pixels; i++) {
        for (size_t colour = 0; colour < FM_COLOURS; colour++)
            rgba[i * FM_RGBA + colour] = rgb[i * FM_COLOURS + colour];
        rgba[i * FM_RGBA + FM_COLOURS] = UINT8_MAX;
    }
}

static void show_bands(const FmPool *pool, size_t source, const FmImage *image,
                       const uint32_t *bands, uint8_t *restrict rgba)
{
    const size_t pixels = image->width * image->height;
    g_autofree float *values = g_new(float, pixels);
    memset(rgba, UINT8_MAX, pixels * FM_RGBA);
    for (size_t colour = 0; colour < FM_COLOURS; colour++) {
        fm_image_floats(image, bands[colour], image->bands, pixels, values);
        fm_stretch_band(pool, source, fm_pool_read_settings(pool, source)->shown[colour], values,
                        pixels);
        for (size_t i = 0; i < pixels; i++)
            rgba[i * FM_RGBA + colour] = (uint8_t)(int)(values[i] + 0.5F);
    }
}

/* Shows an image of a source, whose `bands` are the shown ones, in a tile of its size. Nodata is
 * all zeros. */
static void show(const FmPool *pool, size_t source, const FmImage *image, const uint32_t *bands,
                 FmPicture *tile)
{
    const size_t pixels = image->width * image->height;
    uint8_t *rgba = tile->rgba;
    bool plain = image->sample == FM_SAMPLE_U8 && image->bands == FM_COLOURS;
    for (size_t colour = 0; plain && colour < FM_COLOURS; colour++)
        plain = bands[colour] == colour && fm_stretch_is_none(pool, source, colour);
    if (plain)
        show_colour_bytes(image->data, pixels, rgba);
    else
        show_bands(pool, source, image, bands, rgba);
    for (size_t i = 0; image->valid && i < pixels; i++)
        if (!image->valid[i])
            memset(rgba + i * FM_RGBA, 0, FM_RGBA);
}

/* Decoding a large photograph whole pays for the tiles of a view, which touch, and for many
 * windows; not for the few that a sheet of thumbnails takes from it. */
static bool is_wanted_whole(const FmReader *reader, uint32_t source, FmRect window)
{
    size_t times = 0;
    for (size_t i = 0; i < MIN(reader->part_count, FM_RECENT_PARTS); i++) {
        const FmPartialDecode *earlier = &reader->parts[i];
        if (earlier->source == source &&
            (fm_boxes_meet(fm_box_of_edges(earlier->window), fm_box_of_edges(window)) ||
             ++times == PARTS_PER_DECODE))
            return true;
    }
    return false;
}

static bool decode_part(FmReader *reader, uint32_t source, FmRect window, FmImage *image)
{
    const FmSource *scene = fm_pool_source(reader->pool, source);
    if (!scene->patch || (size_t)scene->width * scene->height <= QUICK_PIXELS ||
        is_wanted_whole(reader, source, window) ||
        !fm_source_decode_part(reader->pool, source, window, image))
        return false;
    reader->parts[reader->part_count++ % FM_RECENT_PARTS] = (FmPartialDecode){source, window};
    return true;
}

/* Marks the lost items in the image of a window as nodata, except where an intact one overlaps. */
static void hide_lost(const FmPool *pool, uint32_t source, FmRect window, FmImage *image)
{
    size_t first, end;
    fm_pool_source_items(pool, source, &first, &end);
    uint8_t *valid = fm_image_validity(image);
    g_autofree uint8_t *was_valid = g_memdup2(valid, image->width * image->height);
    for (int pass = 0; pass < 2; pass++)
        for (size_t id = first; id < end; id++) {
            const bool lost = fm_pool_is_lost(pool, id);
            const FmRect part = fm_rect_common(fm_pool_item_box(pool, id), window);
            for (size_t y = part.y; lost == (pass == 0) && y < part.y + part.height; y++) {
                const size_t at = (y - window.y) * image->width + part.x - window.x;
                for (size_t i = at; i < at + part.width; i++)
                    valid[i] = lost ? 0 : was_valid[i];
            }
        }
}

bool fm_reader_show(FmReader *reader, uint32_t source, uint32_t row, FmRect window,
                    FmPicture *picture, GError **error)
{
    const FmReadSettings *settings = fm_pool_read_settings(reader->pool, source);
    const RasterKey key = {source, fm_source_stamp(reader->pool, source, settings->band_files)};
    g_auto(FmImage) image = {0};
    if (fm_lru_get(reader->rasters, &key, sizeof key) ||
        !decode_part(reader, source, window, &image)) {
        FmRaster *raster = get_raster(reader, key, error);
        if (!raster || !fm_source_read(raster, settings, row, window, &image, error))
            return false;
    }
    if (settings->lost > 0 && fm_pool_source(reader->pool, source)->patch)
        hide_lost(reader->pool, source, window, &image);
    if (reader->composite.name)
        fm_composite_show(reader->pool, source, reader->composite, &image, picture);
    else
        show(reader->pool, source, &image, settings->shown, picture);
    return true;
}

bool fm_reader_show_preview(const FmReader *reader, uint32_t source, FmRect window,
                            FmPicture *picture, GError **error)
{
    g_auto(FmImage) image = {0};
    if (!fm_preview_read(fm_pool_read_settings(reader->pool, source)->preview, window, &image,
                         error))
        return false;
    show(reader->pool, source, &image, (const uint32_t[]){0, 1, 2}, picture);
    return true;
}
