/* Curves as SVG. Each has a colour and a mark of its own, so they stay apart when printed grey. */
#include "plot/axis.h"

#include "base/text.h"

#include <math.h>

/* In pixels. */
enum {
    LEFT = 72,
    TOP = 76,
    WIDTH = 600,
    HEIGHT = 380,
    BOTTOM = 64,
    LEGEND_LEFT = LEFT + WIDTH + 28,
    LEGEND_ROW = 40,
    LEGEND_KEY = 28,
    GAP = 10,
    LETTER_WIDTH = 8,
};

enum {
    AXIS_STEPS = 10,
    MIN_LEGEND_LETTERS = 14,
    MAX_MARKS = 40, /* a curve with more points is a plain line */
};

/* Okabe and Ito's colours, which people with colour blindness can tell apart. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#333333"};
static const char *const marks[] = {
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5 4.5 8h-9z",
    "m0-5 5 5-5 5-5-5z",
    "m0 5 4.5-8h-9z",
    "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
};

typedef struct {
    GString *out;
    PlotAxis x, y;
} Canvas;

static double pixel_x(const Canvas *canvas, double x)
{
    return LEFT + WIDTH * plot_axis_fraction(&canvas->x, x);
}

static double pixel_y(const Canvas *canvas, double y)
{
    return TOP + HEIGHT * (1 - plot_axis_fraction(&canvas->y, y));
}

static void put_text(GString *out, double x, double y, const char *attributes, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(out, "<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, attributes,
                           escaped);
}

static void put_mark(GString *out, size_t curve, double x, double y)
{
    g_string_append_printf(out, "<path d='M%.1f %.1f%s'/>\n", x, y,
                           marks[curve % G_N_ELEMENTS(marks)]);
}

static void open_group(GString *out, size_t curve, const char *kind)
{
    g_string_append_printf(out, "<g class='%s' color='%s' fill='currentColor'>\n", kind,
                           colours[curve % G_N_ELEMENTS(colours)]);
}

static void put_axes(const Canvas *canvas)
{
    GString *out = canvas->out;
    for (size_t i = 0; i < canvas->y.ticks; i++) {
        const double value = plot_axis_tick(&canvas->y, i), y = pixel_y(canvas, value);
        g_autofree char *label = g_strdup_printf("%.0f%%", value);
        g_string_append_printf(out, "<path d='M%d %.1fh%d' stroke='%s'/>\n", LEFT, y, WIDTH,
                               i ? "#e4e4e4" : "#888");
        put_text(out, LEFT - GAP, y, "dy='.35em' text-anchor='end'", label);
    }
    for (size_t i = 0; i < canvas->x.ticks; i++) {
        const double value = plot_axis_tick(&canvas->x, i), x = pixel_x(canvas, value);
        g_string_append_printf(out, "<path d='M%.1f %dv5' stroke='#888'/>\n", x, TOP + HEIGHT);
        put_text(out, x, TOP + HEIGHT + GAP, "dy='1em' text-anchor='middle'",
                 fm_text_count((size_t)value).text);
    }
    put_text(out, LEFT + WIDTH / 2.0, TOP + HEIGHT + GAP, "dy='2.8em' text-anchor='middle'",
             "queries");
}

/* Out along the upper edge, and back along the lower. */
static void put_band(const Canvas *canvas, const PlotCurve *curve)
{
    g_string_append(canvas->out, "<polygon opacity='.1' points='");
    for (size_t i = 0; i < 2 * curve->count; i++) {
        const bool upper = i < curve->count;
        const PlotPoint *point = &curve->points[upper ? i : 2 * curve->count - 1 - i];
        const double edge = point->y + (upper ? point->spread : -point->spread);
        if (!isnan(edge))
            g_string_append_printf(canvas->out, "%.1f,%.1f ", pixel_x(canvas, point->x),
                                   pixel_y(canvas, edge));
    }
    g_string_append(canvas->out, "'/>\n");
}

static void put_curve(const Canvas *canvas, const PlotCurve *curve, size_t index)
{
    g_autoptr(GString) line = g_string_new(NULL);
    open_group(canvas->out, index, "curve");
    put_band(canvas, curve);
    for (size_t i = 0; i < curve->count; i++) {
        if (isnan(curve->points[i].y))
            continue;
        const double x = pixel_x(canvas, curve->points[i].x),
                     y = pixel_y(canvas, curve->points[i].y);
        g_string_append_printf(line, "%.1f,%.1f ", x, y);
        if (curve->count <= MAX_MARKS)
            put_mark(canvas->out, index, x, y);
    }
    g_string_append_printf(canvas->out,
                           "<polyline fill='none' stroke='currentColor' stroke-width='2' "
                           "stroke-linejoin='round' points='%s'/>\n</g>\n",
                           line->str);
}

static void put_legend_row(GString *out, const PlotCurve *curve, size_t index)
{
    const double y = (double)(TOP + GAP + index * LEGEND_ROW), x = LEGEND_LEFT + LEGEND_KEY + GAP;
    open_group(out, index, "key");
    g_string_append_printf(out, "<path d='M%d %.1fh%d' stroke='currentColor' stroke-width='2'/>\n",
                           LEGEND_LEFT, y, LEGEND_KEY);
    put_mark(out, index, LEGEND_LEFT + LEGEND_KEY / 2.0, y);
    g_string_append(out, "</g>\n");
    put_text(out, x, y, "dy='.35em'", curve->name);

    const PlotPoint *last = plot_last_point(curve);
    if (!last)
        return;
    g_autofree char *label = isnan(last->spread)
                                 ? g_strdup_printf("%.1f%%", last->y)
                                 : g_strdup_printf("%.1f%% ± %.1f", last->y, last->spread);
    put_text(out, x, y, "dy='1.7em' font-size='12' fill='#666'", label);
}

GString *plot_svg(const Plot *plot)
{
    size_t letters = MIN_LEGEND_LETTERS;
    for (size_t i = 0; i < plot->count; i++)
        letters = MAX(letters, fm_text_width(plot->curves[i].name));
    const size_t width = LEGEND_LEFT + LEGEND_KEY + 2 * GAP + letters * LETTER_WIDTH;
    const size_t height = TOP + MAX(HEIGHT + BOTTOM, plot->count * LEGEND_ROW);

    GString *out = g_string_new(NULL);
    g_string_append_printf(out,
                           "<svg xmlns='http://www.w3.org/2000/svg' width='%zu' height='%zu' "
                           "viewBox='0 0 %zu %zu' font-family='sans-serif' font-size='13' "
                           "fill='#222'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
                           width, height, width, height);
    put_text(out, LEFT, 0, "dy='1.9em' font-size='17' font-weight='bold'", plot->title);
    put_text(out, LEFT, 0, "dy='4.1em' fill='#666'", plot->subtitle);

    const Canvas canvas = {out, plot_axis_x(plot, AXIS_STEPS), plot_axis_y(plot, AXIS_STEPS)};
    put_axes(&canvas);
    for (size_t i = plot->count; i--;)
        put_curve(&canvas, &plot->curves[i], i);
    for (size_t i = 0; i < plot->count; i++)
        put_legend_row(out, &plot->curves[i], i);
    return g_string_append(out, "</svg>\n");
}
