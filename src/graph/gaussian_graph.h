/* The paper's graph, in double precision: W[i,j] = exp(-|x_i - x_j|^2 / 2 sigma^2), W[i,i] = 0. */
#pragma once

#include "graph/graph_private.h"

/* W as a new array, for the caller to free. */
double *fm_gaussian_weights(const FmMatrix *vectors, double sigma);

/* Q = (I - alpha S)^-1 as a new array, or NULL if alpha is too near 1 for it to be computed. */
double *fm_gaussian_propagator(const FmMatrix *vectors, double sigma, double alpha);

/* The graph in which item i is node i. Takes `exact`, its Q. */
FmGraph *fm_gaussian_graph(const FmMatrix *vectors, double sigma, double *exact);
