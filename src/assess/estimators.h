/* A map's accuracy and its classes' areas, from a probability sample of reference answers.
 *
 * Classes are numbered from 0. The number `classes` itself means no class: in the map, where it is
 * always wrong, and in the reference, where the unit is left out of every figure. A higher number
 * in the reference is a class that the map lacks. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    size_t mapped, reference;
    double weight; /* in proportion to 1 / the probability with which it was drawn */
    size_t count;  /* of units that are all like this */
    double area;   /* of the ground under each, if they are pixels on the map */
} FmReferenceUnit;

/* Sizes are in items or pixels. */
typedef struct {
    size_t classes;
    /* classes + 1 sizes: the part of the map that the sample stands for. With NULL it is one
     * stratum, and gives the plain ratios. */
    const double *mapped;
    const double *known; /* `classes` sizes that are taken as right; or NULL */
    double unsampled;    /* and the size of what the sample says nothing about */
    FmReferenceUnit *units;
    size_t count;
    bool is_census;        /* all of an area was compared: there are no intervals */
    bool has_become_known; /* its units have left `mapped`, and are in `known` */
} FmReferenceSample;

/* A proportion, with its standard error and its 95% interval. NaN stands for unknown. */
typedef struct {
    double value, error, low, high;
    /* For the overall accuracy: a lower bound that holds however often it is looked at while the
     * sample grows. That makes it lower than `low`. */
    double proven;
} FmEstimate;

typedef enum {
    FM_OVERALL_ACCURACY,
    FM_USERS_ACCURACY,     /* of what is mapped as the class, the share that is of it */
    FM_PRODUCERS_ACCURACY, /* of what is of the class, the share that is mapped so */
    FM_AREA_SHARE, /* of everything, the share that is of the class. A stratum without units gives
                      nothing to other classes. */
} FmMeasure;

FmEstimate fm_estimate(const FmReferenceSample *sample, FmMeasure measure, size_t class);

/* Whether a simple random sample of that many errors and right units proves, in that sense, that
 * the share of errors is under `allowed`. */
bool fm_sample_proves(double errors, double right, double allowed);
