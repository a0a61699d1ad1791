#include "import/shapes.h"

#include "base/sorted.h"
#include "pool/item_geometry.h"
#include "pool/spatial_index.h"
#include "raster/gdal_module.h"

#include <math.h>

enum {
    FULL_TURN = 360,
    VAST_DEGREES = 90,
    VAST_METRES = 10000000,
    EDGES_PER_VAST = 1000, /* at least, in a shape that was read from a file */
};

const char fm_wgs84[] = "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,"
                        "298.257223563]],PRIMEM[\"Greenwich\",0],UNIT[\"degree\","
                        "0.0174532925199433],AUTHORITY[\"EPSG\",\"4326\"]]";

bool fm_may_be_degrees(FmBox box)
{
    return 2 * MAX(-box.left, box.right) <= FULL_TURN && 4 * MAX(-box.low, box.high) <= FULL_TURN;
}

typedef struct {
    int32_t site;
    size_t first, count; /* in `points` */
    bool is_on_map;      /* in the source's system; else in its pixels */
    size_t source;
    FmBox box;       /* in pixels */
    FmPoint middle;  /* likewise */
    double size;     /* of its box, or infinite if it was cut down */
    bool is_outline; /* of a patch */
    uint32_t number; /* of its path */
    bool names_scene;
    size_t distance; /* of that name from the source that it means: see fm_scene_distance */
} Shape;

struct FmShapes {
    FmReference reference;
    GArray *indexes; /* the pool's spatial indexes */
    GArray *points;
    uint32_t paths;  /* that have been added */
    GArray *met;     /* of Shape: each path on each scene that it meets, until they are placed */
    GArray **placed; /* by source, of Shape; NULL if it has none */
    bool is_sorted;  /* each of those has the largest first */
    GArray *pixels;  /* the points of the shape at hand */
};

static const FmPoint *to_pixels(const FmShapes *shapes, const Shape *shape)
{
    const FmPoint *points = &g_array_index(shapes->points, FmPoint, shape->first);
    const FmGeo *geo = fm_pool_source(shapes->reference.pool, shape->source)->geo;
    if (!shape->is_on_map)
        return points;
    FmPoint *pixels = (FmPoint *)g_array_set_size(shapes->pixels, (guint)shape->count)->data;
    for (size_t i = 0; i < shape->count; i++)
        pixels[i] = fm_geo_to_pixels(geo, points[i]);
    return pixels;
}

/* Where the edge from `a` to `b` crosses the line at `y`. */
static double crossing(FmPoint a, FmPoint b, double y)
{
    const FmPoint top = a.y < b.y ? a : b, bottom = a.y < b.y ? b : a;
    return top.x + (y - top.y) / (bottom.y - top.y) * (bottom.x - top.x);
}

/* The middle of the widest stretch of a polygon, halfway up; or the only point of a path. */
static FmPoint interior_point(const FmPoint *path, size_t count, FmBox box)
{
    const double y = (box.low + box.high) / 2;
    g_autoptr(GArray) crossings = g_array_new(false, false, sizeof(double));
    for (size_t i = 1; i < count; i++)
        if ((path[i - 1].y <= y) != (path[i].y <= y))
            g_array_append_vals(crossings, &(double){crossing(path[i - 1], path[i], y)}, 1);
    g_array_sort(crossings, fm_compare_doubles);
    const double *xs = (const double *)crossings->data;
    size_t widest = 1;
    for (size_t i = 3; i < crossings->len; i += 2)
        widest = xs[i] - xs[i - 1] > xs[widest] - xs[widest - 1] ? i : widest;
    return crossings->len < 2 ? path[0] : (FmPoint){(xs[widest - 1] + xs[widest]) / 2, y};
}

static int larger_first(const void *a, const void *b)
{
    return fm_compare_doubles(&((const Shape *)b)->size, &((const Shape *)a)->size);
}

