#include "export/item_filter.h"

#include "base/text.h"
#include "export/item_row.h"

enum {
    DOUBTFUL_ONE_IN = 10 /* of a class's predictions, at most, is left out of a training set */
};

/* What is said of the items that a format cannot hold, and when that is all of them. */
static const struct {
    const char *lack, *advice;
} refusals[] = {
    [FM_HOLDS_CLASSIFIED] = {"no class", "label some first"},
    [FM_HOLDS_SCENES] = {"no scene", "for rows of an array, use --format npy"},
    [FM_HOLDS_GEOREFERENCED] = {"no map coordinates", "use --format mask or csv"},
};

static bool holds(const FmExportFormat *format, const FmExportInput *input, size_t id)
{
    const FmSource *source = fm_pool_source(input->pool, fm_pool_item(input->pool, id)->source);
    switch (format->holds) {
    case FM_HOLDS_CLASSIFIED:
        return input->finals[id].class_id != FM_NO_CLASS &&
               input->finals[id].origin != FM_ORIGIN_MIXED;
    case FM_HOLDS_SCENES:
        return source->rows == 0;
    case FM_HOLDS_GEOREFERENCED:
        return source->geo != NULL;
    default:
        return true;
    }
}

static bool passes(const FmExportOptions *options, bool is_class_map, const FmFinalLabel *final)
{
    const bool is_filtered = options->only_human || options->min_confidence > 0;
    if (final->parts && fm_parts_majority(final->parts, &(float){0}) != FM_NO_CLASS)
        return true; /* a person gave all of it a class */
    switch (final->origin) {
    case FM_ORIGIN_HUMAN:
        return true;
    case FM_ORIGIN_PREDICTED:
    case FM_ORIGIN_MIXED:
        return !options->only_human &&
               fm_confidence_round(final->confidence) >= options->min_confidence;
    case FM_ORIGIN_UNUSABLE: /* in a class map, it keeps its neighbours from painting over it */
        return !is_filtered || is_class_map;
    default:
        return !is_filtered;
    }
}

static bool has_labeled_part(const FmFinalLabel *final)
{
    for (const FmPart *part = final->parts; part && part->pixels; part++)
        if (part->class_id != FM_NO_CLASS)
            return true;
    return false;
}

FmFinalLabel *fm_item_filter_finals(const FmExportInput *input, const FmExportOptions *options)
{
    const size_t size = fm_pool_size(input->pool);
    FmFinalLabel *finals = g_memdup2(input->finals, size * sizeof *finals);
    for (size_t id = 0; id < size; id++) {
        if (finals[id].parts && !passes(options, true, &finals[id])) {
            finals[id].class_id = FM_NO_CLASS;
            finals[id].confidence = 0;
        }
    }
    return finals;
}

static int compare_confidences(const void *left, const void *right, void *data)
{
    const FmFinalLabel *finals = data;
    const float a = finals[*(const uint32_t *)left].confidence,
                b = finals[*(const uint32_t *)right].confidence;
    return (a > b) - (a < b);
}

/* Predictions that are more likely wrong than right teach a model mistakes. But a class that has
 * few answers has hardly any others, and to lose it costs far more. So each class gives up only a
 * small share. fieldmark(7) has the measurements. */
static void leave_out_doubtful(const FmExportInput *input, GArray *list, const FmReporter *reporter)
{
    const FmFinalLabel *finals = input->finals;
    uint32_t *ids = (uint32_t *)list->data;
    size_t predicted[FM_MAX_CLASSES] = {0}, left_out[FM_MAX_CLASSES] = {0};
    g_autoptr(GArray) doubtful = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < list->len; i++) {
        predicted[finals[ids[i]].class_id] += finals[ids[i]].origin == FM_ORIGIN_PREDICTED;
        if (finals[ids[i]].confidence < 0.5F)
            g_array_append_val(doubtful, ids[i]);
    }
    g_array_sort_with_data(doubtful, compare_confidences, (void *)finals);
    g_autofree bool *goes = g_new0(bool, fm_pool_size(input->pool));
    for (size_t i = 0; i < doubtful->len; i++) {
        const uint32_t id = g_array_index(doubtful, uint32_t, i);
        goes[id] =
            ++left_out[finals[id].class_id] * DOUBTFUL_ONE_IN <= predicted[finals[id].class_id];
    }
    unsigned kept = 0;
    for (size_t i = 0; i < list->len; i++)
        if (!goes[ids[i]])
            ids[kept++] = ids[i];
    if (kept < list->len)
        fm_reporter_note(reporter,
                         "Left out %s doubtful prediction%s; --min-confidence 0 keeps all",
                         fm_text_count(list->len - kept).text, fm_text_plural(list->len - kept));
    g_array_set_size(list, kept);
}

