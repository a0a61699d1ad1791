/* The items nearest to the mean of the examples are ranked by kernel ridge regression, with the
 * target 1 for an example, 0 for a counterexample, and the kernel exp(gamma (x'y - 1)). Far from
 * all of them the score falls to 0, as suits a rare class.
 *
 * Members of a common class lie close to everything near them (hubness), and would crowd out a rare
 * one. So, as in CSLS (Conneau et al. 2018), half of an item's mean similarity to its own
 * neighbours is taken off its similarities. */
#include "session/more_like.h"

#include "linalg/cholesky.h"
#include "linalg/neighbours.h"
#include "session/session_private.h"

#include <cblas.h>
#include <math.h>

enum {
    SHORTLIST = 1000,
    DENSITY_SAMPLE = 2500,
    DENSITY_NEIGHBOURS = 20,
    MOST_FEEDBACK = 200, /* the latest */
};

static const float kernel_gamma = 4, ridge = 0.1F;

typedef struct {
    uint32_t item;
    float score;
} Scored;

float *fm_example_vector(const FmSession *session, const char *path, GError **error)
{
    g_autoptr(FmPool) pool = fm_pool_new_like(session->pool, fm_pool_base(session->pool));
    g_auto(FmMatrix) vectors = {0};
    if (g_str_equal(session->extractor, FM_EMBEDDINGS))
        fm_fail(error, FM_ERROR_INPUT, "%s: its features are your embeddings, and %s has none",
                session->path, path);
    else if (!fm_pool_scan(pool, (const char *[]){path, NULL}, &(FmScanOptions){0}, NULL, error))
        return NULL;
    else if (fm_pool_size(pool) == 0)
        fm_fail(error, FM_ERROR_INPUT, "%s: it is blank, or smaller than a patch", path);
    else if (fm_session_vectorize(session, pool, 0, NULL, &vectors, NULL, error))
        return fm_matrix_centre(&vectors);
    return NULL;
}

static int compare_scores(const void *a, const void *b)
{
    const float x = ((const Scored *)a)->score, y = ((const Scored *)b)->score;
    return (x < y) - (x > y);
}

static void keep_best(GArray *scored, size_t count)
{
    g_array_sort(scored, compare_scores);
    g_array_set_size(scored, (guint)MIN(count, scored->len));
}

static GArray *shortlist(const FmSession *session, const float *mean, int32_t class_id)
{
    const FmMatrix *vectors = session->vectors;
    g_autoptr(GArray) claimed = fm_session_claimed(session);
    GArray *list = g_array_new(false, false, sizeof(Scored));
    float least = -INFINITY;
    for (uint32_t item = 0; item < vectors->rows; item++) {
        const float score =
            cblas_sdot((int)vectors->columns, mean, 1, fm_matrix_row(vectors, item), 1);
        if (score <= least || fm_labels_answer(session->labels, item).who ||
            fm_labels_is_struck(session->labels, item, class_id) ||
            fm_items_contain(claimed, item) || fm_session_is_lost(session, item))
            continue;
        g_array_append_vals(list, &(Scored){item, score}, 1);
        if (list->len == 2 * SHORTLIST) {
            keep_best(list, SHORTLIST);
            least = g_array_index(list, Scored, SHORTLIST - 1).score;
        }
    }
    keep_best(list, SHORTLIST);
    return list;
}

static float kernel(const float *x, const float *y, int columns)
{
    return expf(kernel_gamma * (cblas_sdot(columns, x, 1, y, 1) - 1));
}

/* Turns the targets into the weights. */
static void fit(const float *const *known, size_t count, int columns, float *targets)
{
    g_autofree float *gram = g_new(float, count *count);
    for (size_t i = 0; i < count * count; i++)
        gram[i] = kernel(known[i / count], known[i % count], columns) +
                  (i / count == i % count ? ridge : 0);
    if (!fm_cholesky(gram, count))
        return;
    cblas_strsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)count, gram, (int)count,
                targets, 1);
    cblas_strsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, (int)count, gram, (int)count,
                targets, 1);
}

/* Sets each score to the factor that corrects for hubness. For unit vectors, x'y = 1 - d^2 / 2. */
static void weigh_by_sparseness(const FmMatrix *vectors, GArray *list)
{
    const size_t samples = MIN(vectors->rows, DENSITY_SAMPLE);
    g_autofree uint32_t *rows = g_new(uint32_t, samples + list->len);
    for (size_t i = 0; i < samples + list->len; i++)
        rows[i] = i < samples ? (uint32_t)(i * vectors->rows / samples)
                              : g_array_index(list, Scored, i - samples).item;
    g_auto(FmMatrix) sample = fm_matrix_gather(vectors, rows, samples);
    g_auto(FmMatrix) listed = fm_matrix_gather(vectors, rows + samples, list->len);
    g_auto(FmSparseRows) nearest = fm_neighbours_find(&listed, &sample, DENSITY_NEIGHBOURS + 1);
    const size_t found = MIN(samples, DENSITY_NEIGHBOURS + 1);
    for (size_t i = 0; i < list->len; i++) {
        float sum = 0;
        for (size_t k = 1; k < found; k++) /* the first may be the item itself */
            sum += nearest.value[i * found + k];
        g_array_index(list, Scored, i).score = expf(kernel_gamma / 4 * sum / DENSITY_NEIGHBOURS);
    }
}

GArray *fm_more_like(FmSession *session, const float *example, int32_t class_id,
                     const GArray *offered, size_t wanted)
{
    const int columns = (int)session->vectors->columns;
    const float *known[MOST_FEEDBACK] = {example};
    float weights[MOST_FEEDBACK] = {1};
    g_autofree float *sum = g_memdup2(example, (size_t)columns * sizeof *sum);
    size_t count = 1;
    for (size_t i = offered->len; i-- > 0 && count < MOST_FEEDBACK;) {
        const uint32_t item = g_array_index(offered, uint32_t, i);
        const int32_t label = fm_labels_answer(session->labels, item).label;
        if (label < 0 && !fm_labels_is_struck(session->labels, item, class_id))
            continue;
        known[count] = fm_matrix_row(session->vectors, item);
        weights[count] = label == class_id ? 1 : 0;
        cblas_saxpy(columns, weights[count], known[count], 1, sum, 1);
        count++;
    }
    fit(known, count, columns, weights);

    g_autoptr(GArray) list = shortlist(session, sum, class_id);
    if (list->len > 0)
        weigh_by_sparseness(session->vectors, list);
    for (size_t i = 0; i < list->len; i++) {
        Scored *entry = &g_array_index(list, Scored, i);
        const float *vector = fm_matrix_row(session->vectors, entry->item);
        float fitted = 0;
        for (size_t k = 0; k < count; k++)
            fitted += weights[k] * kernel(known[k], vector, columns);
        const bool is_example = memcmp(vector, example, (size_t)columns * sizeof *vector) == 0;
        entry->score = is_example ? INFINITY : entry->score * fitted;
    }
    keep_best(list, wanted);
    GArray *items = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < list->len; i++)
        g_array_append_val(items, g_array_index(list, Scored, i).item);
    return items;
}
