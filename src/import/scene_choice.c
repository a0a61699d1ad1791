#include "import/scene_choice.h"

#include "pool/common_ground.h"

#include <math.h>

size_t fm_scene_distance(const FmPool *pool, const char *path, size_t source)
{
    if (source == FM_NO_SCENE)
        return SIZE_MAX;
    const char *own = fm_pool_source(pool, source)->files->path;
    if (g_str_equal(own, path)) /* as in any export, and quickly told */
        return 0;
    g_autofree char *absolute = g_canonicalize_filename(own, fm_pool_base(pool));
    g_auto(GStrv) ours = g_strsplit(absolute, "/", -1);
    g_auto(GStrv) theirs = g_strsplit_set(path, "/\\", -1);
    size_t distance = 0;
    for (char **name = theirs; name[0] && name[1]; name++)
        distance += strspn(*name, ".") < strlen(*name) &&
                    !g_strv_contains((const char *const *)ours, *name);
    return distance;
}

static bool shows(const FmSource *scene, const FmPoint *points, size_t count)
{
    const FmBox box = fm_box_around(points, count);
    return box.left > -1 && box.low > -1 && box.right < scene->width + 1 &&
           box.high < scene->height + 1;
}

bool fm_scene_covers(const FmPool *pool, size_t other, size_t source, const FmPoint *path,
                     size_t count)
{
    const FmSource *from = fm_pool_source(pool, source), *to = fm_pool_source(pool, other);
    g_autofree FmPoint *points = g_new(FmPoint, count + 1);
    for (size_t i = 0; i < count; i++)
        points[i] = (FmPoint){fmin(fmax(path[i].x, 0), from->width),
                              fmin(fmax(path[i].y, 0), from->height)};
    points[count] = fm_rect_centre((FmRect){0, 0, from->width, from->height});
    return fm_common_ground_convert(from, to, points, count + 1) &&
           (shows(to, points, count) || shows(to, points + count, 1));
}