/* The first of `size` pixels from `start` whose centre is not before `at`; `size` if none is. */
static size_t pixel_from(double at, uint32_t start, uint32_t size)
{
    return (size_t)fmin(fmax(ceil(at - 0.5) - start, 0), size); /* unlike CLAMP, drops a NaN */
}

/* A shape lies on top of one that is twice its size, as a lake in a forest. Between shapes of like
 * size and different classes, the pixel is contested. `owner` is a place in `placed`. */
static void claim(const FmShapes *shapes, const Shape *placed, int32_t index, int32_t *owner)
{
    const FmReference *reference = &shapes->reference;
    const bool differs = *owner >= 0 && fm_reference_site(reference, placed[*owner].site)->class !=
                                            fm_reference_site(reference, placed[index].site)->class;
    const bool contests = differs && placed[*owner].size / 2 < placed[index].size;
    *owner = contests || *owner == FM_CONTESTED ? FM_CONTESTED : index;
}

/* The even-odd rule: each edge flips the pixels to its right. */
static void fill(const FmShapes *shapes, const Shape *placed, int32_t index, FmRect window,
                 int32_t *owners)
{
    const Shape *shape = &placed[index];
    const double x = floor(shape->middle.x) - window.x, y = floor(shape->middle.y) - window.y;
    if (x >= 0 && x < window.width && y >= 0 && y < window.height)
        claim(shapes, placed, index, &owners[(size_t)y * window.width + (size_t)x]);

    const size_t left = pixel_from(shape->box.left, window.x, window.width);
    const size_t top = pixel_from(shape->box.low, window.y, window.height);
    const size_t width = pixel_from(shape->box.right, window.x, window.width) - left;
    const size_t height = pixel_from(shape->box.high, window.y, window.height) - top;
    if (width == 0 || height == 0)
        return;
    const FmPoint *path = to_pixels(shapes, shape);
    g_autofree bool *flips = g_new0(bool, (width + 1) * height);
    for (size_t i = 1; i < shape->count; i++) {
        const FmPoint a = path[i - 1], b = path[i];
        const size_t end = pixel_from(MAX(a.y, b.y), window.y, window.height);
        for (size_t row = pixel_from(MIN(a.y, b.y), window.y, window.height); row < end; row++) {
            const double at = crossing(a, b, (double)(window.y + row) + 0.5);
            flips[(row - top) * (width + 1) +
                  pixel_from(at, window.x + (uint32_t)left, (uint32_t)width)] ^= true;
        }
    }
    for (size_t row = 0; row < height; row++) {
        bool inside = false;
        for (size_t column = 0; column < width; column++)
            if (inside ^= flips[row * (width + 1) + column])
                claim(shapes, placed, index, &owners[(top + row) * window.width + left + column]);
    }
}

static bool draw(FmReference *reference, size_t source, FmRect window, int32_t *sites,
                 G_GNUC_UNUSED GError **error)
{
    FmShapes *shapes = (FmShapes *)reference;
    for (size_t s = 0; !shapes->is_sorted && s < fm_pool_source_count(reference->pool); s++)
        if (shapes->placed[s])
            g_array_sort(shapes->placed[s], larger_first);
    shapes->is_sorted = true;
    const Shape *placed = (const Shape *)shapes->placed[source]->data;
    const FmBox box = fm_box_of_edges(window);
    for (int32_t i = 0; i < (int32_t)shapes->placed[source]->len; i++)
        if (fm_boxes_meet(placed[i].box, box) && !(placed[i].is_outline && reference->is_tallying))
            fill(shapes, placed, i, window, sites);
    for (size_t i = 0; i < (size_t)window.width * window.height; i++)
        sites[i] = sites[i] < 0 ? sites[i] : placed[sites[i]].site;
    return true;
}

static void close_shapes(FmReference *reference)
{
    FmShapes *shapes = (FmShapes *)reference;
    for (size_t source = 0; source < fm_pool_source_count(reference->pool); source++)
        g_clear_pointer(&shapes->placed[source], g_array_unref);
    g_free(shapes->placed);
    g_array_unref(shapes->met);
    g_array_unref(shapes->points);
    g_array_unref(shapes->indexes);
    g_array_unref(shapes->pixels);
}

