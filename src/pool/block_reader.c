#include "pool/block_reader.h"

#include "base/parallel.h"
#include "image/image.h"
#include "pool/view/preview.h"

enum {
    CELL_HEIGHT = 512, /* a multiple of the usual heights of a TIFF's blocks */
    MAX_CELL_WIDTH = FM_MAX_PIECE_PIXELS * FM_PREVIEW_SCALE * FM_PREVIEW_SCALE / CELL_HEIGHT,
    CELL_LINES = 32, /* of patches */
    CELL_ITEMS = 2048,
    CELL_BYTES = 32 << 20,
    ARRAY_CELL_ROWS = 128,
    SPARSE = 8,          /* a cell whose items cover less than an eighth is read item by item */
    SHARES_A_WORKER = 4, /* a source with more than one share of the items gets all cores */
    LARGE_SOURCE_PIXELS = 100000000,
};

/* Those of the items [begin, end) whose top left corners are in `ground`. */
typedef struct {
    size_t begin, end;
    FmRect ground;
} Cell;

typedef struct {
    const FmBlockReader *sweep;
    const Cell *cells;
} Plan;

static const FmItem *item_at(const FmBlockReader *sweep, size_t index)
{
    return &sweep->items[sweep->ids ? sweep->ids[index] : index];
}

static bool in_cell(const Cell *cell, const FmItem *item)
{
    return item->x >= cell->ground.x && item->x - cell->ground.x < cell->ground.width;
}

/* Widens the window to hold a cell's items. Returns how many there are. */
static size_t bound_cell(const FmBlockReader *sweep, const Cell *cell, FmRect *window)
{
    size_t count = 0;
    for (size_t i = cell->begin; i < cell->end; i++)
        if (in_cell(cell, item_at(sweep, i))) {
            *window =
                fm_rect_around(*window, fm_source_item_rect(sweep->source, item_at(sweep, i)));
            count++;
        }
    return count;
}

static bool sweep_cell(const Plan *plan, size_t index, size_t worker, GError **error)
{
    const FmBlockReader *sweep = plan->sweep;
    const Cell *cell = &plan->cells[index];
    FmRect window = sweep->preview ? cell->ground : (FmRect){0};
    const size_t count = bound_cell(sweep, cell, &window), patch = sweep->source->patch;
    const bool singly =
        !sweep->preview && count * patch * patch * SPARSE < (size_t)window.width * window.height;

    g_auto(FmImage) image = {0};
    if (!singly && window.width > 0 &&
        !fm_source_read(sweep->raster, sweep->detail, 0, window, &image, error))
        return false;
    if (sweep->preview)
        g_array_index(sweep->preview, FmPiece, index) = fm_piece_make(
            &image, fm_rect_within(cell->ground, window), cell->ground, sweep->detail->shown);
    for (size_t i = cell->begin; i < cell->end; i++) {
        const FmItem *item = item_at(sweep, i);
        if (!in_cell(cell, item))
            continue;
        const FmRect rect = fm_source_item_rect(sweep->source, item);
        if (singly) {
            fm_image_clear(&image);
            window = rect;
            if (!fm_source_read(sweep->raster, sweep->detail, item->row, window, &image, error))
                return false;
        }
        sweep->visit(sweep->data, i, &image, fm_rect_within(rect, window), worker);
    }
    fm_shared_progress_advance(sweep->progress, count);
    return true;
}

static void sweep_cells(void *data, size_t begin, size_t end, size_t worker)
{
    const Plan *plan = data;
    for (size_t i = begin; i < end && !plan->sweep->progress->error; i++) {
        GError *error = NULL;
        if (!sweep_cell(plan, i, worker, &error))
            fm_shared_progress_fail(plan->sweep->progress, error);
    }
}

/* Both sides are powers of two, so that cells meet where a file's blocks and a preview's pixels do.
 * A file that is stored in lines gets low cells rather than narrow ones. */
static FmRect size_cells(const FmBlockReader *sweep)
{
    const FmSource *source = sweep->source;
    const size_t stride = source->stride, patch = source->patch;
    const size_t pixels = CELL_BYTES / source->bands / fm_sample_size(sweep->detail->sample);
    const bool in_lines = sweep->raster->in_lines;
    uint32_t width = MAX_CELL_WIDTH, height = CELL_HEIGHT;
    while (height > CELL_LINES * stride || (in_lines && height > MAX(patch, FM_PREVIEW_SCALE) &&
                                            (height + patch) * source->width > pixels))
        height /= 2;
    while (width > MAX(patch, FM_PREVIEW_SCALE) &&
           ((height + patch) * MIN(width, source->width) > pixels ||
            (!in_lines && width / stride * MAX(height / stride, 1) > CELL_ITEMS)))
        width /= 2;
    return (FmRect){0, 0, width, height};
}

