#include "assess/overlaps.h"

#include "pool/common_ground.h"

#include <math.h>

static const double INSET = 0.001; /* in pixels: scenes that only touch share nothing */

/* A scene in cells of about `step` pixels a side. */
typedef struct {
    const FmSource *scene;
    size_t width, height;
    uint32_t *others; /* by cell: how many other scenes map it; NULL if none is near */
} Grid;

struct FmOverlaps {
    size_t count;
    Grid grids[];
};

/* Where in its cell a point is taken. It moves along a row or a column by the golden ratio, so that
 * a straight edge of a scene is not rounded the same way all along. */
static double offset_in_cell(size_t along)
{
    const double place = 0.5 + (double)along * 0.6180339887;
    return place - floor(place);
}

static bool maps_point(const Grid *grid, const FmMapPixel *map, FmPoint pixel)
{
    const double x = pixel.x / grid->scene->width, y = pixel.y / grid->scene->height;
    if (!(x >= 0 && x < 1 && y >= 0 && y < 1))
        return false;
    const size_t i = (size_t)(x * (double)grid->width), j = (size_t)(y * (double)grid->height);
    const FmMapPixel cell = map[j * grid->width + i];
    return cell.item != FM_NO_ITEM && cell.origin != FM_ORIGIN_UNUSABLE;
}

/* Counts `other` at each cell of `grid`, within a box of pixels, that its `map` covers. */
static void count_other(Grid *grid, FmBox box, const Grid *other, const FmMapPixel *map)
{
    const FmSource *scene = grid->scene;
    const double across = (double)scene->width / (double)grid->width;
    const double down = (double)scene->height / (double)grid->height;
    const size_t left = (size_t)(MAX(box.left, 0) / across), top = (size_t)(MAX(box.low, 0) / down);
    const size_t right = (size_t)MIN(ceil(box.right / across), (double)grid->width);
    const size_t bottom = (size_t)MIN(ceil(box.high / down), (double)grid->height);
    if (!grid->others)
        grid->others = g_new0(uint32_t, grid->width * grid->height);
    g_autofree FmPoint *points = g_new(FmPoint, grid->width);
    for (size_t j = top; j < bottom && left < right; j++) {
        for (size_t i = left; i < right; i++)
            points[i] = (FmPoint){((double)i + offset_in_cell(j)) * across,
                                  ((double)j + offset_in_cell(i)) * down};
        if (!fm_common_ground_convert(scene, other->scene, points + left, right - left))
            return;
        for (size_t i = left; i < right; i++)
            grid->others[j * grid->width + i] += maps_point(other, map, points[i]);
    }
}

FmOverlaps *fm_overlaps_new(const FmClassMap *map, uint32_t step, GError **error)
{
    const size_t count = fm_pool_source_count(map->pool);
    g_autoptr(FmOverlaps) overlaps = g_malloc0(sizeof *overlaps + count * sizeof(Grid));
    for (; overlaps->count < count; overlaps->count++) {
        const FmSource *scene = fm_pool_source(map->pool, overlaps->count);
        overlaps->grids[overlaps->count] =
            (Grid){scene, MAX(scene->width / step, 1), MAX(scene->height / step, 1), NULL};
    }
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(map->pool);
    for (size_t source = 0; source < count; source++) {
        const Grid *own = &overlaps->grids[source];
        const FmRect whole = {0, 0, own->scene->width, own->scene->height};
        const FmBox inside = {INSET, whole.width - INSET, INSET, whole.height - INSET};
        g_autoptr(GArray) places =
            fm_common_ground_find(map->pool, indexes, (FmSceneBox){source, inside});
        if (places->len == 1)
            continue;
        g_autofree FmMapPixel *cells = g_new(FmMapPixel, own->width * own->height);
        if (!fm_class_map_read(map, source, whole, own->width, own->height, cells, error))
            return NULL;
        for (size_t i = 1; i < places->len; i++) {
            const FmSceneBox place = g_array_index(places, FmSceneBox, i);
            count_other(&overlaps->grids[place.source], place.pixels, own, cells);
        }
    }
    return g_steal_pointer(&overlaps);
}

void fm_overlaps_free(FmOverlaps *overlaps)
{
    for (size_t i = 0; overlaps && i < overlaps->count; i++)
        g_free(overlaps->grids[i].others);
    g_free(overlaps);
}

double fm_overlaps_share(const FmOverlaps *overlaps, size_t source, uint32_t x, uint32_t y,
                         uint32_t length)
{
    const Grid *grid = &overlaps->grids[source];
    if (!grid->others)
        return 1;
    const size_t side = grid->scene->width, end = x + length;
    const uint32_t *row = grid->others + y * grid->height / grid->scene->height * grid->width;
    double pixels = 0;
    for (size_t at = x, i = x * grid->width / side, next; at < end; at = next, i++) {
        next = MIN(((i + 1) * side + grid->width - 1) / grid->width, end);
        pixels += (double)(next - at) / (1 + row[i]);
    }
    return pixels / length;
}