FmShapes *fm_shapes_new(const FmPool *pool)
{
    FmShapes *shapes = fm_reference_new(sizeof *shapes, pool);
    shapes->reference.draw = draw;
    shapes->reference.close = close_shapes;
    shapes->reference.points = g_array_new(false, false, sizeof(FmSitePoint));
    shapes->points = g_array_new(false, false, sizeof(FmPoint));
    shapes->met = g_array_new(false, false, sizeof(Shape));
    shapes->indexes = fm_spatial_indexes_new(pool);
    shapes->placed = g_new0(GArray *, fm_pool_source_count(pool));
    shapes->pixels = g_array_new(false, false, sizeof(FmPoint));
    return shapes;
}

/* The patch whose outline the shape is, or FM_NO_ITEM. */
static uint32_t outlined_patch(const FmPool *pool, const Shape *shape)
{
    size_t first, end;
    fm_pool_source_items(pool, shape->source, &first, &end);
    const FmPoint corner = {round(shape->box.left), round(shape->box.low)};
    const uint32_t item = (uint32_t)fm_spatial_index_seek(pool, first, end, corner);
    if (item == end || fm_pool_region_size(pool))
        return FM_NO_ITEM;
    const FmBox a = shape->box, b = fm_box_of_edges(fm_pool_item_rect(pool, item));
    const double misfit = fabs(a.left - b.left) + fabs(a.right - b.right) + fabs(a.low - b.low) +
                          fabs(a.high - b.high);
    return misfit < 1 ? item : FM_NO_ITEM;
}

/* Keeps the shape if it meets its source. */
static void meet(FmShapes *shapes, Shape shape)
{
    const FmSource *scene = fm_pool_source(shapes->reference.pool, shape.source);
    const FmPoint *path = to_pixels(shapes, &shape);
    shape.box = fm_box_around(path, shape.count);
    if (!fm_boxes_meet(shape.box, (FmBox){0, scene->width, 0, scene->height}))
        return;
    shape.middle = interior_point(path, shape.count, shape.box);
    shape.size += (shape.box.right - shape.box.left + 1) * (shape.box.high - shape.box.low + 1);
    shape.number = shapes->paths;
    g_array_append_val(shapes->met, shape);
}

/* A shape that is the very outline of a patch labels that, and not the patches that it overlaps. */
static void place(FmShapes *shapes, Shape shape)
{
    FmReference *reference = &shapes->reference;
    const FmSource *scene = fm_pool_source(reference->pool, shape.source);
    FmSite *site = fm_reference_site(reference, shape.site);
    const uint32_t outlined = outlined_patch(reference->pool, &shape);
    shape.is_outline = outlined != FM_NO_ITEM;
    FmTally *tally = shape.is_outline ? &reference->tallies[outlined] : NULL;
    if (tally && tally->total == 0)
        *tally = (FmTally){shape.site, 1, 1, 1, FM_TALLY_CLEAR};
    else if (tally && fm_reference_site(reference, tally->site)->class != site->class)
        *tally = (FmTally){.known = 1, .total = 1, FM_TALLY_MIXED};
    /* No export has an area of several items without its class_id. */
    site->row.marked_human |= !shape.is_outline && shape.count > 1 && site->row.class_id < 0;
    if (!shapes->placed[shape.source])
        shapes->placed[shape.source] = g_array_new(false, false, sizeof(Shape));
    g_array_append_val(shapes->placed[shape.source], shape);
    reference->has_sites[shape.source] = true;
    fm_reference_anchor(reference, shape.source, shape.middle, shape.site);
    site->has_area |= shape.count > 1;
    if (shape.count == 1 && shape.middle.x < scene->width && shape.middle.y < scene->height)
        g_array_append_vals(reference->points,
                            &(FmSitePoint){(uint32_t)shape.source, (uint32_t)shape.middle.x,
                                           (uint32_t)shape.middle.y, shape.number, shape.site},
                            1);
}