static void plan_patches(const FmBlockReader *sweep, GArray *cells)
{
    const FmRect whole = {0, 0, sweep->source->width, sweep->source->height};
    FmRect ground = size_cells(sweep);
    for (size_t begin = sweep->begin, end = begin; ground.y < whole.height; begin = end) {
        while (end < sweep->end && item_at(sweep, end)->y < ground.y + ground.height)
            end++;
        for (ground.x = 0; (end > begin || sweep->preview) && ground.x < whole.width;
             ground.x += ground.width)
            g_array_append_val(cells, ((Cell){begin, end, fm_rect_common(ground, whole)}));
        ground.y += ground.height;
    }
}

void fm_blocks_read_source(const FmBlockReader *sweep)
{
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Cell));
    if (sweep->source->patch)
        plan_patches(sweep, cells);
    else
        for (size_t i = sweep->begin; i < sweep->end; i += ARRAY_CELL_ROWS)
            g_array_append_val(cells,
                               ((Cell){i, MIN(i + ARRAY_CELL_ROWS, sweep->end), {0, 0, 1, 1}}));
    if (sweep->preview)
        g_array_set_size(sweep->preview, cells->len);

    Plan plan = {sweep, (const Cell *)(void *)cells->data};
    if (sweep->parallel)
        fm_parallel_for(cells->len, 1, sweep_cells, &plan);
    else
        sweep_cells(&plan, 0, cells->len, sweep->worker);
}

/* The places [begin, end) in the list of ids that belong to one source. */
typedef struct {
    size_t begin, end;
} Span;

typedef struct {
    const FmPool *pool;
    FmBlockReader common;
    GArray *spans;
} Tour;

static void sweep_spans(void *data, size_t begin, size_t end, size_t worker)
{
    const Tour *tour = data;
    for (size_t i = begin; i < end && !tour->common.progress->error; i++) {
        FmBlockReader sweep = tour->common;
        sweep.begin = g_array_index(tour->spans, Span, i).begin;
        sweep.end = g_array_index(tour->spans, Span, i).end;
        sweep.worker = worker;
        const size_t source = item_at(&sweep, sweep.begin)->source;
        sweep.source = fm_pool_source(tour->pool, source);
        sweep.detail = fm_pool_read_settings(tour->pool, source);

        GError *error = NULL;
        g_autoptr(FmRaster) opened =
            sweep.detail->kept ? NULL : fm_source_open(tour->pool, source, &error);
        sweep.raster = opened ? opened : sweep.detail->kept;
        if (sweep.raster)
            fm_blocks_read_source(&sweep);
        else
            fm_shared_progress_fail(sweep.progress, error);
    }
}

/* Small sources go to a core each. Then the large ones, one at a time, get all cores. */
void fm_blocks_read_pool(const FmPool *pool, const uint32_t *ids, size_t count,
                         FmBlockVisitor *visit, void *data, FmSharedProgress *progress)
{
    g_autoptr(GArray) small = g_array_new(false, false, sizeof(Span));
    g_autoptr(GArray) large = g_array_new(false, false, sizeof(Span));
    const size_t share = MAX(count / (SHARES_A_WORKER * fm_parallel_workers()), ARRAY_CELL_ROWS);
    for (Span span = {0, 0}; span.begin < count; span.begin = span.end) {
        const uint32_t index = fm_pool_item(pool, ids[span.begin])->source;
        while (span.end < count && fm_pool_item(pool, ids[span.end])->source == index)
            span.end++;
        const FmSource *source = fm_pool_source(pool, index);
        const bool is_large = span.end - span.begin > share ||
                              (size_t)source->width * source->height > LARGE_SOURCE_PIXELS;
        g_array_append_val(is_large ? large : small, span);
    }

    Tour tour = {
        pool,
        {.items = fm_pool_item(pool, 0),
         .ids = ids,
         .visit = visit,
         .data = data,
         .progress = progress},
        small,
    };
    fm_parallel_for(small->len, 1, sweep_spans, &tour);
    tour.spans = large;
    tour.common.parallel = true;
    sweep_spans(&tour, 0, large->len, 0);
}
