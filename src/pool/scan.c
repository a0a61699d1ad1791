/* Adding sources to a pool: find the files, survey each, and take them in order. */
#include "base/text.h"
#include "pool/annotation.h"
#include "pool/bands.h"
#include "pool/preview.h"
#include "pool/survey.h"
#include "pool/tally.h"
#include "pool/walk.h"

enum {
    PREVIEW_BYTES = 256 << 20, /* later scenes go without */
    FEW_FILES = 10,
};

static bool settle_rules(const FmPool *pool, const FmScanOptions *options, FmSurveyRules *rules,
                         GError **error)
{
    rules->patch = options->patch ? options->patch : pool->patch;
    rules->stride = options->stride               ? options->stride
                    : rules->patch == pool->patch ? pool->stride
                                                  : rules->patch;
    rules->shown = options->bands ? options->bands : pool->shown;
    if (rules->stride && !rules->patch)
        return fm_fail(error, FM_ERROR_USAGE,
                       "--stride needs --patch, as in --patch 64 --stride 32");
    return fm_bands_check(rules->shown, error) &&
           fm_nodata_parse(options->nodata ? options->nodata : pool->nodata, &rules->nodata, error);
}

static GArray *find_files(const FmPool *pool, const char *const *paths,
                          const FmScanOptions *options, const FmReporter *reporter, GError **error)
{
    const FmWalk walk = {.base = pool->base,
                         .except = {options->mask, options->embeddings, options->truth},
                         .reporter = reporter};
    return fm_walk(&walk, paths, error);
}

/* Makes a survey of each file. One that the pool has under this path is known. */
static void plan_surveys(const FmPool *pool, GArray *found, GArray *surveys)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) own = fm_pool_files(pool);
    for (size_t i = 0; i < own->len; i++)
        g_hash_table_add(files, ((FmFile *)own->pdata[i])->path);
    for (size_t i = 0; i < found->len; i++) {
        FmFound *entry = &g_array_index(found, FmFound, i);
        const bool known = g_hash_table_contains(files, entry->file.path);
        const FmSurvey survey = {
            .source = {.files = g_memdup2(&entry->file, sizeof(FmFile)), .file_count = 1},
            .named = entry->named,
            .outcome = known ? FM_SURVEY_KNOWN : FM_SURVEY_PENDING,
        };
        entry->file.path = NULL;
        g_array_append_val(surveys, survey);
    }
}

static GHashTable *known_contents(const FmPool *pool)
{
    GHashTable *known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        const uint64_t content = fm_source_content(fm_pool_source(pool, i));
        g_hash_table_add(known, g_memdup2(&content, sizeof content));
    }
    return known;
}

/* A few arrays make a pool only if each holds many images. Later ones are read like the first. */
static FmArrayHint choose_hint(const FmPool *pool, uint32_t patch, size_t files)
{
    const bool stacked = pool->bands ? pool->stacked : files < FEW_FILES;
    return patch ? FM_ARRAY_SCENE : stacked ? FM_ARRAY_RATHER_IMAGES : FM_ARRAY_RATHER_IMAGE;
}

/* The tiles that lie beside their VRT are not sources a second time. */
static void pass_over_companions(GArray *surveys)
{
    g_autoptr(GHashTable) companions = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < surveys->len; i++) {
        const FmSurvey *survey = fm_survey_at(surveys, i);
        if (survey->outcome == FM_SURVEY_TAKEN)
            for (size_t j = survey->detail.band_files; j < survey->source.file_count; j++)
                g_hash_table_add(companions, survey->source.files[j].path);
    }
    for (size_t i = 0; g_hash_table_size(companions) > 0 && i < surveys->len; i++) {
        FmSurvey *survey = fm_survey_at(surveys, i);
        if (survey->source.files && g_hash_table_contains(companions, survey->source.files[0].path))
            survey->outcome = FM_SURVEY_PASSED;
    }
}

