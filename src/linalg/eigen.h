/* Symmetric eigenproblems and principal component analysis (PCA), through LAPACK. */
#pragma once

#include "linalg/matrix.h"

/* Eigenvectors, one per row, and their eigenvalues, the largest first and none negative. */
typedef struct {
    FmMatrix vectors;
    float *values;
} FmEigen;

void fm_eigen_clear(FmEigen *axes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmEigen, fm_eigen_clear)

/* The `count` leading solutions of A v = value B v with v' B v = 1, for a symmetric A and a
 * positive definite B. A NULL B is the identity. */
FmEigen fm_eigen_solve(const FmMatrix *a, const FmMatrix *b, size_t count);

/* Up to `most` principal axes of the rows, not centred, except those that are rounding noise. */
FmEigen fm_eigen_pca(const FmMatrix *rows, size_t most);
