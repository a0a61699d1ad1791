/* The weights of Linear Neighborhood Propagation: each point as a mixture of its neighbours. */
#pragma once

#include "base/links.h"

enum {
    FM_REBUILD_NEIGHBOURS = 10
};

/* The ridge on the neighbours' Gram matrix, as a share of its trace. It makes the weights unique
 * where there are more neighbours than dimensions. */
#define FM_REBUILD_RIDGE 1e-4

/* Sets row i's values to the w that minimises |x_i - sum_j w_j x_j|^2 + ridge |w|^2 over the points
 * that the row names, at most FM_REBUILD_NEIGHBOURS, with w >= 0 and sum w = 1. */
void fm_rebuild_row(const FmMatrix *points, FmLinks *links, size_t i);

/* The weights of every point over its nearest others. The matrix is not symmetric. */
FmLinks fm_rebuild_weights(const FmMatrix *points);

/* Solves F = alpha W F + Y, where the rows of W sum to 1 and Y is not negative. Both F and Y have a
 * row a point and `columns` columns. */
void fm_rebuild_propagate(const FmLinks *w, double alpha, const double *y, size_t columns,
                          double *f);

/* The transpose of Q = (I - alpha W)^-1, so that Q's columns are rows. The caller frees it. */
double *fm_rebuild_columns(const FmLinks *w, double alpha);
