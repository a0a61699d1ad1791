#include "pool/sweep.h"

#include "base/parallel.h"
#include "pool/image.h"

enum {
    CELL_HEIGHT = 512, /* a multiple of the usual heights of a TIFF's blocks */
    CELL_LINES = 32,   /* of patches */
    CELL_ITEMS = 2048,
    CELL_BYTES = 32 << 20,
    ARRAY_CELL_ROWS = 128,
    SPARSE = 8,          /* a cell whose items cover less than an eighth is read item by item */
    SHARES_A_WORKER = 4, /* a source with more than one share of the items gets all cores */
    LARGE_SOURCE_PIXELS = 100000000,
};

/* Those of the items [begin, end) whose left edges are in [left, right). */
typedef struct {
    size_t begin, end, left, right;
} Cell;

typedef struct {
    const FmSweep *sweep;
    const Cell *cells;
} Plan;

static const FmItem *item_at(const FmSweep *sweep, size_t index)
{
    return &sweep->items[sweep->ids ? sweep->ids[index] : index];
}

static bool in_cell(const Cell *cell, const FmItem *item)
{
    return item->x >= cell->left && item->x < cell->right;
}

/* The smallest window around a cell's items. Returns how many there are. */
static size_t bound_cell(const FmSweep *sweep, const Cell *cell, FmRect *window)
{
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
    size_t count = 0;
    for (size_t i = cell->begin; i < cell->end; i++) {
        if (!in_cell(cell, item_at(sweep, i)))
            continue;
        const FmRect rect = fm_source_item_rect(sweep->source, item_at(sweep, i));
        left = MIN(left, rect.x);
        top = MIN(top, rect.y);
        right = MAX(right, rect.x + rect.width);
        bottom = MAX(bottom, rect.y + rect.height);
        count++;
    }
    *window = (FmRect){left, top, right - left, bottom - top};
    return count;
}

static bool sweep_cell(const FmSweep *sweep, const Cell *cell, size_t worker, GError **error)
{
    FmRect window;
    const size_t count = bound_cell(sweep, cell, &window), patch = sweep->source->patch;
    const bool singly = count * patch * patch * SPARSE < (size_t)window.width * window.height;
    g_auto(FmImage) image = {0};
    for (size_t i = cell->begin; i < cell->end; i++) {
        const FmItem *item = item_at(sweep, i);
        if (!in_cell(cell, item))
            continue;
        FmRect rect = fm_source_item_rect(sweep->source, item);
        if (singly) {
            fm_image_clear(&image);
            window = rect;
        }
        if (!image.data &&
            !fm_source_read(sweep->raster, sweep->detail, item->row, window, &image, error))
            return false;
        rect.x -= window.x;
        rect.y -= window.y;
        sweep->visit(sweep->data, i, &image, rect, worker);
    }
    fm_crew_advance(sweep->crew, count);
    return true;
}

static void sweep_cells(void *data, size_t begin, size_t end, size_t worker)
{
    const Plan *plan = data;
    for (size_t i = begin; i < end && !plan->sweep->crew->error; i++) {
        GError *error = NULL;
        if (!sweep_cell(plan->sweep, &plan->cells[i], worker, &error))
            fm_crew_fail(plan->sweep->crew, error);
    }
}

/* Cells are as wide as they may be, since many files are stored in lines. */
static void plan_patches(const FmSweep *sweep, GArray *cells)
{
    const FmSource *source = sweep->source;
    const size_t stride = source->stride, height = MIN(CELL_HEIGHT, CELL_LINES * stride);
    const size_t column_bytes =
        (height + source->patch) * source->bands * fm_sample_size(sweep->detail->sample);
    const size_t by_items = CELL_ITEMS / MAX(height / stride, 1) * stride;
    const size_t width = MAX(MIN(by_items, CELL_BYTES / column_bytes), 1);

    for (size_t begin = sweep->begin, end = begin; begin < sweep->end; begin = end) {
        const size_t strip = item_at(sweep, begin)->y / height;
        while (end < sweep->end && item_at(sweep, end)->y / height == strip)
            end++;
        for (size_t left = 0; left + source->patch <= source->width; left += width)
            g_array_append_val(cells, ((Cell){begin, end, left, left + width}));
    }
}

void fm_sweep_source(const FmSweep *sweep)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    if (sweep->source->patch)
        plan_patches(sweep, cells);
    else
        for (size_t i = sweep->begin; i < sweep->end; i += ARRAY_CELL_ROWS)
            g_array_append_val(cells, ((Cell){i, MIN(i + ARRAY_CELL_ROWS, sweep->end), 0, 1}));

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
    FmSweep common;
    GArray *spans;
} Tour;

static void sweep_spans(void *data, size_t begin, size_t end, size_t worker)
{
    const Tour *tour = data;
    for (size_t i = begin; i < end && !tour->common.crew->error; i++) {
        FmSweep sweep = tour->common;
        sweep.begin = g_array_index(tour->spans, Span, i).begin;
        sweep.end = g_array_index(tour->spans, Span, i).end;
        sweep.worker = worker;
        const size_t source = item_at(&sweep, sweep.begin)->source;
        sweep.source = fm_pool_source(tour->pool, source);
        sweep.detail = fm_pool_detail(tour->pool, source);

        GError *error = NULL;
        sweep.raster = fm_source_open(tour->pool, source, &error);
        if (sweep.raster)
            fm_sweep_source(&sweep);
        else
            fm_crew_fail(sweep.crew, error);
        fm_raster_free(sweep.raster);
    }
}

/* Small sources go to a core each. Then the large ones, one at a time, get all cores. */
void fm_sweep_pool(const FmPool *pool, const uint32_t *ids, size_t count, FmSweepVisitor *visit,
                   void *data, FmCrew *crew)
{
    g_autoptr(GArray) small = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GArray) large = g_array_new(FALSE, FALSE, sizeof(Span));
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
        {.items = fm_pool_item(pool, 0), .ids = ids, .visit = visit, .data = data, .crew = crew},
        small,
    };
    fm_parallel_for(small->len, 1, sweep_spans, &tour);
    tour.spans = large;
    tour.common.parallel = true;
    sweep_spans(&tour, 0, large->len, 0);
}
