/* Decoded tiles of formats that are slow to decode, shared by all threads and all openings of a
 * file. `new` goes through a scene several times, and GDAL's own cache serves only one dataset. */
#include "base/file.h"
#include "base/lru_cache.h"
#include "modules/gdal/module_private.h"

#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    LOCKS = 61,
    MEMORY_SHARE = 4
};
static const size_t MAX_BYTES = (size_t)2 << 30; /* a Sentinel-2 product has 1.4 GB */

static void *make_cache(G_GNUC_UNUSED void *data)
{
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    const size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return fm_lru_new_for_bytes(MIN(MIN(memory, space.rlim_cur) / MEMORY_SHARE, MAX_BYTES));
}

uint64_t fm_gdal_tiles_identify(const char *path)
{
    struct stat status = {0};
    FmFile file;
    fm_file_stat(path, &status);
    fm_file_stamp(&file, &status);
    return XXH3_64bits_withSeed(path, strlen(path), file.stamp);
}

/* NULL if the tile cannot be decoded. A thread waits for one that another is decoding. */
static GBytes *get_tile(const FmGdalTiles *tiles, FmRect place, const FmImage *form)
{
    static GOnce once = G_ONCE_INIT;
    static GMutex locks[LOCKS];
    FmLruCache *cache = g_once(&once, make_cache, NULL);
    const uint64_t key[] = {tiles->file, place.x, place.y, fm_image_pixel_size(form)};
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED =
        g_mutex_locker_new(&locks[XXH3_64bits(key, sizeof key) % LOCKS]);
    GBytes *bytes = fm_lru_get(cache, key, sizeof key);
    if (bytes)
        return bytes;
    g_auto(FmImage) tile = {place.width, place.height, form->bands, form->sample, NULL, NULL};
    if (!fm_image_allocate(&tile, "", NULL) || !tiles->decode(tiles->data, place, &tile))
        return NULL;
    const size_t size = tile.width * tile.height * fm_image_pixel_size(&tile);
    bytes = g_bytes_new_take(g_steal_pointer(&tile.data), size);
    fm_lru_put(cache, key, sizeof key, g_bytes_ref(bytes), size);
    return bytes;
}

bool fm_gdal_tiles_read(const FmGdalTiles *tiles, FmRect window, FmImage *image)
{
    const size_t size = fm_image_pixel_size(image);
    const uint32_t left = window.x / tiles->width, top = window.y / tiles->height;
    const uint32_t across = (window.x + window.width - 1) / tiles->width - left + 1;
    const uint32_t count = across * ((window.y + window.height - 1) / tiles->height - top + 1);
    /* Threads that read strips of the same tiles start at different ones. */
    const uint32_t first = (uint32_t)(XXH3_64bits(&window, sizeof window) % count);
    for (uint32_t step = 0; step < count; step++) {
        const uint32_t i = (first + step) % count;
        const FmRect place =
            fm_rect_common(tiles->whole, (FmRect){(left + i % across) * tiles->width,
                                                  (top + i / across) * tiles->height, tiles->width,
                                                  tiles->height});
        g_autoptr(GBytes) tile = get_tile(tiles, place, image);
        if (!tile)
            return false;
        const uint8_t *from = g_bytes_get_data(tile, NULL);
        const FmRect part = fm_rect_common(place, window);
        for (size_t y = part.y; y < part.y + part.height; y++)
            memcpy(fm_image_pixel(image, part.x - window.x, y - window.y),
                   from + ((y - place.y) * place.width + part.x - place.x) * size,
                   part.width * size);
    }
    return true;
}
