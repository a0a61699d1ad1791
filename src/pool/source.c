/* Opening and reading a source that is in a pool. */
#include "base/file.h"
#include "base/random.h"
#include "pool/pool_private.h"
#include "pool/verify_sources.h"
#include "raster/jpeg.h"

/* A VRT finds its tiles by itself, so they are checked where it looks for them. */
static bool check_companions(const FmPool *pool, size_t index, const FmRaster *raster,
                             GError **error)
{
    const FmSource *source = fm_pool_source(pool, index);
    const size_t first = fm_pool_read_settings(pool, index)->band_files;
    const size_t count = raster->companions ? g_strv_length(raster->companions) : 0;
    if (first + count != source->file_count) {
        g_autofree char *path = fm_pool_file_path(pool, &source->files[0]);
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: the files that it refers to are not those it had; put them back where "
                       "it names them",
                       path);
    }
    for (size_t i = 0; i < count; i++)
        if (!fm_verify_file(&source->files[first + i], raster->companions[i], error))
            return false;
    return true;
}

uint64_t fm_source_stamp(const FmPool *pool, size_t index, size_t files)
{
    uint64_t stamp = 0;
    for (size_t i = 0; i < files; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &fm_pool_source(pool, index)->files[i]);
        struct stat status;
        FmFile now = {0};
        if (stat(path, &status) == 0)
            fm_file_stamp(&now, &status);
        stamp = fm_random_hash(stamp, now.stamp + now.size);
    }
    return stamp | 1;
}

bool fm_source_fits(const FmPool *pool, size_t index, const FmRaster *raster)
{
    const FmSource *source = fm_pool_source(pool, index);
    return raster->width == source->width && raster->height == source->height &&
           raster->bands == source->bands && raster->rows >= source->rows &&
           !raster->rows == !source->rows &&
           raster->sample == fm_pool_read_settings(pool, index)->sample;
}

FmRaster *fm_source_open(const FmPool *pool, size_t index, GError **error)
{
    const FmSource *source = fm_pool_source(pool, index);
    const FmReadSettings *settings = fm_pool_read_settings(pool, index);
    const bool checked =
        settings->stamp && settings->stamp == fm_source_stamp(pool, index, source->file_count);
    for (size_t i = 0; !checked && i < settings->band_files; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &source->files[i]);
        if (!fm_verify_file(&source->files[i], path, error))
            return NULL;
    }

    const FmArrayHint hint = source->rows ? FM_ARRAY_IMAGES : FM_ARRAY_IMAGE;
    g_autoptr(FmRaster) raster = fm_source_open_bands(pool, source->files, settings->band_files,
                                                      hint, FM_NEED_PIXELS, error);
    if (!raster)
        return NULL;
    if (!fm_source_fits(pool, index, raster)) {
        g_autofree char *path = fm_pool_file_path(pool, &source->files[0]);
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: this source has changed in size or type since it was added; put the "
                    "original back",
                    path);
        return NULL;
    }
    return checked || check_companions(pool, index, raster, error) ? g_steal_pointer(&raster)
                                                                   : NULL;
}

bool fm_source_read(FmRaster *raster, const FmReadSettings *settings, uint32_t row, FmRect window,
                    FmImage *image, GError **error)
{
    if (!fm_raster_read(raster, row, window, image, error))
        return false;
    fm_nodata_mark(image, settings->nodata);
    fm_nodata_mark_border(image, window, &settings->border);
    return true;
}

bool fm_source_decode_part(const FmPool *pool, size_t index, FmRect window, FmImage *image)
{
    const FmSource *source = fm_pool_source(pool, index);
    g_autofree char *path = fm_pool_file_path(pool, &source->files[0]);
    if (fm_format_windowed(path) || !fm_verify_file(&source->files[0], path, NULL))
        return false;
    g_autoptr(GBytes) bytes = fm_file_bytes(path, NULL);
    if (!bytes || !fm_jpeg_read_part(bytes, window, image) || image->bands != source->bands) {
        fm_image_clear(image);
        return false;
    }
    fm_nodata_mark(image, fm_pool_read_settings(pool, index)->nodata);
    return true;
}

uint64_t fm_source_content(const FmSource *source)
{
    uint64_t content = source->files[0].hash;
    for (size_t i = 1; i < source->file_count; i++)
        content = fm_random_hash(content, source->files[i].hash);
    return content;
}
