/* A learner on a random pool, driven by hand, and the slow arithmetic to check it with. */
#pragma once

#include "base/random.h"
#include "learn/baselines/baselines.h"
#include "learn/baselines/node_scores.h"

#include <math.h>

typedef struct {
    size_t items, dimensions, classes;
    double sigma; /* 0 for the anchor graph */
    uint64_t seed;
} RigShape;

/* Item i is of class i % classes. The vectors differ, so there is a node for each. */
typedef struct {
    RigShape shape;
    FmMatrix vectors;
    FmGraph *graph;
    FmModelState state;
    FmLearner learner;
    FmNodeScores f; /* the nodes' scores, after rig_fit */
} Rig;

#define RIG_ALPHA 0.9

/* Overlapping clouds, on the unit sphere. */
FmMatrix rig_vectors(RigShape shape);

Rig *rig_new(const FmLearnerType *type, RigShape shape);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

void rig_label(Rig *rig, size_t item);
void rig_fit(Rig *rig);
uint32_t rig_choose(Rig *rig, const FmSelectorType *selector);

/* Y, for the caller to clear. */
FmNodeScores rig_labels(const Rig *rig);

void rig_assert_scores(const Rig *rig, const FmNodeScores *expected, double tolerance);

/* That no open item has less risk than `item`, to rounding. `risks` has one for each node. */
void rig_assert_least(const Rig *rig, uint32_t item, const double *risks, double tolerance);

double rig_distance2(const FmMatrix *points, size_t a, size_t b);

/* Overwrites the n x columns matrix B with the X of AX = B, by Gauss-Jordan, and destroys A. */
void rig_solve(double *a, double *b, size_t n, size_t columns);

/* A new identity matrix. */
double *rig_identity(size_t n);

/* The expected risk of each node by the first paper's Table 1, loop for loop, for F = QY. */
double *rig_table_one(const double *q, const FmNodeScores *y);
