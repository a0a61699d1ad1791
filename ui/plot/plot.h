/* Learning curves as a picture: accuracy in percent against the number of queries. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double x;
    double y;      /* NaN leaves the point out */
    double spread; /* the half-height of a band around y, or NaN */
} PlotPoint;

typedef struct {
    const char *name; /* printable */
    const PlotPoint *points;
    size_t count;
} PlotCurve;

/* The first curve is drawn on top. */
typedef struct {
    const char *title, *subtitle; /* printable */
    const PlotCurve *curves;
    size_t count;
} Plot;

/* Text for a terminal `columns` wide: Braille lines in colour if `rich`, else ASCII marks. */
GString *plot_terminal(const Plot *plot, size_t columns, bool rich);

/* A whole SVG document. */
GString *plot_svg(const Plot *plot);
