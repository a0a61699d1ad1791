/* What both kinds of picture have in common: the axes, and the label beside a curve's name. */
#pragma once

#include "plot/plot.h"

/* From `low` to `high`, with ticks at low + i step for i below `ticks`. */
typedef struct {
    double low, high, step;
    size_t ticks;
} PlotAxis;

/* Axes that hold every point, each with about so many round steps, and never more. */
PlotAxis plot_axis_x(const Plot *plot, size_t steps);
PlotAxis plot_axis_y(const Plot *plot, size_t steps);

static inline double plot_axis_tick(const PlotAxis *axis, size_t tick)
{
    return axis->low + (double)tick * axis->step;
}

/* 0 at the low end and 1 at the high, and never outside them. */
double plot_axis_fraction(const PlotAxis *axis, double value);

/* The last point that has a value, or NULL. */
const PlotPoint *plot_last_point(const PlotCurve *curve);
