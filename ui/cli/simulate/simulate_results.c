/* Learning curves as a table, and as pictures. */
#include "base/text.h"
#include "cli/console.h"
#include "cli/simulate/simulate.h"
#include "plot/plot.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define PERCENT 100.0

enum {
    USUAL_COLUMNS = 80
};

static void append_number(GString *out, double value)
{
    g_string_append_c(out, ',');
    if (!isnan(value))
        g_string_append_printf(out, "%.2f", value);
}

/* The methods of one checkpoint stand together, where they are easy to compare. */
static bool print_table(const CliResults *results, GError **error)
{
    const FmSchedule *schedule = &results->protocol->schedule;
    g_autoptr(GString) out = g_string_new("queries,labels,method,accuracy,sd,balanced_accuracy,"
                                          "classes_found,sure_share,sure_accuracy");
    const bool whole = results->protocol->rules.map != NULL;
    const bool held = results->protocol->rules.hold_out > 0;
    g_string_append(out, whole ? ",pixel_accuracy,pixel_sd,mean_iou,unclear_share" : "");
    g_string_append(out, held ? ",held_out_accuracy,held_out_sd\n" : "\n");
    for (size_t point = 0; point < schedule->checkpoint_count; point++) {
        for (size_t i = 0; i < results->methods->len; i++) {
            const CliMethod *method = results->methods->pdata[i];
            const FmCurvePoint *at = &results->curves[i * schedule->checkpoint_count + point];
            g_string_append_printf(out, "%zu,%.0f,", schedule->checkpoints[point], at->mean.labels);
            fm_text_append_cell(out, method->name);
            append_number(out, PERCENT * at->mean.accuracy);
            append_number(out, PERCENT * at->sd.accuracy);
            append_number(out, PERCENT * at->mean.balanced);
            append_number(out, at->mean.classes_found);
            append_number(out, PERCENT * at->mean.sure_share);
            append_number(out, PERCENT * at->mean.sure_accuracy);
            const double of_map[] = {at->mean.map.accuracy, at->sd.map.accuracy,
                                     at->mean.map.mean_iou, at->mean.unclear};
            for (size_t j = 0; whole && j < G_N_ELEMENTS(of_map); j++)
                append_number(out, PERCENT * of_map[j]);
            if (held) {
                append_number(out, PERCENT * at->mean.held_out_accuracy);
                append_number(out, PERCENT * at->sd.held_out_accuracy);
            }
            g_string_append_c(out, '\n');
        }
    }
    return cli_print(out, error);
}

static void draw_chart(const Plot *plot)
{
    struct winsize size = {0};
    const bool terminal = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0;
    const char *no_colour = g_getenv("NO_COLOR");
    const bool rich = terminal && g_get_charset(NULL) && !(no_colour && *no_colour) &&
                      g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autoptr(GString) text = plot_terminal(plot, size.ws_col ? size.ws_col : USUAL_COLUMNS, rich);
    fputs(text->str, stderr);
}

static bool write_svg(const Plot *plot, const char *path, GError **error)
{
    g_autoptr(GString) svg = plot_svg(plot);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, svg->str, (gssize)svg->len, &cause) ||
           fm_fail(error, FM_ERROR_IO, "%s: %s", path, cause->message);
}

static char *describe(const CliResults *results)
{
    const FmProtocol *protocol = results->protocol;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s items in %u classes", fm_text_count(results->items).text,
                    protocol->truth->names->len);
    if (protocol->rules.initial)
        g_string_append_printf(text, ", %zu of each labeled at the start", protocol->rules.initial);
    if (protocol->rules.wrong > 0)
        g_string_append_printf(text, ", %g%% wrong answers", PERCENT * protocol->rules.wrong);
    if (protocol->schedule.batch > 1)
        g_string_append_printf(text, ", batches of %zu", protocol->schedule.batch);
    if (protocol->trials > 1)
        g_string_append_printf(text, "; mean and standard deviation of %zu trials",
                               protocol->trials);
    return g_string_free(text, false);
}

/* The figure that the curves show, in percent. */
static double plotted(const FmSampleRules *rules, const FmScore *score)
{
    return PERCENT * (rules->map            ? score->map.accuracy
                      : rules->hold_out > 0 ? score->held_out_accuracy
                                            : score->accuracy);
}

static const char *plot_title(const FmSampleRules *rules)
{
    return rules->map            ? "Pixel accuracy of the whole map"
           : rules->hold_out > 0 ? "Accuracy on the held-out items"
                                 : "Accuracy on the items still unlabeled";
}

bool cli_results_show(const CliResults *results, bool chart, const char *svg, GError **error)
{
    if (!print_table(results, error))
        return false;

    const FmSchedule *schedule = &results->protocol->schedule;
    const size_t count = results->methods->len, length = schedule->checkpoint_count;
    g_autofree PlotPoint *points = g_new(PlotPoint, count * length);
    g_autofree PlotCurve *curves = g_new(PlotCurve, count);
    const FmSampleRules *rules = &results->protocol->rules;
    for (size_t i = 0; i < count * length; i++) {
        const FmCurvePoint *at = &results->curves[i];
        points[i] = (PlotPoint){(double)schedule->checkpoints[i % length],
                                plotted(rules, &at->mean), plotted(rules, &at->sd)};
    }
    for (size_t i = 0; i < count; i++)
        curves[i] = (PlotCurve){((const CliMethod *)results->methods->pdata[i])->name,
                                points + i * length, length};
    g_autofree char *subtitle = describe(results);
    const Plot plot = {plot_title(rules), subtitle, curves, count};
    if (chart)
        draw_chart(&plot);
    return !svg || write_svg(&plot, svg, error);
}
