/* The linear algebra of fitting. */
#pragma once

#include "linalg/matrix.h"

/* Eigenvectors, one a row, and their eigenvalues, the largest first and none negative. */
typedef struct {
    FmMatrix vectors;
    float *values;
} FmEigen;

void fm_eigen_clear(FmEigen *axes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmEigen, fm_eigen_clear)

/* Subtracts the mean row from every row, and returns it for the caller to free. */
float *fm_matrix_centre(const FmMatrix *rows);

/* The mean of x x' over the rows x. */
FmMatrix fm_matrix_moments(const FmMatrix *rows);

/* The inner products of the rows of `a` with the rows of `b`: a b'. */
FmMatrix fm_matrix_inner(const FmMatrix *a, const FmMatrix *b);

float fm_matrix_trace(const FmMatrix *square);

/* a b */
FmMatrix fm_matrix_product(const FmMatrix *a, const FmMatrix *b);

/* The `count` leading solutions of A v = value B v with v' B v = 1, for a symmetric A and a
 * positive definite B. A NULL B is the identity. */
FmEigen fm_eigen_solve(const FmMatrix *a, const FmMatrix *b, size_t count);

/* Up to `most` leading axes of the rows' moments, without those that hold only rounding noise. */
FmEigen fm_eigen_pca(const FmMatrix *rows, size_t most);