GArray *fm_item_filter_make(const FmExportInput *input, const FmExportOptions *options,
                            const FmExportFormat *format, const FmReporter *reporter,
                            GError **error)
{
    const size_t size = fm_pool_size(input->pool);
    g_autoptr(GArray) ids = g_array_sized_new(false, false, sizeof(uint32_t), (unsigned)size);
    const bool is_class_map =
        format->is_class_map || fm_export_format_makes_areas(format, options, input->pool);
    size_t held = 0;
    size_t dropped = 0;
    size_t lost = 0;
    for (uint32_t id = 0; id < size; id++) {
        const bool is_held = holds(format, input, id);
        const bool is_wanted = passes(options, is_class_map, &input->finals[id]) ||
                               (is_class_map && has_labeled_part(&input->finals[id]));
        held += is_held;
        dropped += is_wanted && !is_held;
        if (is_held && is_wanted && format->holds == FM_HOLDS_CLASSIFIED &&
            fm_pool_is_lost(input->pool, id))
            lost++;
        else if (is_held && is_wanted)
            g_array_append_val(ids, id);
    }

    const bool needs_items = format->holds == FM_HOLDS_CLASSIFIED;
    if (lost > 0 && ids->len == 0) {
        fm_fail(
            error, FM_ERROR_INPUT,
            "nothing to write as %s: the items' pixels are gone or changed; csv has their labels",
            format->name);
        return NULL;
    }
    if (lost > 0)
        fm_reporter_note(reporter, "Left out %s item%s whose pixels are gone or changed",
                         fm_text_count(lost).text, fm_text_plural(lost));
    if (format->holds != FM_HOLDS_ALL && (needs_items ? ids->len : held) == 0) {
        fm_fail(error, FM_ERROR_INPUT, "nothing to write as %s: the items have %s; %s",
                format->name, refusals[format->holds].lack, refusals[format->holds].advice);
        return NULL;
    }
    if (dropped > 0)
        fm_reporter_note(reporter, "Left out %s item%s with %s", fm_text_count(dropped).text,
                         fm_text_plural(dropped), refusals[format->holds].lack);
    if (needs_items && options->min_confidence < 0)
        leave_out_doubtful(input, ids, reporter);
    return g_steal_pointer(&ids);
}

GArray *fm_item_filter_split(const FmExportJob *job, FmSplit split)
{
    GArray *ids = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < job->count; i++)
        if (job->splits[job->ids[i]] == split)
            g_array_append_val(ids, job->ids[i]);
    return ids;
}

static char *describe(const FmFinalLabel *finals, const uint32_t *ids, size_t count)
{
    size_t origins[FM_ORIGINS] = {0};
    for (size_t i = 0; i < count; i++)
        origins[finals[ids[i]].origin]++;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s human, %s predicted", fm_text_count(origins[FM_ORIGIN_HUMAN]).text,
                    fm_text_count(origins[FM_ORIGIN_PREDICTED]).text);
    if (origins[FM_ORIGIN_UNUSABLE] > 0)
        g_string_append_printf(text, ", %s unusable",
                               fm_text_count(origins[FM_ORIGIN_UNUSABLE]).text);
    if (origins[FM_ORIGIN_MIXED] > 0)
        g_string_append_printf(text, ", %s mixed", fm_text_count(origins[FM_ORIGIN_MIXED]).text);
    if (origins[FM_ORIGIN_NONE] > 0)
        g_string_append_printf(text, ", %s without a class",
                               fm_text_count(origins[FM_ORIGIN_NONE]).text);
    return g_string_free(text, false);
}

void fm_item_filter_count(const FmExportJob *job, size_t *human, size_t *predicted)
{
    for (size_t i = 0; i < job->count; i++) {
        const FmFinalLabel *final = &job->finals[job->ids[i]];
        if (final->class_id != FM_NO_CLASS)
            (final->origin == FM_ORIGIN_HUMAN ? human : predicted)[final->class_id]++;
    }
}

static void report_classes(const FmExportJob *job)
{
    size_t human[FM_MAX_CLASSES] = {0}, predicted[FM_MAX_CLASSES] = {0};
    fm_item_filter_count(job, human, predicted);
    fm_reporter_note(job->reporter, "%9s %9s  %s", "items", "answers", "class");
    for (size_t i = 0; i < fm_labels_class_count(job->labels); i++) {
        const FmClass *class = fm_labels_class_at(job->labels, i);
        fm_reporter_note(job->reporter, "%9s %9s  %s",
                         fm_text_count(human[class->id] + predicted[class->id]).text,
                         fm_text_count(class->labeled).text, class->name);
    }
}

void fm_item_filter_report(const FmExportJob *job, const FmExportFormat *format)
{
    g_autofree char *whole = describe(job->finals, job->ids, job->count);
    fm_reporter_note(job->reporter, "Wrote %s item%s to %s%s: %s", fm_text_count(job->count).text,
                     fm_text_plural(job->count), job->into_folder ? "the folder " : "", job->path,
                     whole);
    for (FmSplit split = 0; job->splits && split < FM_SPLITS; split++) {
        g_autoptr(GArray) ids = fm_item_filter_split(job, split);
        g_autofree char *part = describe(job->finals, (const uint32_t *)ids->data, ids->len);
        if (ids->len > 0)
            fm_reporter_note(job->reporter, "  %s: %s", fm_split_name(split), part);
    }
    if (format->holds == FM_HOLDS_CLASSIFIED || job->images)
        report_classes(job);
}
