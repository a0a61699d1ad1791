/* Curves on a grid of character cells, each of which holds 2 by 4 Braille dots. */
#include "plot/axis.h"

#include "base/text.h"

#include <math.h>
#include <stdint.h>

enum {
    MARGIN = 6, /* the columns of "100% |" */
    MIN_COLUMNS = 20,
    MAX_COLUMNS = 100,
    MAX_ROWS = 16,
    Y_STEPS = 7,
    COLUMNS_PER_TICK = 7,
    DOTS_ACROSS = 2,
    DOTS_DOWN = 4,
    BRAILLE_BLANK = 0x2800,
};

static const char marks[] = "*o+x#@%&=~";
static const int colours[] = {33, 208, 35, 170, 160, 44, 142, 245, 99, 130};

typedef struct {
    uint8_t dots;
    size_t curve; /* the last that was drawn here */
} Cell;

typedef struct {
    PlotAxis x, y;
    size_t columns, rows, rows_per_step;
    Cell *cells;
    bool rich;
} Grid;

/* The axes end in the middle of the first and last rows, where their labels stand. */
static void put_dot(Grid *grid, size_t curve, double across, double up)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const size_t x = (size_t)lround(across * (double)(grid->columns * DOTS_ACROSS - 1));
    const size_t y = (size_t)((1 - up) * (double)((grid->rows - 1) * DOTS_DOWN)) + DOTS_DOWN / 2;
    Cell *cell = &grid->cells[y / DOTS_DOWN * grid->columns + x / DOTS_ACROSS];
    if (cell->curve != curve)
        *cell = (Cell){.curve = curve};
    cell->dots |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
}

static void draw_line(Grid *grid, size_t curve, const PlotPoint *from, const PlotPoint *to)
{
    const double x = plot_axis_fraction(&grid->x, from->x),
                 dx = plot_axis_fraction(&grid->x, to->x) - x;
    const double y = plot_axis_fraction(&grid->y, from->y),
                 dy = plot_axis_fraction(&grid->y, to->y) - y;
    const size_t dots = 1 + (size_t)fmax(dx * (double)(grid->columns * DOTS_ACROSS),
                                         fabs(dy) * (double)(grid->rows * DOTS_DOWN));
    for (size_t i = 0; i <= dots; i++) {
        const double along = (double)i / (double)dots;
        put_dot(grid, curve, x + along * dx, y + along * dy);
    }
}

static void draw_curve(Grid *grid, const Plot *plot, size_t index)
{
    const PlotCurve *curve = &plot->curves[index];
    const PlotPoint *previous = NULL;
    for (size_t i = 0; i < curve->count; i++) {
        const PlotPoint *point = &curve->points[i];
        if (isnan(point->y))
            continue;
        draw_line(grid, index, previous ? previous : point, point);
        previous = point;
    }
}

static void append_cell(GString *out, Cell cell, bool rich)
{
    if (!cell.dots) {
        g_string_append_c(out, ' ');
    } else if (rich) {
        g_string_append_printf(out, "\033[38;5;%dm", colours[cell.curve % G_N_ELEMENTS(colours)]);
        g_string_append_unichar(out, BRAILLE_BLANK + (gunichar)cell.dots);
        g_string_append(out, "\033[m");
    } else {
        g_string_append_c(out, marks[cell.curve % (sizeof marks - 1)]);
    }
}

static void append_row(GString *out, const Grid *grid, size_t row)
{
    const size_t height = grid->rows - 1 - row;
    if (height % grid->rows_per_step)
        g_string_append_printf(out, "     %s", grid->rich ? "│" : "|");
    else
        g_string_append_printf(out, "%3.0f%% %s",
                               plot_axis_tick(&grid->y, height / grid->rows_per_step),
                               grid->rich ? "┤" : "+");
    const Cell *cells = grid->cells + row * grid->columns;
    size_t used = grid->columns;
    while (used && !cells[used - 1].dots)
        used--;
    for (size_t i = 0; i < used; i++)
        append_cell(out, cells[i], grid->rich);
    g_string_append_c(out, '\n');
}

static void append_x_axis(GString *out, const Grid *grid)
{
    const char *const line = grid->rich ? "─" : "-", *const notch = grid->rich ? "┬" : "+";
    g_autoptr(GString) labels = g_string_new(NULL);
    g_string_append_printf(out, "     %s", grid->rich ? "└" : "+");
    for (size_t column = 0, tick = 0; column < grid->columns; column++) {
        const double value = plot_axis_tick(&grid->x, tick);
        const double place = plot_axis_fraction(&grid->x, value) * (double)(grid->columns - 1);
        const bool here = tick < grid->x.ticks && (size_t)lround(place) == column;
        g_string_append(out, here ? notch : line);
        if (here) {
            g_string_append_printf(labels, "%*.0f", (int)(MARGIN + column + 1 - labels->len),
                                   value);
            tick++;
        }
    }
    g_string_append_printf(out, "\n%s\n%*s\n", labels->str, (int)(MARGIN + grid->columns),
                           "queries");
}

static void append_legend(GString *out, const Plot *plot, bool rich)
{
    const uint8_t dash = 0x36;
    size_t widest = 0;
    for (size_t i = 0; i < plot->count; i++)
        widest = MAX(widest, fm_text_width(plot->curves[i].name));
    for (size_t i = 0; i < plot->count; i++) {
        const PlotCurve *curve = &plot->curves[i];
        g_string_append_printf(out, "%*s", MARGIN, "");
        append_cell(out, (Cell){dash, i}, rich);
        append_cell(out, (Cell){dash, i}, rich);
        g_string_append_printf(out, " %s%*s", curve->name,
                               (int)(widest - fm_text_width(curve->name)), "");
        const PlotPoint *last = plot_last_point(curve);
        if (last)
            g_string_append_printf(out, " %6.1f%%", last->y);
        if (last && !isnan(last->spread))
            g_string_append_printf(out, " %s %.1f", rich ? "±" : "+-", last->spread);
        g_string_append_c(out, '\n');
    }
}

GString *plot_terminal(const Plot *plot, size_t columns, bool rich)
{
    Grid grid = {.y = plot_axis_y(plot, Y_STEPS), .rich = rich};
    grid.columns = CLAMP(columns, MIN_COLUMNS, MAX_COLUMNS) - MARGIN - 1;
    grid.x = plot_axis_x(plot, grid.columns / COLUMNS_PER_TICK);
    grid.rows_per_step = (MAX_ROWS - 1) / (grid.y.ticks - 1);
    grid.rows = grid.rows_per_step * (grid.y.ticks - 1) + 1;
    g_autofree Cell *cells = g_new0(Cell, grid.rows * grid.columns);
    grid.cells = cells;
    for (size_t i = plot->count; i--;)
        draw_curve(&grid, plot, i);

    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "\n%s\n", plot->title);
    for (size_t row = 0; row < grid.rows; row++)
        append_row(out, &grid, row);
    append_x_axis(out, &grid);
    append_legend(out, plot, rich);
    return out;
}
