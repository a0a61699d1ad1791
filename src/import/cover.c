#include "import/cover.h"

#include <math.h>

static FmPoint centre_of(FmRect rect)
{
    return (FmPoint){rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
}

/* The first of the items in [low, high), which are in reading order, whose centre is at or after a
 * point. */
static size_t seek(const FmPool *pool, size_t low, size_t high, FmPoint point)
{
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const FmPoint centre = centre_of(fm_pool_item_rect(pool, middle));
        if (centre.y != point.y ? centre.y < point.y : centre.x < point.x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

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
    g_array_sort(crossings, compare_doubles);
    return crossings;
}

void fm_cover_centres(const FmPool *pool, size_t source, const FmPoint *path, size_t count,
                      GArray *ids)
{
    g_autofree FmPoint *pixels = g_new(FmPoint, count);
    for (size_t i = 0; i < count; i++)
        pixels[i] = fm_geo_to_pixels(fm_pool_source(pool, source)->geo, path[i]);
    const FmBox box = fm_box_around(pixels, count);
    size_t at, end;
    fm_pool_source_items(pool, source, &at, &end);
    at = seek(pool, at, end, (FmPoint){-INFINITY, box.low});
    end = seek(pool, at, end, (FmPoint){INFINITY, box.high});

    while (at < end) {
        const double y = centre_of(fm_pool_item_rect(pool, at)).y;
        g_autoptr(GArray) crossings = crossings_at(pixels, count, y);
        const double *xs = (const double *)crossings->data;
        for (size_t i = 1; i < crossings->len; i += 2) {
            const size_t stop = seek(pool, at, end, (FmPoint){xs[i], y});
            for (uint32_t id = (uint32_t)seek(pool, at, end, (FmPoint){xs[i - 1], y}); id < stop;
                 id++)
                g_array_append_val(ids, id);
        }
        at = seek(pool, at, end, (FmPoint){INFINITY, y});
    }
}

void fm_cover_point(const FmPool *pool, size_t source, FmPoint point, GArray *ids)
{
    size_t at, end;
    fm_pool_source_items(pool, source, &at, &end);
    if (at == end)
        return;
    const FmPoint pixel = fm_geo_to_pixels(fm_pool_source(pool, source)->geo, point);
    const FmPoint reach = {fm_pool_item_rect(pool, at).width / 2.0,
                           fm_pool_item_rect(pool, at).height / 2.0};
    at = seek(pool, at, end, (FmPoint){-INFINITY, pixel.y - reach.y});
    end = seek(pool, at, end, (FmPoint){INFINITY, pixel.y + reach.y});

    uint32_t nearest = 0;
    double least = INFINITY;
    for (; at < end; at++) {
        const FmPoint centre = centre_of(fm_pool_item_rect(pool, at));
        const FmPoint offset = {pixel.x - centre.x, pixel.y - centre.y};
        const bool is_under = offset.x >= -reach.x && offset.x < reach.x && offset.y < reach.y;
        if (is_under && hypot(offset.x, offset.y) < least) {
            least = hypot(offset.x, offset.y);
            nearest = (uint32_t)at;
        }
    }
    if (isfinite(least))
        g_array_append_val(ids, nearest);
}

FmPoint fm_cover_middle(const FmPoint *path, size_t count)
{
    const FmBox box = fm_box_around(path, count);
    const double y = (box.low + box.high) / 2;
    g_autoptr(GArray) crossings = crossings_at(path, count, y);
    const double *xs = (const double *)crossings->data;
    return crossings->len < 2 ? path[0] : (FmPoint){(xs[0] + xs[1]) / 2, y};
}
