#include "features/extract.h"

#include "base/parallel.h"
#include "features/sample.h"
#include "linalg/vector.h"

enum {
    MOST_VARIED = 1024 /* items of a sample that also give a pair of variants */
};

/* One pass over some items. It fills `rows` with their descriptions, in the order of the list, or
 * with their vectors, each in the row of its id less `first`. */
typedef struct {
    const FmFeatures *features;
    const GArray *ids;
    const FmMatrix *rows;
    const FmMatrix *differences; /* between variants, for items evenly spread over the list */
    size_t first, description_size;
    FmArena **scratches; /* one a worker */
} Pass;

/* Starts a worker on a patch: gives its arena, and the patch as the kinds see it. */
static FmArena *begin(const Pass *pass, size_t worker, const FmPatch *patch, FmPatch *ready)
{
    FmArena *arena = pass->scratches[worker];
    fm_arena_reset(arena);
    *ready = fm_sample_prepare(patch, arena);
    return arena;
}

static const float *describe(const Pass *pass, const FmPatch *patch, FmArena *arena)
{
    float *description = fm_arena_take(arena, pass->description_size);
    pass->features->kind->describe(&pass->features->basis, patch, arena, description);
    return description;
}

static void keep_description(void *data, size_t index, const FmPatch *patch, size_t worker)
{
    const Pass *pass = data;
    FmPatch ready;
    FmArena *arena = begin(pass, worker, patch, &ready);
    memcpy(fm_matrix_row(pass->rows, index), describe(pass, &ready, arena),
           pass->description_size * sizeof(float));

    const size_t pairs = pass->differences->rows, pair = index * pairs / pass->ids->len;
    if (pair == (index + 1) * pairs / pass->ids->len)
        return;
    for (size_t side = 0; side < 2; side++) {
        const FmPatch variant = pass->features->kind->vary(&ready, 2 * pair + side, arena);
        fm_add_scaled(fm_matrix_row(pass->differences, pair), describe(pass, &variant, arena),
                      side ? -1 : 1, pass->description_size);
    }
}

static void keep_vector(void *data, size_t index, const FmPatch *patch, size_t worker)
{
    const Pass *pass = data;
    FmPatch ready;
    FmArena *arena = begin(pass, worker, patch, &ready);
    const size_t row = g_array_index(pass->ids, uint32_t, index) - pass->first;
    fm_fitted_vector(pass->features, describe(pass, &ready, arena), fm_matrix_row(pass->rows, row));
}

static bool run(Pass pass, FmPatchVisitor *keep, const FmPool *pool, const FmReporter *reporter,
                const char *stage, GError **error)
{
    if (pass.ids->len == 0)
        return true;
    g_autoptr(GPtrArray) scratches = g_ptr_array_new_with_free_func((GDestroyNotify)fm_arena_free);
    while (scratches->len < fm_parallel_workers())
        g_ptr_array_add(scratches, fm_arena_new());
    pass.scratches = (FmArena **)scratches->pdata;
    pass.description_size = pass.features->kind->layout(&pass.features->basis).size;
    return fm_pool_stream(pool, &g_array_index(pass.ids, uint32_t, 0), pass.ids->len, keep, &pass,
                          reporter, stage, error);
}

bool fm_extract_describe(const FmFeatures *features, const FmPool *pool, FmDescribed *sample,
                         const FmReporter *reporter, GError **error)
{
    const size_t size = features->kind->layout(&features->basis).size;
    sample->descriptions = fm_matrix_new(sample->ids->len, size);
    sample->differences = fm_matrix_new(MIN(sample->ids->len, MOST_VARIED), size);
    const Pass pass = {features, sample->ids, &sample->descriptions,
                       .differences = &sample->differences};
    return run(pass, keep_description, pool, reporter, "fitting features", error);
}

void fm_described_clear(FmDescribed *described)
{
    fm_matrix_clear(&described->descriptions);
    fm_matrix_clear(&described->differences);
}

bool fm_extract_vectors(const FmFeatures *features, const FmPool *pool, size_t first,
                        const FmDescribed *known, FmMatrix *vectors, const FmReporter *reporter,
                        GError **error)
{
    g_auto(FmMatrix) rows = fm_matrix_new(fm_pool_size(pool) - first, features->dimensions);
    g_autoptr(GArray) ids = g_array_sized_new(false, false, sizeof(uint32_t), (guint)rows.rows);
    for (uint32_t id = (uint32_t)first, next = 0; id < fm_pool_size(pool); id++)
        if (known && next < known->ids->len && g_array_index(known->ids, uint32_t, next) == id)
            fm_fitted_vector(features, fm_matrix_row(&known->descriptions, next++),
                             fm_matrix_row(&rows, id - first));
        else
            g_array_append_val(ids, id);
    const Pass pass = {features, ids, &rows, .first = first};
    if (!run(pass, keep_vector, pool, reporter, "computing features", error))
        return false;
    *vectors = rows;
    rows = (FmMatrix){0};
    return true;
}
