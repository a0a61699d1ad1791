/* Labels from points and polygons. */
#include "import/items_in_shape.h"
#include "import/readers.h"
#include "raster/gdal_module.h"

typedef struct {
    const FmPool *pool;
    const char *path;
    const FmGdal *gdal;
    const GArray *indexes;
    GPtrArray *points; /* for each spatial index, the current layer's in its system */
    FmRowCollector *collector;
} Import;

/* Where either side names no system, the coordinates are taken as they are. */
static bool reproject_layer(const Import *import, const FmLayer *layer, GError **error)
{
    g_ptr_array_set_size(import->points, 0);
    for (size_t i = 0; i < import->indexes->len; i++) {
        const char *crs = g_array_index(import->indexes, FmSpatialIndex, i).crs;
        FmPoint *points = g_memdup2(layer->points->data, layer->points->len * sizeof *points);
        g_ptr_array_add(import->points, points);
        if (*layer->crs && *crs &&
            !import->gdal->reproject(import->path, layer->crs, crs, points, layer->points->len,
                                     error))
            return false;
    }
    return true;
}

/* By the centres that the shape holds, or else by its middle. */
static void cover_scenes(const Import *import, const FmShape *shape, bool by_centres, GArray *ids)
{
    const size_t count = shape->end - shape->first;
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < import->indexes->len; i++) {
        const FmPoint *path = (const FmPoint *)import->points->pdata[i] + shape->first;
        fm_spatial_index_sources_in(&g_array_index(import->indexes, FmSpatialIndex, i),
                                    fm_box_around(path, count), sources);
        for (size_t k = 0; k < sources->len; k++) {
            const size_t source = g_array_index(sources, size_t, k);
            if (by_centres)
                fm_cover_centres(import->pool, source, path, count, ids);
            else
                fm_cover_point(import->pool, source, fm_cover_middle(path, count), ids);
        }
    }
}

static void cover(const Import *import, const FmShape *shape, GArray *ids)
{
    const size_t before = ids->len;
    if (shape->end - shape->first > 1)
        cover_scenes(import, shape, true, ids);
    if (ids->len == before)
        cover_scenes(import, shape, false, ids);
}

static bool read_features(const Import *import, const FmLayer *layer, const FmHeadings *layout,
                          GError **error)
{
    const FmShape *shapes = (const FmShape *)layer->shapes->data;
    const size_t width = layer->headings->len;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    for (size_t feature = 0, next = 0; feature < layer->features; feature++) {
        const char *const *cells = (const char *const *)layer->cells->pdata + feature * width;
        const FmEntry entry = fm_headings_entry(layout, cells, width, feature + 1);
        /* An exported polygon is its own item, not also those that overlap it. */
        const bool exported = fm_headings_has(layout, FM_CELL_ORIGIN) && *entry.cells[FM_CELL_ITEM];
        g_array_set_size(ids, 0);
        for (; next < layer->shapes->len && shapes[next].feature == feature; next++)
            if (!exported)
                cover(import, &shapes[next], ids);
        if (exported ? !fm_collector_add(import->collector, &entry, error)
                     : !fm_collector_add_to(import->collector, &entry, (const uint32_t *)ids->data,
                                            ids->len, error))
            return false;
    }
    return true;
}

static bool read_layers(const Import *import, const GArray *layers, GError **error)
{
    const char *path = import->path;
    bool found = false;
    for (size_t i = 0; i < layers->len; i++) {
        const FmLayer *layer = &g_array_index(layers, FmLayer, i);
        const FmHeadings layout =
            fm_headings_find((const char *const *)layer->headings->pdata, layer->headings->len);
        found |= layer->features == 0;
        if (!fm_headings_has(&layout, FM_CELL_CLASS))
            continue;
        found = true;
        if (layer->line)
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s, feature %zu: it is a line; buffer it to make a polygon", path,
                           layer->line);
        if (!reproject_layer(import, layer, error) || !read_features(import, layer, &layout, error))
            return false;
    }
    return found ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: no field is named class or label; rename the one that has the classes",
                   path);
}

bool fm_read_shapes(FmRowCollector *collector, const FmPool *pool, const char *path, GError **error)
{
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(pool);
    if (indexes->len == 0)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: this is taken for a map file, but the imagery has no map coordinates; "
                       "name the items in a .csv or .jsonl file",
                       path);
    const FmGdal *gdal = fm_gdal_load(path, error);
    g_autoptr(GArray) layers = gdal ? gdal->read_layers(path, error) : NULL;
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func(g_free);
    const Import import = {pool, path, gdal, indexes, points, collector};
    return layers && read_layers(&import, layers, error);
}
