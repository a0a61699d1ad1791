#include "pool/source_matching.h"

#include "base/random.h"
#include "pool/block_reader.h"
#include "pool/item_geometry.h"

#include <xxhash.h>

struct FmSourceIndex {
    const FmPool *pool;
    bool only_lost;
    /* To a GArray of size_t: from a shape, the items that are worth reading; and from a source's
     * bytes or the hash of its middle item, such sources. */
    GHashTable *lists;
};

typedef struct {
    const FmSource *source;
    const FmItem *items;
    bool *same;
    atomic_size_t count;
} Comparison;

/* It matters where the nodata is, but not what value stands for it. */
uint64_t fm_item_hash(const FmSource *source, const FmItem *item, const FmImage *image, FmRect rect)
{
    g_auto(FmImage) copy = {0};
    if (image->valid || rect.width != image->width || rect.height != image->height) {
        fm_image_crop(image, rect, &copy);
        image = &copy;
    }
    const size_t pixels = image->width * image->height, size = fm_image_pixel_size(image);
    for (size_t i = 0; copy.valid && i < pixels; i++)
        if (!copy.valid[i])
            memset((uint8_t *)copy.data + i * size, 0, size);
    const uint32_t form[] = {rect.width, rect.height, (uint32_t)image->bands, image->sample};
    const uint64_t parts[] = {XXH3_64bits(form, sizeof form),
                              XXH3_64bits(copy.valid, copy.valid ? pixels : 0),
                              XXH3_64bits(image->data, pixels * size)};
    const uint64_t hash = XXH3_64bits(parts, sizeof parts);
    return source->regions ? fm_random_hash(hash, (uint64_t)item->y << 32 | item->x) : hash;
}

static void compare_item(void *data, size_t index, const FmImage *image, FmRect rect,
                         G_GNUC_UNUSED size_t worker)
{
    Comparison *comparison = data;
    const FmItem *item = &comparison->items[index];
    if (fm_item_hash(comparison->source, item, image, rect) != item->hash)
        return;
    comparison->count++;
    if (comparison->same)
        comparison->same[index] = true;
}

size_t fm_pixels_match_items(const FmPool *pool, size_t source, FmRaster *raster, bool *same)
{
    if (!fm_source_fits(fm_pool_source(pool, source), raster))
        return 0;
    size_t first, end;
    fm_pool_source_items(pool, source, &first, &end);
    Comparison comparison = {.source = fm_pool_source(pool, source),
                             .items = fm_pool_item(pool, first)};
    comparison.same = same;
    FmSharedProgress progress = {0};
    fm_blocks_read_source(&(FmBlockReader){.raster = raster,
                                           .source = fm_pool_source(pool, source),
                                           .items = comparison.items,
                                           .end = end - first,
                                           .boxes = true,
                                           .visit = compare_item,
                                           .data = &comparison,
                                           .progress = &progress});
    fm_shared_progress_finish(&progress, NULL); /* what could not be read is not the same */
    return comparison.count;
}

static size_t shape_key(uint32_t width, uint32_t height, uint32_t rows)
{
    return fm_random_hash((uint64_t)width << 32 | height, rows);
}

static size_t bytes_key(const FmSource *source)
{
    uint64_t key = 0;
    for (size_t i = 0; i < source->file_count; i++)
        key = fm_random_hash(key, source->files[i].hash);
    return key;
}

static GArray *list_at(GHashTable *table, size_t key)
{
    GArray *list = g_hash_table_lookup(table, GSIZE_TO_POINTER(key));
    if (!list)
        g_hash_table_insert(table, GSIZE_TO_POINTER(key),
                            list = g_array_new(false, false, sizeof(size_t)));
    return list;
}

/* Whether two items, of sources of one shape, would read the same from any raster. */
static bool read_alike(const FmPool *pool, size_t a, size_t b)
{
    const FmItem *x = fm_pool_item(pool, a), *y = fm_pool_item(pool, b);
    const FmSource *p = fm_pool_source(pool, x->source), *q = fm_pool_source(pool, y->source);
    const FmRect one = fm_pool_item_box(pool, a), other = fm_pool_item_box(pool, b);
    return x->x == y->x && x->y == y->y && p->border.count + q->border.count == 0 &&
           memcmp(&one, &other, sizeof one) == 0 && p->nodata.rule == q->nodata.rule &&
           p->nodata.value == q->nodata.value;
}

FmSourceIndex *fm_source_index_new(const FmPool *pool, bool only_lost)
{
    FmSourceIndex *index = g_new(FmSourceIndex, 1);
    *index = (FmSourceIndex){
        pool, only_lost, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (size_t i = 0, first, end; i < fm_pool_source_count(pool); i++) {
        if (only_lost && fm_pool_source_is_whole(pool, i))
            continue;
        const FmSource *source = fm_pool_source(pool, i);
        fm_pool_source_items(pool, i, &first, &end);
        const size_t middle = (first + end) / 2;
        g_array_append_val(list_at(index->lists, fm_pool_item(pool, middle)->hash), i);
        g_array_append_val(list_at(index->lists, bytes_key(source)), i);
        GArray *probes =
            list_at(index->lists, shape_key(source->width, source->height, source->rows));
        if (probes->len == 0 ||
            !read_alike(pool, middle, g_array_index(probes, size_t, probes->len - 1)))
            g_array_append_val(probes, middle);
    }
    return index;
}

void fm_source_index_free(FmSourceIndex *index)
{
    g_hash_table_unref(index->lists);
    g_free(index);
}

bool fm_source_index_has_bytes(const FmSourceIndex *index, const FmSource *source)
{
    return g_hash_table_contains(index->lists, GSIZE_TO_POINTER(bytes_key(source)));
}

static bool is_source(const FmSourceIndex *index, size_t source, FmRaster *raster, const FmGeo *geo)
{
    const FmGeo *own = fm_pool_source(index->pool, source)->geo;
    if (index->only_lost && fm_pool_source_is_whole(index->pool, source))
        return false;
    for (size_t i = 0; own && geo && i < G_N_ELEMENTS(geo->transform); i++)
        if (!G_APPROX_VALUE(own->transform[i], geo->transform[i], 1e-9))
            return false;
    size_t first, end;
    fm_pool_source_items(index->pool, source, &first, &end);
    return fm_pixels_match_items(index->pool, source, raster, NULL) == end - first;
}

size_t fm_source_index_find(const FmSourceIndex *index, FmRaster *raster, const FmGeo *geo)
{
    const FmPool *pool = index->pool;
    const GArray *probes = g_hash_table_lookup(
        index->lists, GSIZE_TO_POINTER(shape_key(raster->width, raster->height, raster->rows)));
    for (size_t i = 0; probes && i < probes->len; i++) {
        const size_t id = g_array_index(probes, size_t, i);
        const FmItem *item = fm_pool_item(pool, id);
        const FmRect rect = fm_pool_item_box(pool, id);
        g_auto(FmImage) image = {0};
        const FmSource *like = fm_pool_source(pool, item->source);
        if (!fm_source_read(like, raster, item->row, rect, &image, NULL))
            continue;
        const uint64_t hash = fm_item_hash(like, item, &image, fm_rect_within(rect, rect));
        const GArray *sources = g_hash_table_lookup(index->lists, GSIZE_TO_POINTER(hash));
        for (size_t j = 0; sources && j < sources->len; j++)
            if (is_source(index, g_array_index(sources, size_t, j), raster, geo))
                return g_array_index(sources, size_t, j);
    }
    return SIZE_MAX;
}
