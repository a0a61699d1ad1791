/* The linear algebra of fitting. */
#pragma once

#include "base/matrix.h"

/* Eigenvectors, one a row, and their eigenvalues, the largest first and none negative. */
typedef struct {
    FmMatrix vectors;
    float *values;
} FmAxes;

void fm_axes_clear(FmAxes *axes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmAxes, fm_axes_clear)

/* Subtracts the mean row from every row, and returns it for the caller to free. */
float *fm_algebra_centre(const FmMatrix *rows);

/* The mean of x x' over the rows x. */
FmMatrix fm_algebra_moments(const FmMatrix *rows);

/* The inner products of the rows of `a` with the rows of `b`: a b'. */
FmMatrix fm_algebra_inner(const FmMatrix *a, const FmMatrix *b);

float fm_algebra_trace(const FmMatrix *square);

/* a b */
FmMatrix fm_algebra_product(const FmMatrix *a, const FmMatrix *b);

/* The `count` leading solutions of A v = value B v with v' B v = 1, for a symmetric A and a
 * positive definite B. A NULL B is the identity. */
FmAxes fm_algebra_axes(const FmMatrix *a, const FmMatrix *b, size_t count);

/* Up to `most` leading axes of the rows' moments, without those that hold only rounding noise. */
FmAxes fm_algebra_principal_axes(const FmMatrix *rows, size_t most);
