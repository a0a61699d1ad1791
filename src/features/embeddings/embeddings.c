/* A network has already decided which items are alike, so its distances are kept as well as short
 * vectors of unit length can keep them. Embeddings that are short and all of one length are only
 * scaled. Others become their principal components, which keeps (1, 1) apart from (5, 5), and makes
 * a wide network no slower to label with than a narrow one. The paper's preset only ever scales. */
#include "base/parallel.h"
#include "base/random.h"
#include "features/embeddings/embedding_file.h"
#include "features/extractor.h"
#include "features/projection.h"

#include <cblas.h>
#include <math.h>

enum {
    SAMPLE_SIZE = 2048,
    ROWS_PER_BLOCK = 256,
};

/* Lengths that differ by less than this share are one length, as half-precision numbers give it. */
static const double SAME_LENGTH = 0.01;

static bool have_one_length(const FmMatrix *embeddings)
{
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < embeddings->rows; i++) {
        const float *row = fm_matrix_row(embeddings, i);
        const double length = cblas_snrm2((int)embeddings->columns, row, 1);
        least = MIN(least, length);
        most = MAX(most, length);
    }
    return most - least <= SAME_LENGTH * least;
}

static bool fit(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                FmDescribed *known, G_GNUC_UNUSED const FmReporter *reporter, GError **error)
{
    FmMatrix *embeddings = &known->descriptions;
    if (!fm_embeddings_read(options->embeddings, pool, 0, embeddings, error))
        return false;
    known->ids = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 0; id < embeddings->rows; id++)
        g_array_append_val(known->ids, id);
    features->description_size = embeddings->columns;
    if (!options->paper &&
        (embeddings->columns > FM_PROJECTION_MOST || !have_one_length(embeddings))) {
        FmRandom random = {options->seed};
        g_autofree uint32_t *ids = fm_random_sample(&random, embeddings->rows, SAMPLE_SIZE);
        g_auto(FmMatrix) sample =
            fm_matrix_gather(embeddings, ids, MIN(embeddings->rows, SAMPLE_SIZE));
        features->projection = fm_projection_principal(&sample);
    }
    return true;
}

typedef struct {
    const FmBatch *batch;
    const FmMatrix *embeddings; /* from the batch's first item on */
} Job;

static void describe_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Job *job = data;
    const FmBatch *batch = job->batch;
    for (size_t i = begin; i < end; i++)
        batch->receive(batch->data, i,
                       fm_matrix_row(job->embeddings, batch->ids[i] - batch->ids[0]));
}

static bool describe(const FmFeatures *features, const FmBatch *batch, GError **error)
{
    if (!batch->embeddings)
        return fm_fail(error, FM_ERROR_USAGE,
                       "the session was made from embeddings; give those of the new items with "
                       "--embeddings");
    g_auto(FmMatrix) embeddings = {0};
    const size_t first = batch->count > 0 ? batch->ids[0] : fm_pool_size(batch->pool);
    if (!fm_embeddings_read(batch->embeddings, batch->pool, first, &embeddings, error))
        return false;
    if (embeddings.columns != features->description_size)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: its vectors have %zu numbers and the session's have %zu; use the "
                       "network that the session was made with",
                       batch->embeddings, embeddings.columns, features->description_size);
    fm_parallel_for(batch->count, ROWS_PER_BLOCK, describe_block, &(Job){batch, &embeddings});
    return true;
}

const FmExtractor fm_extractor_embeddings = {FM_EMBEDDINGS, .fit = fit, .describe = describe};
