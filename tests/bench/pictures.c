/* Times what the screen reads for an item that it has not shown yet: the patch, and the 40 patches
 * around it at the size of an 80 x 24 terminal.
 *
 *     pictures SESSION      prints the median and the 95th percentile, in milliseconds */
#include "base/random.h"
#include "pool/pixels.h"
#include "session/session.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    QUERIES = 100,
    SIDE = 144,
    PATCHES_ACROSS = 40,
    CACHE_BYTES = 384 << 20,
};

static FmRect surroundings(const FmSource *source, FmRect patch)
{
    const uint32_t side = MIN(PATCHES_ACROSS * patch.width, MIN(source->width, source->height));
    return (FmRect){MIN(patch.x - MIN(patch.x, side / 2), source->width - side),
                    MIN(patch.y - MIN(patch.y, side / 2), source->height - side), side, side};
}

static bool read_pictures(FmReader *reader, const FmPool *pool, size_t id, GError **error)
{
    const FmRect patch = fm_pool_item_rect(pool, id);
    const FmRect wide = surroundings(fm_pool_source(pool, fm_pool_item(pool, id)->source), patch);
    g_auto(FmPicture) near = {0};
    g_auto(FmPicture) far = {0};
    return fm_reader_picture(reader, id, patch, SIDE, SIDE, &near, error) &&
           fm_reader_picture(reader, id, wide, SIDE, SIDE, &far, error);
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static bool measure(const char *path, GError **error)
{
    g_autoptr(FmSession) session = fm_session_open(path, NULL, FM_OPEN_MODEL, error);
    if (!session || !fm_session_verify(session, NULL, error))
        return false;
    const FmPool *pool = fm_session_pool(session);
    g_autoptr(FmReader) reader = fm_reader_new(pool, CACHE_BYTES);
    FmRandom random = {0};
    double times[QUERIES];
    for (size_t i = 0; i < QUERIES; i++) {
        const int64_t start = g_get_monotonic_time();
        if (!read_pictures(reader, pool, fm_random_below(&random, fm_pool_size(pool)), error))
            return false;
        times[i] = (double)(g_get_monotonic_time() - start) / 1000;
    }
    qsort(times, QUERIES, sizeof *times, compare_times);
    printf("%.2f %.2f\n", times[QUERIES / 2], times[QUERIES * 95 / 100]);
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 2 && measure(argv[1], &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error ? error->message : "usage: pictures SESSION");
    return EXIT_FAILURE;
}
