#include "export/item_filter.h"

#include "base/text.h"
#include "export/item_row.h"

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
        const bool is_wanted = passes(options, is_class_map, &input->finals[id]);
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

void fm_item_filter_report(const FmExportJob *job)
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
}