static bool brings_items(const FmSurvey *survey)
{
    return survey->outcome == FM_SURVEY_TAKEN && survey->item_count > 0;
}

/* Sources must have as many bands as each other, but grey and colour may be mixed. */
static bool settle_bands(const FmPool *pool, GArray *surveys, uint32_t *bands, GError **error)
{
    const char *model = "the session";
    *bands = pool->bands;
    for (size_t i = 0; i < surveys->len; i++) {
        const FmSource *source = &fm_survey_at(surveys, i)->source;
        if (!brings_items(fm_survey_at(surveys, i)))
            continue;
        if (*bands && !fm_bands_compatible(source->bands, *bands)) {
            g_autofree char *path = fm_pool_file_path(pool, &source->files[0]);
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s: it has %u band%s, but %s has %u; make a session for each kind of "
                           "imagery",
                           path, source->bands, fm_text_plural(source->bands), model, *bands);
        }
        if (!pool->bands && source->bands > *bands) {
            *bands = source->bands;
            model = source->files[0].path;
        }
    }
    return true;
}

static void take_sources(FmPool *pool, GArray *surveys)
{
    size_t preview_bytes = 0;
    for (size_t i = 0; i < fm_pool_source_count(pool); i++)
        preview_bytes += fm_preview_bytes(fm_pool_detail(pool, i)->preview);
    for (size_t i = 0; i < surveys->len; i++) {
        FmSurvey *survey = fm_survey_at(surveys, i);
        if (!brings_items(survey))
            continue;
        preview_bytes += fm_preview_bytes(survey->detail.preview);
        if (preview_bytes > PREVIEW_BYTES)
            g_clear_pointer(&survey->detail.preview, g_array_unref);
        for (size_t j = 0; j < survey->item_count; j++)
            survey->items[j].source = pool->sources->len;
        g_array_append_vals(pool->items, survey->items, (guint)survey->item_count);
        g_array_append_val(pool->sources, survey->source);
        g_array_append_val(pool->details, survey->detail);
        survey->source = (FmSource){0};
        survey->detail = (FmDetail){0};
        fm_survey_clear(survey);
    }
}

bool fm_pool_scan(FmPool *pool, const char *const *paths, const FmScanOptions *options,
                  const FmReporter *reporter, GError **error)
{
    g_autoptr(GHashTable) known = known_contents(pool);
    g_autoptr(GArray) surveys = g_array_new(false, false, sizeof(FmSurvey));
    g_array_set_clear_func(surveys, (GDestroyNotify)fm_survey_clear);
    g_autoptr(FmSourceIndex) index = fm_source_index_new(pool, false);
    FmSurveyRules rules = {.pool = pool, .known = known, .index = index, .reporter = reporter};
    if (!settle_rules(pool, options, &rules, error))
        return false;

    g_autoptr(FmArea) area = options->mask ? fm_area_open(options->mask, error) : NULL;
    if (options->mask && !area)
        return false;
    rules.area = area;
    g_autoptr(GArray) found = find_files(pool, paths, options, reporter, error);
    if (!found)
        return false;
    plan_surveys(pool, found, surveys);
    fm_annotation_pass_over(surveys);
    fm_bands_group(pool, surveys, reporter);
    rules.hint = choose_hint(pool, rules.patch, surveys->len);
    if (!fm_survey_all(surveys, &rules, error))
        return false;
    pass_over_companions(surveys);

    uint32_t bands;
    if (!settle_bands(pool, surveys, &bands, error) ||
        !fm_tally_report(surveys, &rules, paths[0], error))
        return false;
    take_sources(pool, surveys);
    if (!pool->bands) {
        pool->stacked = fm_pool_source(pool, 0)->rows > 0;
        pool->bands = bands;
        pool->patch = rules.patch;
        pool->stride = rules.stride;
        pool->shown = g_strdup(options->bands);
        pool->nodata = g_strdup(options->nodata);
    }
    return fm_stretch_fit(pool, reporter, error);
}
