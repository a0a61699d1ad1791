/* The weights of Linear Neighborhood Propagation: each point as a mixture of its neighbours. */
#pragma once

#include "linalg/sparse_rows.h"

enum {
    FM_LNP_NEIGHBOURS = 10
};

/* The ridge on the neighbours' Gram matrix, as a share of its trace. It makes the weights unique
 * where there are more neighbours than dimensions. */
#define FM_LNP_RIDGE 1e-4

/* Sets row i's values to the w that minimises |x_i - sum_j w_j x_j|^2 + ridge |w|^2 over the points
 * that the row names, at most FM_LNP_NEIGHBOURS, with w >= 0 and sum w = 1. */
void fm_lnp_row(const FmMatrix *points, FmSparseRows *links, size_t i);

/* The weights of every point over its nearest others. The matrix is not symmetric. */
FmSparseRows fm_lnp_weights(const FmMatrix *points);

/* Solves F = alpha W F + Y, where the rows of W sum to 1 and Y is not negative. Both F and Y have a
 * row per point and `columns` columns. */
void fm_lnp_propagate(const FmSparseRows *w, double alpha, const double *y, size_t columns,
                      double *f);

/* The transpose of Q = (I - alpha W)^-1, so that Q's columns are rows. The caller frees it. */
double *fm_lnp_columns(const FmSparseRows *w, double alpha);
