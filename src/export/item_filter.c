/* Which items an export holds. */
#include "base/sorted.h"
#include "base/text.h"
#include "export/item_row.h"

enum {
    DOUBTFUL_ONE_IN = 10 /* of a class's predictions, at most, is left out of a training set */
};

typedef struct {
    float confidence; /* first, to sort by */
    uint32_t id;
} Doubt;

/* What is said of the items that a format cannot hold, and when that is all of them. */
static const struct {
    const char *lack, *advice;
} refusals[] = {
    [FM_HOLDS_CLASSIFIED] = {"no class", "label some first"},
    [FM_HOLDS_SCENES] = {"no scene", "for rows of an array, use --format npy"},
    [FM_HOLDS_GEOREFERENCED] = {"no map coordinates", "use --format mask or csv"},
};

/* Polygons share one coordinate system, into which a scene that names none cannot be brought. */
static bool holds(const FmExportJob *job, size_t id, bool needs_system)
{
    const FmFinalLabel *final = &job->finals[id];
    switch (job->format->holds) {
    case FM_HOLDS_CLASSIFIED:
        return final->class_id != FM_NO_CLASS && final->origin != FM_ORIGIN_MIXED;
    case FM_HOLDS_SCENES:
        return fm_pool_source(job->pool, fm_pool_item(job->pool, id)->source)->rows == 0;
    case FM_HOLDS_GEOREFERENCED:
        return fm_geo_of_item(job->pool, id) &&
               (!needs_system || *fm_geo_of_item(job->pool, id)->crs);
    default:
        return true;
    }
}

static bool passes(const FmExportOptions *options, const FmFinalLabel *final)
{
    if ((!options->only_human && options->min_confidence <= 0) || final->origin == FM_ORIGIN_HUMAN)
        return true;
    if (final->parts && fm_parts_majority(final->parts, &(float){0}) != FM_NO_CLASS)
        return true; /* a person gave all of it a class */
    return !options->only_human &&
           fm_confidence_round(final->confidence) >= options->min_confidence;
}

/* An unusable item keeps its neighbours from painting over it. */
static bool adds_to_class_map(const FmFinalLabel *final)
{
    for (const FmPart *part = final->parts; part && part->pixels; part++)
        if (part->class_id != FM_NO_CLASS)
            return true;
    return final->origin == FM_ORIGIN_UNUSABLE;
}

bool fm_job_wants(const FmExportJob *job, size_t id)
{
    return passes(job->options, &job->finals[id]) ||
           ((job->format->is_class_map || job->areas) && adds_to_class_map(&job->finals[id]));
}

FmFinalLabel *fm_job_map_finals(const FmExportJob *job)
{
    FmFinalLabel *finals = g_memdup2(job->finals, fm_pool_size(job->pool) * sizeof *finals);
    for (size_t id = 0; id < fm_pool_size(job->pool); id++)
        if (finals[id].parts && !passes(job->options, &finals[id])) {
            finals[id].class_id = FM_NO_CLASS;
            finals[id].confidence = 0;
        }
    return finals;
}

/* Predictions that are more likely wrong than right teach a model mistakes. But a class that has
 * few answers has hardly any others, and to lose it costs far more. So each class gives up only a
 * small share. fieldmark(7) has the measurements. */
static void leave_out_doubtful(const FmExportJob *job)
{
    const FmItemCounts counts = fm_job_count(job, FM_SPLITS);
    g_autoptr(GArray) doubtful = g_array_new(false, false, sizeof(Doubt));
    for (uint32_t id = 0; id < fm_pool_size(job->pool); id++)
        if (job->written[id] && job->finals[id].confidence < 0.5F)
            g_array_append_vals(doubtful, &(Doubt){job->finals[id].confidence, id}, 1);
    g_array_sort(doubtful, fm_compare_floats);
    size_t seen[FM_MAX_CLASSES] = {0}, left_out = 0;
    for (size_t i = 0; i < doubtful->len; i++) {
        const uint32_t id = g_array_index(doubtful, Doubt, i).id;
        const int32_t class = job->finals[id].class_id;
        job->written[id] =
            ++seen[class] * DOUBTFUL_ONE_IN > counts.by_class[class] - counts.human[class];
        left_out += !job->written[id];
    }
    if (left_out > 0)
        fm_reporter_note(job->reporter,
                         "Left out %s doubtful prediction%s; --min-confidence 0 keeps all",
                         fm_text_count(left_out).text, fm_text_plural(left_out));
}

bool fm_job_filter(FmExportJob *job, GError **error)
{
    const FmExportFormat *format = job->format;
    const bool is_training_set = format->holds == FM_HOLDS_CLASSIFIED;
    const bool needs_system = format->has_polygons && *fm_job_first_crs(job);
    size_t held = 0, unfit = 0, lost = 0, kept = 0;
    for (size_t id = 0, size = fm_pool_size(job->pool); id < size; id++) {
        const bool is_held = holds(job, id, needs_system), is_wanted = fm_job_wants(job, id);
        const bool is_lost =
            is_training_set && is_held && is_wanted && fm_pool_is_lost(job->pool, id);
        held += is_held;
        unfit += is_wanted && !is_held;
        lost += is_lost;
        kept += job->written[id] = is_held && is_wanted && !is_lost;
    }

    const char *lack =
        needs_system ? "no map coordinates in a known system" : refusals[format->holds].lack;
    if (lost > 0 && kept == 0)
        return fm_fail(
            error, FM_ERROR_INPUT,
            "nothing to write as %s: the items' pixels are gone or changed; csv has their labels",
            format->name);
    if (lack && (is_training_set ? kept : held) == 0)
        return fm_fail(error, FM_ERROR_INPUT, "nothing to write as %s: the items have %s; %s",
                       format->name, lack, refusals[format->holds].advice);
    if (lost > 0)
        fm_reporter_note(job->reporter, "Left out %s item%s whose pixels are gone or changed",
                         fm_text_count(lost).text, fm_text_plural(lost));
    if (unfit > 0)
        fm_reporter_note(job->reporter, "Left out %s item%s with %s", fm_text_count(unfit).text,
                         fm_text_plural(unfit), lack);
    if (is_training_set && job->options->min_confidence < 0)
        leave_out_doubtful(job);
    return true;
}
