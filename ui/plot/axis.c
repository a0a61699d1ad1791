#include "plot/axis.h"

#include <math.h>

#define FULL_PERCENT 100.0

/* The smallest of 1, 2, 5, 10, 20... whose multiples span the range in so many steps. */
static PlotAxis round_axis(double low, double high, size_t steps)
{
    static const double mantissas[] = {1, 2, 5};
    for (size_t i = 0;; i++) {
        const size_t decade = i / G_N_ELEMENTS(mantissas);
        const double step = mantissas[i % G_N_ELEMENTS(mantissas)] * pow(10, (double)decade);
        const double first = floor(low / step), last = ceil(high / step);
        if (last - first <= (double)steps)
            return (PlotAxis){first * step, last * step, step, (size_t)(last - first) + 1};
    }
}

PlotAxis plot_axis_x(const Plot *plot, size_t steps)
{
    double high = 1;
    for (size_t i = 0; i < plot->count; i++)
        for (size_t j = 0; j < plot->curves[i].count; j++)
            high = fmax(high, plot->curves[i].points[j].x);
    PlotAxis axis = round_axis(0, high, steps);
    axis.ticks -= axis.high > high;
    axis.high = high;
    return axis;
}

PlotAxis plot_axis_y(const Plot *plot, size_t steps)
{
    double low = FULL_PERCENT - 1, high = 0;
    for (size_t i = 0; i < plot->count; i++) {
        for (size_t j = 0; j < plot->curves[i].count; j++) {
            low = fmin(low, plot->curves[i].points[j].y);
            high = fmax(high, plot->curves[i].points[j].y);
        }
    }
    return round_axis(low, fmax(high, low + 1), steps);
}

double plot_axis_fraction(const PlotAxis *axis, double value)
{
    return CLAMP((value - axis->low) / (axis->high - axis->low), 0, 1);
}

const PlotPoint *plot_last_point(const PlotCurve *curve)
{
    for (size_t i = curve->count; i--;)
        if (!isnan(curve->points[i].y))
            return &curve->points[i];
    return NULL;
}
