/* Which scenes two pools have in common, however they are cut. */
#include "base/random.h"
#include "pool/item_geometry.h"
#include "pool/source_files.h"
#include "pool/source_matching.h"

static void *key_with_shape(const FmSource *source, uint64_t hash)
{
    return GSIZE_TO_POINTER(fm_random_hash(hash, (uint64_t)source->width << 32 | source->height));
}

/* A scene is the same with other bands or side files, but a mosaic is not with other tiles. */
static void *key_of_band(const FmSource *source, size_t band)
{
    uint64_t hash = source->files[band].hash;
    for (size_t i = 1; source->band_files == 1 && i < source->file_count; i++)
        hash += fm_is_side_file(source->files[i].path) ? 0 : source->files[i].hash;
    return key_with_shape(source, hash);
}

static size_t find_by_bytes(GHashTable *by_band, const FmSource *source)
{
    size_t found = 0;
    for (size_t band = 0; !found && !source->rows && band < source->band_files; band++)
        found = GPOINTER_TO_SIZE(g_hash_table_lookup(by_band, key_of_band(source, band)));
    return found - 1;
}

/* A scene that was saved anew has all its pixels. One that was retouched has most, and its path. */
static size_t find_by_pixels(const FmPool *pool, const FmSource *source, const FmPool *theirs,
                             const FmSourceIndex *index, const bool *taken)
{
    g_autoptr(FmRaster) raster = fm_source_open(pool, source, NULL);
    const size_t same = raster ? fm_source_index_find(index, raster, source->geo) : SIZE_MAX;
    for (size_t s = 0, first, end; raster && same == SIZE_MAX && s < fm_pool_source_count(theirs);
         s++) {
        if (taken[s] || !g_str_equal(fm_pool_source(theirs, s)->files->path, source->files->path))
            continue;
        fm_pool_source_items(theirs, s, &first, &end);
        if (2 * fm_pixels_match_items(theirs, s, raster, NULL) > end - first)
            return s;
    }
    return same;
}

size_t *fm_match_scenes(const FmPool *pool, const FmPool *theirs)
{
    const size_t count = fm_pool_source_count(pool), their_count = fm_pool_source_count(theirs);
    g_autoptr(GHashTable) by_band = g_hash_table_new(NULL, NULL); /* gives a source, from 1 */
    for (size_t s = 0; s < their_count; s++)
        for (size_t band = 0; band < fm_pool_source(theirs, s)->band_files; band++)
            g_hash_table_insert(by_band, key_of_band(fm_pool_source(theirs, s), band),
                                GSIZE_TO_POINTER(s + 1));
    size_t *matches = g_new(size_t, count);
    g_autofree bool *taken = g_new0(bool, their_count);
    for (size_t s = 0; s < count; s++)
        if ((matches[s] = find_by_bytes(by_band, fm_pool_source(pool, s))) != SIZE_MAX)
            taken[matches[s]] = true;

    /* Items that are cut alike match by their hashes, with no scene being read. */
    if (pool->patch == theirs->patch && pool->stride == theirs->stride &&
        !fm_pool_region_size(pool) && !fm_pool_region_size(theirs))
        return matches;
    g_autoptr(FmSourceIndex) index = fm_source_index_new(theirs, false);
    for (size_t s = 0; s < count && memchr(taken, false, their_count); s++) {
        const FmSource *source = fm_pool_source(pool, s);
        if (matches[s] == SIZE_MAX && !source->rows &&
            (matches[s] = find_by_pixels(pool, source, theirs, index, taken)) != SIZE_MAX)
            taken[matches[s]] = true;
    }
    return matches;
}
