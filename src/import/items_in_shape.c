#include "import/items_in_shape.h"

#include <math.h>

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

void fm_cover_centres(const FmPool *pool, size_t source, const FmPoint *path, size_t count,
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

void fm_cover_point(const FmPool *pool, size_t source, FmPoint point, GArray *ids)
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

FmPoint fm_cover_middle(const FmPoint *path, size_t count)
{
    const FmBox box = fm_box_around(path, count);
    const double y = (box.low + box.high) / 2;
    g_autoptr(GArray) crossings = crossings_at(path, count, y);
    const double *xs = (const double *)crossings->data;
    return crossings->len < 2 ? path[0] : (FmPoint){(xs[0] + xs[1]) / 2, y};
}
