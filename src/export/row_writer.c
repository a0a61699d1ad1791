#include "export/row_writer.h"

#include "base/parallel.h"

enum {
    BLOCK_ROWS = 1024,
    ROUND_BLOCKS = 16, /* made together, then written */
    ROUND_ROWS = BLOCK_ROWS * ROUND_BLOCKS,
};

typedef struct {
    const FmExportJob *job;
    FmRowMaker *make;
    const void *data;
    size_t first; /* the round's first row */
    GString *texts[ROUND_BLOCKS];
} Round;

static void make_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Round *round = data;
    g_auto(FmItemRow) record = {0};
    /* Made here, since strings that were allocated side by side would share a cache line. */
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t index = round->first + begin; index < round->first + end; index++) {
        fm_item_row_fill(&record, round->job, round->job->ids[index]);
        round->make(round->data, round->job, index, &record, text);
    }
    g_string_append_len(round->texts[begin / BLOCK_ROWS], text->str, (gssize)text->len);
}

bool fm_rows_write(const FmExportJob *job, FmRowMaker *make, const void *data, GError **error)
{
    Round round = {.job = job, .make = make, .data = data};
    for (size_t i = 0; i < ROUND_BLOCKS; i++)
        round.texts[i] = g_string_new(NULL);

    bool written = true;
    for (; written && round.first < job->count; round.first += ROUND_ROWS) {
        const size_t rows = MIN(ROUND_ROWS, job->count - round.first);
        fm_parallel_for(rows, BLOCK_ROWS, make_block, &round);
        for (size_t i = 0; written && i < ROUND_BLOCKS; i++) {
            GString *text = round.texts[i];
            written = fm_stream_write(job->text, text->str, text->len, error);
            g_string_truncate(text, 0);
        }
        fm_reporter_progress(job->reporter, "writing", round.first + rows, job->count);
    }

    for (size_t i = 0; i < ROUND_BLOCKS; i++)
        g_string_free(round.texts[i], true);
    return written;
}
