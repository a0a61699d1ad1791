/* Labels from points and polygons. */
#include "import/readers.h"
#include "pool/spatial_index.h"
#include "raster/gdal_module.h"

#include <math.h>

typedef struct {
    const FmPool *pool;
    const char *path;
    const FmGdal *gdal;
    const GArray *indexes;
    GPtrArray *points; /* for each spatial index, the current layer's in its system */
    FmRowCollector *collector;
} Import;

/* Where the path crosses the line at `y`, ascending: each pair bounds a stretch of its inside. */
static GArray *crossings_at(const FmPoint *path, size_t count, double y)
{
    GArray *crossings = g_array_new(false, false, sizeof(double));
    for (size_t i = 1; i < count; i++) {
        const FmPoint a = path[i - 1].y < path[i].y ? path[i - 1] : path[i];
        const FmPoint b = path[i - 1].y < path[i].y ? path[i] : path[i - 1];
        if (a.y <= y && y < b.y) {
            const double x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
            g_array_append_val(crossings, x);
        }
    }
    g_array_sort(crossings, fm_compare_doubles);
    return crossings;
}

/* Appends the ids of the source's items whose centres the closed `path` holds: a scanline fill. */
static void items_in_polygon(const FmPool *pool, size_t source, const FmPoint *path, size_t count,
                             GArray *ids)
{
    size_t at, end;
    fm_pool_source_items(pool, source, &at, &end);
    if (at == end)
        return;
    /* Moved by half an item, the polygon holds the top left corners of the items wanted. */
    const FmRect size = fm_pool_item_rect(pool, at);
    g_autofree FmPoint *moved = g_new(FmPoint, count);
    for (size_t i = 0; i < count; i++) {
        const FmPoint pixel = fm_geo_to_pixels(fm_pool_source(pool, source)->geo, path[i]);
        moved[i] = (FmPoint){pixel.x - size.width / 2.0, pixel.y - size.height / 2.0};
    }
    const FmBox box = fm_box_around(moved, count);
    /* An item's own outline, as export writes it, leaves out the items that overlap it. */
    const FmPoint corner = {round(box.left + size.width / 2.0), round(box.low + size.height / 2.0)};
    const uint32_t own = (uint32_t)fm_spatial_index_seek(pool, at, end, corner);
    if (own < end && fm_pool_item(pool, own)->x == corner.x &&
        fm_pool_item(pool, own)->y == corner.y && fabs(box.right - box.left - size.width) < 0.5 &&
        fabs(box.high - box.low - size.height) < 0.5) {
        g_array_append_val(ids, own);
        return;
    }
    at = fm_spatial_index_seek(pool, at, end, (FmPoint){-INFINITY, box.low});
    end = fm_spatial_index_seek(pool, at, end, (FmPoint){INFINITY, box.high});

    while (at < end) {
        const double y = fm_pool_item(pool, at)->y;
        g_autoptr(GArray) crossings = crossings_at(moved, count, y);
        const double *xs = (const double *)crossings->data;
        for (size_t i = 1; i < crossings->len; i += 2) {
            const size_t first = fm_spatial_index_seek(pool, at, end, (FmPoint){xs[i - 1], y});
            const size_t stop = fm_spatial_index_seek(pool, first, end, (FmPoint){xs[i], y});
            for (uint32_t id = (uint32_t)first; id < stop; id++)
                g_array_append_val(ids, id);
        }
        at = fm_spatial_index_seek(pool, at, end, (FmPoint){INFINITY, y});
    }
}

/* Appends the item under a point whose centre is nearest, if there is one. */
static void item_at_point(const FmPool *pool, size_t source, FmPoint point, GArray *ids)
{
    const FmPoint pixel = fm_geo_to_pixels(fm_pool_source(pool, source)->geo, point);
    g_autoptr(GArray) under = g_array_new(false, false, sizeof(uint32_t));
    fm_spatial_index_items_in(pool, source, fm_box_around(&pixel, 1), under);

    const uint32_t *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < under->len; i++) {
        const uint32_t *id = &g_array_index(under, uint32_t, i);
        const FmPoint centre = fm_rect_centre(fm_pool_item_rect(pool, *id));
        const double distance = hypot(pixel.x - centre.x, pixel.y - centre.y);
        if (distance < least) {
            least = distance;
            nearest = id;
        }
    }
    if (nearest)
        g_array_append_vals(ids, nearest, 1);
}

/* A point inside a polygon, halfway up; or the only point of a path. */
static FmPoint interior_point(const FmPoint *path, size_t count)
{
    const FmBox box = fm_box_around(path, count);
    const double y = (box.low + box.high) / 2;
    g_autoptr(GArray) crossings = crossings_at(path, count, y);
    const double *xs = (const double *)crossings->data;
    return crossings->len < 2 ? path[0] : (FmPoint){(xs[0] + xs[1]) / 2, y};
}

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
static void items_in_scenes(const Import *import, const FmShape *shape, bool by_centres,
                            GArray *ids)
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
                items_in_polygon(import->pool, source, path, count, ids);
            else
                item_at_point(import->pool, source, interior_point(path, count), ids);
        }
    }
}

static void items_in_shape(const Import *import, const FmShape *shape, GArray *ids)
{
    const size_t before = ids->len;
    if (shape->end - shape->first > 1)
        items_in_scenes(import, shape, true, ids);
    if (ids->len == before)
        items_in_scenes(import, shape, false, ids);
}

static bool read_features(const Import *import, const FmLayer *layer, const FmHeadings *columns,
                          GError **error)
{
    const FmShape *shapes = (const FmShape *)layer->shapes->data;
    const size_t width = layer->headings->len;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    for (size_t feature = 0, next = 0; feature < layer->features; feature++) {
        const char *const *cells = (const char *const *)layer->cells->pdata + feature * width;
        const FmEntry entry = fm_headings_entry(columns, cells, width, feature + 1);
        /* An exported polygon is its own item, not also those that overlap it. */
        const bool exported =
            fm_headings_has(columns, FM_CELL_ORIGIN) && *entry.cells[FM_CELL_ITEM];
        g_array_set_size(ids, 0);
        for (; next < layer->shapes->len && shapes[next].feature == feature; next++)
            if (!exported)
                items_in_shape(import, &shapes[next], ids);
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
        const FmHeadings columns =
            fm_headings_find((const char *const *)layer->headings->pdata, layer->headings->len);
        found |= layer->features == 0;
        if (!fm_headings_has(&columns, FM_CELL_CLASS))
            continue;
        found = true;
        if (layer->line)
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s, feature %zu: it is a line; buffer it to make a polygon", path,
                           layer->line);
        if (!reproject_layer(import, layer, error) ||
            !read_features(import, layer, &columns, error))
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
