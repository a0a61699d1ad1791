/* A tile is cut together with a margin around it, leaving out the pixels that earlier tiles have
 * taken. It takes the whole of each region that has a pixel in its square. So tiles meet along the
 * outlines of regions, and no seam shows. The tiles of a row are cut in two waves, even columns and
 * then odd ones: those of one wave cannot reach each other, and run in parallel. */
#include "regions/cut.h"

#include "base/shared_progress.h"
#include "regions/merge.h"

#include <math.h>

enum {
    MARGIN = 4,       /* in units of N */
    BATCH_TILES = 32, /* small scenes are cut together, so that all cores have work */
};
G_STATIC_ASSERT(MARGIN *FM_MAX_REGION_SIZE <= FM_TILE_MARGIN);

typedef struct {
    size_t scene, tile;
    GBytes *bytes;
} Piece;

typedef struct {
    const FmImagery *imagery;
    const FmRegionPlan *plan;
    FmOutlines **outlines;
    const FmReporter *reporter;
    size_t done, total; /* tiles */
    Piece *wave;
} Job;

static bool cut_tile(void *data, size_t index, G_GNUC_UNUSED size_t end,
                     G_GNUC_UNUSED size_t worker, GError **error)
{
    const Job *job = data;
    Piece *piece = &job->wave[index];
    const FmOutlines *outlines = job->outlines[piece->scene];
    const FmRect rect = fm_outlines_square(outlines, piece->tile, MARGIN * job->plan->size);
    const FmImagery *imagery = job->imagery;
    const size_t area = (size_t)rect.width * rect.height;
    g_autofree uint32_t *labels = g_new(uint32_t, area);
    g_autofree bool *wanted = g_new(bool, area);
    fm_outlines_read(outlines, rect, labels);
    for (size_t i = 0; i < area; i++)
        wanted[i] = labels[i] == FM_NO_REGION;
    if (imagery->mask && !imagery->mask(imagery->data, piece->scene, rect, wanted, error))
        return false;
    if (!memchr(wanted, true, area)) {
        piece->bytes = g_bytes_new(NULL, 0);
        return true;
    }

    g_auto(FmComponents) image = {0};
    if (!fm_imagery_read(imagery, &job->plan->mix, (FmWindow){piece->scene, rect}, &image, error))
        return false;
    for (size_t i = 0; i < area; i++)
        image.valid[i] &= wanted[i];
    const FmMergeRule rule = {(float)job->plan->size, job->plan->tolerance, 0};
    const size_t count = fm_merge_regions(&image, rule, labels);
    piece->bytes =
        fm_outlines_encode(labels, count, rect, fm_outlines_square(outlines, piece->tile, 0));
    return true;
}

static bool cut_wave(Job *job, size_t count, GError **error)
{
    bool ok = fm_parallel_try(count, 1, cut_tile, job, NULL, NULL, error);
    for (const Piece *piece = job->wave; piece < job->wave + count; piece++) {
        ok = ok && fm_outlines_set(job->outlines[piece->scene], piece->tile, piece->bytes, error);
        g_bytes_unref(piece->bytes);
    }
    job->done += count;
    fm_reporter_progress(job->reporter, "cutting regions", job->done, job->total);
    return ok;
}

/* The scenes from `begin` to `end` have so many tiles in all. */
static bool cut_batch(Job *job, size_t begin, size_t end, size_t tiles, GError **error)
{
    g_autofree Piece *pieces = job->wave = g_new(Piece, tiles);
    for (size_t wave = 0, last = job->done + tiles; job->done < last; wave++) {
        size_t count = 0;
        for (size_t scene = begin; scene < end; scene++) {
            const size_t columns = (job->imagery->sizes[scene].width - 1) / FM_TILE_SIDE + 1;
            const size_t first = wave / 2 * columns;
            const size_t stop = MIN(first + columns, fm_outlines_tiles(job->outlines[scene]));
            for (size_t tile = first + wave % 2; tile < stop; tile += 2)
                pieces[count++] = (Piece){scene, tile, NULL};
        }
        if (!cut_wave(job, count, error))
            return false;
    }
    return true;
}

static void free_outlines(void *outlines)
{
    fm_outlines_free(outlines);
}

GPtrArray *fm_regions_cut(const FmImagery *imagery, const FmRegionPlan *plan,
                          const FmReporter *reporter, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(free_outlines);
    Job job = {.imagery = imagery, .plan = plan, .reporter = reporter};
    for (size_t scene = 0; scene < imagery->scenes; scene++) {
        const FmSceneSize size = imagery->sizes[scene];
        g_ptr_array_add(all, fm_outlines_new(size.width, size.height));
        job.total += fm_outlines_tiles(all->pdata[scene]);
    }
    job.outlines = (FmOutlines **)all->pdata;
    for (size_t begin = 0, end = 0; begin < imagery->scenes; begin = end) {
        size_t tiles = 0;
        while (end < imagery->scenes && tiles < BATCH_TILES)
            tiles += fm_outlines_tiles(job.outlines[end++]);
        if (!cut_batch(&job, begin, end, tiles, error))
            return NULL;
    }
    return g_steal_pointer(&all);
}

bool fm_region_split(const FmImagery *imagery, const FmRegionPlan *plan, FmWindow window,
                     const bool *inside, size_t wanted, uint32_t *parts, size_t *count,
                     GError **error)
{
    g_auto(FmComponents) image = {0};
    if (!fm_imagery_read(imagery, &plan->mix, window, &image, error))
        return false;
    size_t area = 0;
    for (size_t i = 0; i < image.width * image.height; i++) {
        image.valid[i] = inside[i];
        area += inside[i];
    }
    const float size = sqrtf((float)MAX(area, 1) / (float)wanted);
    /* With so low a tolerance, edges count for more than compactness. */
    *count = fm_merge_regions(&image, (FmMergeRule){size, plan->tolerance / 4, wanted}, parts);
    return true;
}
