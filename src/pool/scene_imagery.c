#include "pool/scene_imagery.h"

#include "base/lru_cache.h"
#include "pool/pool_private.h"

enum {
    CACHE_BYTES = 256 << 20,
    MAX_OPEN_FILES = 128,
    LOCKS = 64,
};

struct FmSceneImagery {
    FmImagery imagery;
    const FmPool *pool;
    size_t first;
    const FmAreaOfInterest *area;
    FmSceneSize *sizes;
    FmLruCache *open;    /* of Shared */
    GMutex locks[LOCKS]; /* so that two threads do not both decode one file */
};

/* An open scene or mask. It is reference-counted, since the cache may drop a raster that is still
 * being read. */
typedef FmAreaMask Shared;

static void close_raster(void *shared)
{
    fm_raster_free(((Shared *)shared)->raster);
}

static void release(void *shared)
{
    g_atomic_rc_box_release_full(shared, close_raster);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shared, release)

/* A source's own raster, or that of its mask. */
static Shared *acquire(FmSceneImagery *scenes, size_t source, bool mask, GError **error)
{
    const size_t key = 2 * source + mask;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&scenes->locks[key % LOCKS]);
    Shared *shared = fm_lru_get(scenes->open, &key, sizeof key);
    if (shared)
        return shared;
    const FmSource *scene = fm_pool_source(scenes->pool, source);
    g_autofree char *path = fm_pool_file_path(scenes->pool, scene->files);
    Shared opened = {0};
    if (mask)
        fm_area_open_mask(scenes->area, scene, path, &opened, error);
    else
        opened.raster = fm_source_open(scenes->pool, source, error);
    if (!opened.raster)
        return NULL;
    shared = g_atomic_rc_box_dup(sizeof *shared, &opened);
    /* A scene and its mask always fit together. */
    const size_t cost =
        MAX(opened.raster->memory, (size_t)scene->file_count * (CACHE_BYTES / MAX_OPEN_FILES));
    fm_lru_put(scenes->open, &key, sizeof key, g_atomic_rc_box_acquire(shared),
               MIN(cost, CACHE_BYTES / 2));
    return shared;
}

static bool read_window(void *data, size_t scene, FmRect window, float *planes, GError **error)
{
    FmSceneImagery *scenes = data;
    const size_t source = scenes->first + scene;
    const FmReadSettings *settings = fm_pool_read_settings(scenes->pool, source);
    g_autoptr(Shared) shared = settings->raster ? NULL : acquire(scenes, source, false, error);
    FmRaster *raster = shared ? shared->raster : settings->raster;
    g_auto(FmImage) image = {0};
    if (!raster || !fm_source_read(raster, settings, 0, window, &image, error))
        return false;
    const size_t area = image.width * image.height, bands = scenes->imagery.bands;
    const size_t own = fm_pool_source_bands(scenes->pool, source);
    g_autofree float *more = own > bands ? g_new(float, area *own) : NULL;
    fm_patch_fill(scenes->pool, source, &image, fm_rect_within(window, window),
                  more ? more : planes);
    if (more)
        memcpy(planes, more, area * bands * sizeof *planes);
    return true;
}

static bool mask_window(void *data, size_t scene, FmRect window, bool *wanted, GError **error)
{
    FmSceneImagery *scenes = data;
    g_autoptr(Shared) shared = acquire(scenes, scenes->first + scene, true, error);
    return shared && fm_area_mask_window(shared, window, wanted, error);
}

FmSceneImagery *fm_scene_imagery_new(const FmPool *pool, size_t first, const FmAreaOfInterest *area)
{
    const size_t count = fm_pool_source_count(pool) - first;
    FmSceneImagery *scenes = g_new(FmSceneImagery, 1);
    FmSceneSize *sizes = g_new(FmSceneSize, count);
    *scenes = (FmSceneImagery){
        .imagery = {count, fm_pool_bands(pool), sizes, false, read_window,
                    area ? mask_window : NULL, scenes},
        .pool = pool,
        .first = first,
        .area = area,
        .sizes = sizes,
        .open = fm_lru_new(CACHE_BYTES, g_atomic_rc_box_acquire, release),
    };
    for (size_t i = 0; i < count; i++) {
        const FmSource *source = fm_pool_source(pool, first + i);
        sizes[i] = (FmSceneSize){source->width, source->height};
        scenes->imagery.georeferenced |= source->geo != NULL;
    }
    for (size_t i = 0; i < LOCKS; i++)
        g_mutex_init(&scenes->locks[i]);
    return scenes;
}

void fm_scene_imagery_free(FmSceneImagery *scenes)
{
    for (size_t i = 0; i < LOCKS; i++)
        g_mutex_clear(&scenes->locks[i]);
    fm_lru_free(scenes->open);
    g_free(scenes->sizes);
    g_free(scenes);
}

const FmImagery *fm_scene_imagery(const FmSceneImagery *scenes)
{
    return &scenes->imagery;
}
