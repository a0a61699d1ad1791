/* Labels from points and polygons. */
#include "gdal/module.h"
#include "import/collector.h"
#include "import/cover.h"
#include "import/readers.h"

/* The scenes that have one coordinate system. */
typedef struct {
    const char *crs;
    GArray *scenes;  /* of Scene */
    FmPoint *points; /* the current layer's, in this system */
} System;

typedef struct {
    size_t source;
    FmBox box;
} Scene;

typedef struct {
    const FmPool *pool;
    const char *path;
    const FmGdal *gdal;
    GArray *systems; /* of System */
    FmCollector *collector;
} Import;

static void clear_system(void *data)
{
    System *system = data;
    g_array_unref(system->scenes);
    g_free(system->points);
}

static System *system_named(GArray *systems, const char *crs)
{
    for (size_t i = 0; i < systems->len; i++)
        if (g_str_equal(g_array_index(systems, System, i).crs, crs))
            return &g_array_index(systems, System, i);
    const System system = {.crs = crs, .scenes = g_array_new(false, false, sizeof(Scene))};
    g_array_append_val(systems, system);
    return &g_array_index(systems, System, systems->len - 1);
}

static GArray *list_systems(const FmPool *pool)
{
    GArray *systems = g_array_new(false, false, sizeof(System));
    g_array_set_clear_func(systems, clear_system);
    for (size_t s = 0; s < fm_pool_source_count(pool); s++) {
        const FmSource *source = fm_pool_source(pool, s);
        if (!source->geo)
            continue;
        const Scene scene = {s, fm_geo_box(source, 0)};
        g_array_append_val(system_named(systems, source->geo->crs)->scenes, scene);
    }
    return systems;
}

/* Where either side names no system, the coordinates are taken as they are. */
static bool reproject_layer(const Import *import, const FmLayer *layer, GError **error)
{
    for (size_t i = 0; i < import->systems->len; i++) {
        System *system = &g_array_index(import->systems, System, i);
        g_free(system->points);
        system->points = g_memdup2(layer->points->data, layer->points->len * sizeof(FmPoint));
        if (*layer->crs && *system->crs &&
            !import->gdal->reproject(import->path, layer->crs, system->crs, system->points,
                                     layer->points->len, error))
            return false;
    }
    return true;
}

/* By the centres that the shape holds, or else by its middle. */
static void cover_scenes(const Import *import, const FmShape *shape, bool by_centres, GArray *ids)
{
    const size_t count = shape->end - shape->first;
    for (size_t i = 0; i < import->systems->len; i++) {
        const System *system = &g_array_index(import->systems, System, i);
        const FmPoint *path = system->points + shape->first;
        const FmBox box = fm_box_around(path, count);
        for (size_t k = 0; k < system->scenes->len; k++) {
            const Scene *scene = &g_array_index(system->scenes, Scene, k);
            if (!fm_boxes_meet(box, scene->box))
                continue;
            if (by_centres)
                fm_cover_centres(import->pool, scene->source, path, count, ids);
            else
                fm_cover_point(import->pool, scene->source, fm_cover_middle(path, count), ids);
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

static bool read_features(const Import *import, const FmLayer *layer, const FmLayout *layout,
                          GError **error)
{
    const FmShape *shapes = (const FmShape *)layer->shapes->data;
    const size_t width = layer->headings->len;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    for (size_t feature = 0, next = 0; feature < layer->features; feature++) {
        const char *const *cells = (const char *const *)layer->cells->pdata + feature * width;
        const FmEntry entry = fm_layout_entry(layout, cells, width, feature + 1);
        /* An exported polygon is its own item, not also those that overlap it. */
        const bool exported = fm_layout_has(layout, FM_CELL_ORIGIN) && *entry.cells[FM_CELL_ITEM];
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
        const FmLayout layout =
            fm_layout_find((const char *const *)layer->headings->pdata, layer->headings->len);
        found |= layer->features == 0;
        if (!fm_layout_has(&layout, FM_CELL_CLASS))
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

bool fm_labels_from_shapes(const FmPool *pool, const char *path, FmLabels *labels, GError **error)
{
    g_autoptr(GArray) systems = list_systems(pool);
    if (systems->len == 0)
        return fm_fail(
            error, FM_ERROR_INPUT,
            "%s: the imagery has no map coordinates to match it by; name the items in CSV", path);
    const FmGdal *gdal = fm_gdal_load(path, error);
    g_autoptr(GArray) layers = gdal ? gdal->read_layers(path, error) : NULL;
    g_autoptr(FmCollector) collector = fm_collector_new(pool, path, "feature", labels);
    const Import import = {pool, path, gdal, systems, collector};
    if (!layers || !read_layers(&import, layers, error))
        return false;
    return labels->rows->len > 0 || labels->outside == 0 ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: no feature meets the imagery; check the file's coordinate system", path);
}