/* Where either side names no system, the coordinates stay as they are. */
static bool reproject(const char *from, const char *to, FmPoint *points, size_t count,
                      GError **error)
{
    if (!*from || !*to)
        return true;
    const FmGdal *gdal = fm_gdal_load("the shape", error);
    return gdal && gdal->reproject("the shape", from, to, points, count, error);
}

static Shape copy_path(FmShapes *shapes, int32_t site, FmPath path)
{
    const Shape shape = {site, shapes->points->len, path.count, .is_on_map = path.crs != NULL};
    g_array_append_vals(shapes->points, path.points, (guint)path.count);
    return shape;
}

static bool place_on_map(FmShapes *shapes, int32_t site, FmPath path, GError **error)
{
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < shapes->indexes->len; i++) {
        const FmSpatialIndex *scenes = &g_array_index(shapes->indexes, FmSpatialIndex, i);
        Shape shape = copy_path(shapes, site, path);
        FmPoint *points = &g_array_index(shapes->points, FmPoint, shape.first);
        if (!reproject(path.crs, scenes->crs, points, path.count, error))
            return false;
        const FmBox box = fm_box_around(points, path.count);
        fm_spatial_index_sources_in(scenes, box, sources);
        /* A scene's longitudes may run past 180 degrees, either way. */
        if (sources->len == 0 && g_str_has_prefix(scenes->crs, "GEOG") && *path.crs) {
            for (size_t k = 0; k < path.count; k++)
                points[k].x += box.left < 0 ? FULL_TURN : -FULL_TURN;
            fm_spatial_index_sources_in(scenes, fm_box_around(points, path.count), sources);
        }
        for (size_t k = 0; k < sources->len; k++) {
            shape.source = g_array_index(sources, size_t, k);
            meet(shapes, shape);
        }
        if (sources->len == 0)
            g_array_set_size(shapes->points, (guint)shape.first);
    }
    return true;
}

/* A scene's projection fails or folds over on the far side of the globe. So the points of a vast
 * shape are moved into a box that lies wide around the scene, which keeps the scene in or out. */
static bool place_vast(FmShapes *shapes, int32_t site, FmPath path, size_t source,
                       double longest_edge, GError **error)
{
    const FmSource *scene = fm_pool_source(shapes->reference.pool, source);
    FmPoint corners[FM_CORNERS];
    fm_geo_locate_corners(scene->geo, (FmBox){0, scene->width, 0, scene->height}, corners);
    if (!reproject(scene->geo->crs, path.crs, corners, FM_CORNERS, error))
        return false;
    const FmBox box = fm_box_around(corners, FM_CORNERS);
    const double margin = MAX(box.right - box.left, box.high - box.low) + longest_edge;
    Shape shape = {site, shapes->points->len, 0, true, source, .size = INFINITY};
    FmPoint last = {NAN, NAN};
    for (const FmPoint *at = path.points; at < path.points + path.count; at++) {
        const FmPoint near = {CLAMP(at->x, box.left - margin, box.right + margin),
                              CLAMP(at->y, box.low - margin, box.high + margin)};
        if (near.x != last.x || near.y != last.y)
            g_array_append_val(shapes->points, near);
        last = near;
    }
    shape.count = shapes->points->len - shape.first;
    if (!reproject(path.crs, scene->geo->crs, &g_array_index(shapes->points, FmPoint, shape.first),
                   shape.count, error))
        return false;
    meet(shapes, shape);
    return true;
}

