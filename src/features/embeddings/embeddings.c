/* A network has already decided which items are alike, so its distances are kept as well as short
 * vectors of unit length can keep them. Embeddings that are short and all of one length are only
 * scaled. Others become their principal components, which keeps (1, 1) apart from (5, 5), and makes
 * a wide network no slower to label with than a narrow one. The paper's preset only ever scales. */
#include "features/embeddings/embeddings.h"

#include "base/parallel.h"
#include "base/random.h"
#include "features/embeddings/npy_reader.h"
#include "features/features_private.h"
#include "features/projection.h"

#include <cblas.h>
#include <math.h>

enum {
    SAMPLE_SIZE = 2048,
    ROWS_A_BLOCK = 256,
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

typedef struct {
    const FmFeatures *features;
    const FmMatrix *embeddings;
    FmMatrix vectors;
} Conversion;

static void convert_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Conversion *job = data;
    for (size_t i = begin; i < end; i++)
        fm_fitted_vector(job->features, fm_matrix_row(job->embeddings, i),
                         fm_matrix_row(&job->vectors, i));
}

static FmMatrix convert(const FmFeatures *features, const FmMatrix *embeddings)
{
    Conversion job = {features, embeddings, fm_matrix_new(embeddings->rows, features->dimensions)};
    fm_parallel_for(embeddings->rows, ROWS_A_BLOCK, convert_block, &job);
    return job.vectors;
}

bool fm_embedded_fit(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                     FmMatrix *vectors, GError **error)
{
    g_auto(FmMatrix) embeddings = {0};
    if (!fm_embeddings_read(options->embeddings, pool, 0, &embeddings, error))
        return false;
    features->dimensions = embeddings.columns;
    if (!options->paper &&
        (embeddings.columns > FM_PROJECTION_MOST || !have_one_length(&embeddings))) {
        FmRandom random = {options->seed};
        g_autofree uint32_t *ids = fm_random_sample(&random, embeddings.rows, SAMPLE_SIZE);
        g_auto(FmMatrix) sample =
            fm_matrix_gather(&embeddings, ids, MIN(embeddings.rows, SAMPLE_SIZE));
        features->projection = fm_projection_principal(&sample);
        features->dimensions = features->projection.columns;
    }
    *vectors = convert(features, &embeddings);
    return true;
}

bool fm_embedded_apply(const FmFeatures *features, const FmPool *pool, size_t first,
                       const char *path, FmMatrix *vectors, GError **error)
{
    if (!path)
        return fm_fail(error, FM_ERROR_USAGE,
                       "the session was made from embeddings; give those of the new items with "
                       "--embeddings");
    g_auto(FmMatrix) embeddings = {0};
    if (!fm_embeddings_read(path, pool, first, &embeddings, error))
        return false;
    if (embeddings.columns != fm_fitted_description_size(features))
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: its vectors have %zu numbers and the session's have %zu; use the "
                       "network that the session was made with",
                       path, embeddings.columns, fm_fitted_description_size(features));
    *vectors = convert(features, &embeddings);
    return true;
}
