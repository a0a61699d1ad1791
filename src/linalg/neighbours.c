#include "linalg/neighbours.h"

#include "base/parallel.h"
#include "linalg/distance.h"

#include <math.h>

enum {
    BLOCK = 96, /* points measured at once: their distances stay in the cache */
    RUN = 32,   /* values that one vector comparison can pass over */
};

/* Puts a value in its place among `filled` sorted ones, of which there is room for one more. */
static inline void insert(uint32_t *index, float *sorted, size_t filled, size_t where, float value)
{
    size_t at = filled;
    for (; at > 0 && (value < sorted[at - 1] || (value == sorted[at - 1] && where < index[at - 1]));
         at--) {
        sorted[at] = sorted[at - 1];
        index[at] = index[at - 1];
    }
    sorted[at] = value;
    index[at] = (uint32_t)where;
}

static inline bool run_has_less(const float *values, float bound)
{
    int found = 0;
#pragma omp simd reduction(| : found)
    for (size_t i = 0; i < RUN; i++)
        found |= values[i] < bound;
    return found;
}

FM_VECTORIZED void fm_neighbours_smallest(const float *values, size_t count, size_t k,
                                          uint32_t *index, float *smallest)
{
    if (k == 0)
        return;
    for (size_t i = 0; i < k; i++)
        insert(index, smallest, i, i, values[i]);
    for (size_t begin = k; begin < count; begin += RUN) {
        if (begin + RUN <= count && !run_has_less(values + begin, smallest[k - 1]))
            continue;
        for (size_t i = begin; i < MIN(begin + RUN, count); i++)
            if (values[i] < smallest[k - 1])
                insert(index, smallest, k - 1, i, values[i]);
    }
}

typedef struct {
    const FmMatrix *points, *targets;
    FmTargets prepared;
    bool skip_self;
    float **scratch; /* by worker */
    FmSparseRows found;
} Search;

/* Inner products find the neighbours; differences then give their distances in full precision. */
static void refine(const Search *search, size_t point, uint32_t *index, float *squared)
{
    for (size_t i = 0; i < search->found.width; i++)
        insert(index, squared, i, index[i],
               fm_distance_squared(fm_matrix_row(search->points, point),
                                   fm_matrix_row(search->targets, index[i]),
                                   search->points->columns));
}

static void search_block(void *data, size_t begin, size_t end, size_t worker)
{
    Search *search = data;
    const size_t targets = search->targets->rows, k = search->found.width;
    if (!search->scratch[worker])
        search->scratch[worker] = g_malloc_n(BLOCK * targets, sizeof(float));
    float *squared = search->scratch[worker];

    fm_targets_distances(&search->prepared, fm_matrix_row(search->points, begin), end - begin,
                         squared);
    for (size_t point = begin; point < end; point++, squared += targets) {
        uint32_t *index = search->found.index + point * k;
        float *value = search->found.value + point * k;
        if (search->skip_self)
            squared[point] = INFINITY;
        fm_neighbours_smallest(squared, targets, k, index, value);
        refine(search, point, index, value);
    }
}

static FmSparseRows search_all(const FmMatrix *points, const FmMatrix *targets, size_t k,
                               bool skip_self)
{
    Search search = {.points = points, .targets = targets, .skip_self = skip_self};
    search.found = fm_sparse_rows_new(points->rows, k);
    if (k == 0)
        return search.found;

    const size_t workers = fm_parallel_workers();
    search.prepared = fm_targets_new(targets);
    search.scratch = g_new0(float *, workers);
    fm_parallel_for(points->rows, BLOCK, search_block, &search);
    for (size_t i = 0; i < workers; i++)
        g_free(search.scratch[i]);
    g_free(search.scratch);
    fm_targets_clear(&search.prepared);
    return search.found;
}

FmSparseRows fm_neighbours_find(const FmMatrix *points, const FmMatrix *targets, size_t k)
{
    return search_all(points, targets, MIN(k, targets->rows), false);
}

FmSparseRows fm_neighbours_within(const FmMatrix *points, size_t k)
{
    return search_all(points, points, points->rows ? MIN(k, points->rows - 1) : 0, true);
}