/* A path without a system that meets no scene is tried as degrees too, if it is in range. */
static bool place_path(FmShapes *shapes, int32_t site, FmPath path, size_t source, GError **error)
{
    const FmPool *pool = shapes->reference.pool;
    const size_t before = shapes->met->len;
    if (!path.crs) {
        Shape shape = copy_path(shapes, site, path);
        shape.source = source;
        meet(shapes, shape);
        return true;
    }
    if (shapes->indexes->len == 0)
        return fm_fail(error, FM_ERROR_INPUT,
                       "its place is on the map, but the imagery has no map coordinates; "
                       "give it in pixels, or name the item");
    const FmBox box = fm_box_around(path.points, path.count);
    const double vast = g_str_has_prefix(path.crs, "GEOG") ? VAST_DEGREES : VAST_METRES;
    if (!*path.crs || !(MAX(box.right - box.left, box.high - box.low) > vast))
        return place_on_map(shapes, site, path, error) &&
               (shapes->met->len > before || *path.crs || !fm_may_be_degrees(box) ||
                place_on_map(shapes, site, (FmPath){path.points, path.count, fm_wgs84}, error));
    for (size_t s = 0; s < fm_pool_source_count(pool); s++)
        if (fm_pool_source(pool, s)->geo &&
            !place_vast(shapes, site, path, s, vast / EDGES_PER_VAST, error))
            return false;
    return true;
}

/* Goes over the scenes that the last path met, which start at `first`. */
static void choose_scenes(FmShapes *shapes, size_t first, FmSceneName scene)
{
    const FmPool *pool = shapes->reference.pool;
    const size_t count = shapes->met->len - first;
    Shape *met = &g_array_index(shapes->met, Shape, first);
    g_autofree size_t *ranks = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        ranks[i] = met[i].source == scene.source
                       ? 0
                       : 1 + fm_scene_distance(pool, scene.path, met[i].source);
    g_autofree bool *is_covered = g_new0(bool, count);
    for (size_t i = 0; i < count; i++) {
        const FmPoint *path = ranks[i] > 0 ? to_pixels(shapes, &met[i]) : NULL;
        for (size_t k = 0; k < count && !is_covered[i]; k++)
            is_covered[i] = ranks[k] < ranks[i] &&
                            fm_scene_covers(pool, met[k].source, met[i].source, path, met[i].count);
    }
    const size_t distance = fm_scene_distance(pool, scene.path, scene.source);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_covered[i])
            continue;
        met[kept] = met[i];
        met[kept].names_scene = true;
        met[kept++].distance = distance;
    }
    g_array_set_size(shapes->met, (guint)(first + kept));
}

bool fm_shapes_add(FmShapes *shapes, FmSite site, const FmPath *paths, size_t count,
                   FmSceneName scene, GError **error)
{
    const int32_t index = fm_reference_add_site(&shapes->reference, site);
    for (size_t i = 0; i < count; i++, shapes->paths++) {
        const size_t first = shapes->met->len;
        if (!place_path(shapes, index, paths[i], scene.source, error))
            return false;
        if (scene.path && shapes->met->len > first)
            choose_scenes(shapes, first, scene);
    }
    return true;
}

size_t fm_shapes_finish(FmShapes *shapes, size_t *outside)
{
    const size_t sources = fm_pool_source_count(shapes->reference.pool);
    const Shape *met = (const Shape *)shapes->met->data;
    g_autofree size_t *least = memset(g_new(size_t, sources), UINT8_MAX, sources * sizeof(size_t));
    for (size_t i = 0; i < shapes->met->len; i++)
        if (met[i].names_scene)
            least[met[i].source] = MIN(least[met[i].source], met[i].distance);
    size_t meeting = 0, placed = 0; /* sites */
    int32_t last_placed = FM_NO_SITE;
    for (size_t i = 0; i < shapes->met->len; i++) {
        meeting += i == 0 || met[i].site != met[i - 1].site;
        if (met[i].distance > least[met[i].source])
            continue;
        place(shapes, met[i]);
        placed += met[i].site != last_placed;
        last_placed = met[i].site;
    }
    *outside += shapes->reference.sites->len - meeting;
    return meeting - placed;
}
