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
    const void *data;
    size_t first; /* the batch's first row */
    GString *texts[BATCH_BLOCKS];
} Batch;

static void make_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Batch *batch = data;
    g_auto(FmItemRow) row = {0};
    /* Made here, since strings that were allocated split by split would share a cache line. */
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t index = batch->first + begin; index < batch->first + end; index++) {
        fm_item_row_fill(&row, batch->job, batch->job->ids[index]);
        batch->make(batch->data, batch->job, index, &row, text);
    }
    g_string_append_len(batch->texts[begin / BLOCK_ROWS], text->str, (gssize)text->len);
}

bool fm_rows_write(const FmExportJob *job, FmRowMaker *make, const void *data, GError **error)
{
    Batch batch = {.job = job, .make = make, .data = data};
    for (size_t i = 0; i < BATCH_BLOCKS; i++)
        batch.texts[i] = g_string_new(NULL);

    bool written = true;
    for (; written && batch.first < job->count; batch.first += BATCH_ROWS) {
        const size_t rows = MIN(BATCH_ROWS, job->count - batch.first);
        fm_parallel_for(rows, BLOCK_ROWS, make_block, &batch);
        for (size_t i = 0; written && i < BATCH_BLOCKS; i++) {
            GString *text = batch.texts[i];
            written = fm_stream_write(job->text, text->str, text->len, error);
            g_string_truncate(text, 0);
        }
        fm_reporter_progress(job->reporter, "writing", batch.first + rows, job->count);
    }

    for (size_t i = 0; i < BATCH_BLOCKS; i++)
        g_string_free(batch.texts[i], true);
    return written;
}
