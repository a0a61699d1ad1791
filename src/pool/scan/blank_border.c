/* A scene's undeclared blank border.
 *
 * The blank pixels of each line are gathered into runs. Runs that touch in neighbouring lines are
 * joined (union-find), and so is each run at the edge with the outside. Memory follows the number
 * of runs, not of pixels. */
#include "base/parallel.h"
#include "image/image.h"
#include "pool/block_reader.h"

enum {
    STRIP_BYTES = 32 << 20,
    MAX_STRIP_LINES = 512,
    MAX_RUNS = 1 << 23, /* zeros scattered more than this are data */
    OUTSIDE = 0,        /* the set of the outside; that of run i starts as i + 1 */
};

typedef struct {
    FmRaster *raster;
    uint32_t lines;  /* in a strip */
    GArray **strips; /* the runs of each */
    atomic_size_t runs;
    atomic_bool at_edge; /* whether a pixel there is zero, and not declared as fill */
    FmSharedProgress progress;
} Search;

static bool is_zero(const uint8_t *pixel, size_t size)
{
    return pixel[0] == 0 && memcmp(pixel, pixel + 1, size - 1) == 0;
}

static bool read_window(Search *search, FmRect window, FmImage *image)
{
    GError *error = NULL;
    if (search->progress.error)
        return false;
    if (fm_raster_read(search->raster, 0, window, image, &error))
        return true;
    fm_shared_progress_fail(&search->progress, error);
    return false;
}

static FmRect strip_rect(const Search *search, size_t strip)
{
    const uint32_t top = (uint32_t)strip * search->lines;
    return (FmRect){0, top, search->raster->width,
                    MIN(search->lines, search->raster->height - top)};
}

static void probe(Search *search, FmRect window)
{
    g_auto(FmImage) image = {0};
    if (search->at_edge || !read_window(search, window, &image))
        return;
    const size_t size = fm_image_pixel_size(&image);
    for (size_t i = 0; i < image.width * image.height; i++)
        if (is_zero((const uint8_t *)image.data + i * size, size) &&
            (!image.valid || image.valid[i]))
            search->at_edge = true;
}

static void probe_edges(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Search *search = data;
    for (size_t strip = begin; strip < end; strip++) {
        const FmRect rect = strip_rect(search, strip);
        if (rect.y == 0)
            probe(search, (FmRect){0, 0, rect.width, 1});
        if (rect.y + rect.height == search->raster->height)
            probe(search, (FmRect){0, search->raster->height - 1, rect.width, 1});
        probe(search, (FmRect){0, rect.y, 1, rect.height});
        probe(search, (FmRect){rect.width - 1, rect.y, 1, rect.height});
    }
}

static void gather_runs(const FmImage *image, uint32_t top, GArray *runs)
{
    const size_t size = fm_image_pixel_size(image);
    for (uint32_t y = 0; y < image->height; y++) {
        const uint8_t *line = fm_image_pixel(image, 0, y);
        const uint8_t *valid = image->valid ? image->valid + y * image->width : NULL;
        for (uint32_t x = 0; x < image->width; x++) {
            const uint32_t begin = x;
            while (x < image->width && ((valid && !valid[x]) || is_zero(line + x * size, size)))
                x++;
            if (x > begin)
                g_array_append_val(runs, ((FmPixelRun){top + y, begin, x}));
        }
    }
}

static void gather_strips(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Search *search = data;
    for (size_t strip = begin; strip < end; strip++) {
        search->strips[strip] = g_array_new(false, false, sizeof(FmPixelRun));
        const FmRect rect = strip_rect(search, strip);
        g_auto(FmImage) image = {0};
        if (search->runs <= MAX_RUNS && read_window(search, rect, &image))
            gather_runs(&image, rect.y, search->strips[strip]);
        search->runs += search->strips[strip]->len;
    }
}

static uint32_t find_set(uint32_t *parents, uint32_t set)
{
    while (parents[set] != set)
        set = parents[set] = parents[parents[set]];
    return set;
}

/* The lower number wins, so OUTSIDE stays the name of its set. */
static void join_sets(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = find_set(parents, a);
    b = find_set(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}

/* Moves the runs that are joined to the edge to the front, and counts them. */
static size_t keep_joined(FmPixelRun *runs, uint32_t count, const FmRaster *raster)
{
    g_autofree uint32_t *parents = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0, above = 0; i < count; i++) {
        const FmPixelRun run = runs[i];
        const bool at_edge =
            run.y == 0 || run.y == raster->height - 1 || run.begin == 0 || run.end == raster->width;
        parents[i + 1] = at_edge ? OUTSIDE : i + 1;
        while (runs[above].y + 1 < run.y ||
               (runs[above].y + 1 == run.y && runs[above].end <= run.begin))
            above++;
        for (uint32_t j = above; runs[j].y + 1 == run.y && runs[j].begin < run.end; j++)
            join_sets(parents, i + 1, j + 1);
    }
    size_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (find_set(parents, i + 1) == OUTSIDE)
            runs[kept++] = runs[i];
    return kept;
}

bool fm_border_find(FmRaster *raster, bool parallel, FmBorder *border, GError **error)
{
    const size_t line = (size_t)raster->width * raster->bands * fm_sample_size(raster->sample);
    Search search = {.raster = raster, .lines = MAX_STRIP_LINES};
    while (search.lines > 1 && search.lines * line > STRIP_BYTES)
        search.lines /= 2;
    const size_t count = (raster->height + search.lines - 1) / search.lines;
    const size_t block = parallel ? 1 : count;

    fm_parallel_for(count, block, probe_edges, &search);
    if (search.at_edge) {
        g_autofree GArray **strips = search.strips = g_new(GArray *, count);
        fm_parallel_for(count, block, gather_strips, &search);
        g_autoptr(GArray) runs = g_array_new(false, false, sizeof(FmPixelRun));
        for (size_t i = 0; i < count; i++) {
            if (search.runs <= MAX_RUNS)
                g_array_append_vals(runs, strips[i]->data, strips[i]->len);
            g_array_unref(strips[i]);
        }
        border->count = keep_joined((FmPixelRun *)(void *)runs->data, runs->len, raster);
        border->runs = g_memdup2(runs->data, border->count * sizeof(FmPixelRun));
    }
    return fm_shared_progress_finish(&search.progress, error);
}
