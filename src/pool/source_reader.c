/* Opening and reading a source that is in a pool. */
#include "base/file.h"
#include "base/random.h"
#include "pool/pool_private.h"
#include "raster/jpeg.h"

#include <math.h>

/* A VRT finds its tiles by itself, so they are checked where it looks for them. It may list more
 * files than a session of format 1 recorded. */
static bool check_companions(const FmPool *pool, size_t index, const FmRaster *raster,
                             GError **error)
{
    const FmSource *source = fm_pool_source(pool, index);
    char **found = raster->companions;
    for (size_t i = fm_pool_read_settings(pool, index)->band_files; i < source->file_count; i++) {
        if (fm_path_ends_in(source->files[i].path, FM_SIDE_FILES))
            continue;
        while (found && *found && !fm_verify_file(&source->files[i], *found, NULL))
            found++;
        if (!found || !*found++) {
            g_autofree char *path = fm_pool_file_path(pool, &source->files[0]);
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s: the files that it refers to are not those it had; put them back "
                           "where it names them",
                           path);
        }
    }
    return true;
}

FmRaster *fm_source_open_unchecked(const FmPool *pool, size_t index, FmNeed need, GError **error)
{
    const FmSource *source = fm_pool_source(pool, index);
    const size_t files = fm_pool_read_settings(pool, index)->band_files;
    const FmArrayHint hint = source->rows ? FM_ARRAY_IMAGES : FM_ARRAY_IMAGE;
    g_autofree char *path = fm_pool_file_path(pool, source->files);
    return files > 1 ? fm_source_open_bands(pool, source->files, files, hint, need, error)
                     : fm_raster_open(&(FmOpening){path, hint, need, source->bands}, error);
}

uint64_t fm_source_stamp(const FmPool *pool, size_t index, size_t files)
{
    uint64_t stamp = 0;
    for (size_t i = 0; i < files; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &fm_pool_source(pool, index)->files[i]);
        struct stat status;
        FmFile now = {0};
        if (fm_file_stat(path, &status))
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

    g_autoptr(FmRaster) raster = fm_source_open_unchecked(pool, index, FM_NEED_PIXELS, error);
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
    g_autoptr(GBytes) bytes = fm_raster_file_bytes(path, NULL);
    if (!bytes || !fm_jpeg_read_part(bytes, window, image) || image->bands != source->bands) {
        fm_image_clear(image);
        return false;
    }
    fm_nodata_mark(image, fm_pool_read_settings(pool, index)->nodata);
    fm_nodata_mark_border(image, window, &fm_pool_read_settings(pool, index)->border);
    return true;
}

uint64_t fm_source_content(const FmSource *source)
{
    uint64_t content = source->files[0].hash;
    for (size_t i = 1; i < source->file_count; i++)
        content = fm_random_hash(content, source->files[i].hash);
    return content;
}

double fm_source_resolution(const FmSource *source)
{
    const double metres_per_degree = 111320, metres_per_foot = 0.3048;
    const FmGeo *geo = source->geo;
    if (!geo || !*geo->crs)
        return 0;
    return hypot(geo->transform[2], geo->transform[5]) *
           (g_str_has_prefix(geo->crs, "GEOG") ? metres_per_degree
            : strstr(geo->crs, "foot\"")       ? metres_per_foot
                                               : 1);
}

double fm_pool_resolution(const FmPool *pool)
{
    double resolution = pool->resolution;
    for (size_t i = 0; resolution == 0 && i < fm_pool_source_count(pool); i++)
        resolution = fm_source_resolution(fm_pool_source(pool, i));
    return resolution;
}
