#include "import/scene_choice.h"

#include "pool/common_ground.h"
#include "raster/gdal_module.h"

#include <math.h>

size_t fm_scene_distance(const FmPool *pool, const char *path, size_t source)
{
    if (source == FM_NO_SCENE)
        return SIZE_MAX;
    const char *own = fm_pool_source(pool, source)->files->path;
    if (g_str_equal(own, path))
        return 0;
    g_autofree char *absolute = g_canonicalize_filename(own, fm_pool_base(pool));
    g_auto(GStrv) ours = g_strsplit(absolute, "/", -1);
    g_auto(GStrv) theirs = g_strsplit_set(path, "/\\", -1);
    size_t distance = 1;
    for (char **name = theirs; *name; name++)
        distance += !g_strv_contains((const char *const *)ours, *name);
    return distance;
}

bool fm_scene_covers(const FmPool *pool, size_t other, size_t source, const FmPoint *path,
                     size_t count)
{
    const FmSource *from = fm_pool_source(pool, source), *to = fm_pool_source(pool, other);
    g_autofree FmPoint *points = g_new(FmPoint, count);
    for (size_t i = 0; i < count; i++)
        points[i] = (FmPoint){fmin(fmax(path[i].x, 0), from->width),
                              fmin(fmax(path[i].y, 0), from->height)};
    if ((!g_str_equal(from->geo->crs, to->geo->crs) && !fm_gdal_load("", NULL)) ||
        !fm_common_ground_convert(from, to, points, count))
        return false;
    const FmBox box = fm_box_around(points, count);
    return box.left > -1 && box.low > -1 && box.right < to->width + 1 && box.high < to->height + 1;
}
