/* Formats rows in parallel, and writes them in order. */
#include "base/parallel.h"
#include "export/item_row.h"

enum {
    BLOCK_ROWS = 1024,
    BATCH_BLOCKS = 16, /* made together, then written */
    BATCH_ROWS = BLOCK_ROWS * BATCH_BLOCKS,
};

typedef struct {
    const FmExportJob *job;
    FmRowMaker *make;
    size_t first; /* the batch's first row */
    GString *texts[BATCH_BLOCKS];
} Batch;

static void make_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Batch *batch = data;
    g_auto(FmItemRow) row = {0};
    GString *text = batch->texts[begin / BLOCK_ROWS] = g_string_new(NULL);
    for (size_t index = batch->first + begin; index < batch->first + end; index++) {
        fm_item_row_fill(&row, batch->job, batch->job->ids[index]);
        batch->make(batch->job, index, &row, text);
    }
}

bool fm_rows_write(const FmExportJob *job, FmRowMaker *make, GError **error)
{
    Batch batch = {.job = job, .make = make};
    bool written = true;
    for (; written && batch.first < job->count; batch.first += BATCH_ROWS) {
        const size_t rows = MIN(BATCH_ROWS, job->count - batch.first);
        fm_parallel_for(rows, BLOCK_ROWS, make_block, &batch);
        for (size_t i = 0; i * BLOCK_ROWS < rows; i++) {
            g_autoptr(GString) text = batch.texts[i];
            written = written && fm_stream_write(job->text, text->str, text->len, error);
        }
        fm_reporter_progress(job->reporter, "writing", batch.first + rows, job->count);
    }
    return written;
}
