#include "pool/survey.h"

#include "pool/bands.h"
#include "pool/file.h"
#include "pool/grid.h"
#include "pool/image.h"
#include "pool/preview.h"

/* While a source is surveyed, an item's `source` says what becomes of it. */
enum {
    KEPT,
    EMPTY,
};

enum {
    SMALL_PIXELS = 1 << 20, /* up to this, an image is read at once; past it, it gets a preview */
    SMALL_BANDS = 16,
    SMALL_FILE = 1 << 15, /* it is decoded about as soon as its header is read */
};

void fm_survey_clear(FmSurvey *survey)
{
    fm_source_clear(&survey->source);
    fm_detail_clear(&survey->detail);
    g_clear_error(&survey->error);
    g_clear_pointer(&survey->items, g_free);
}

static bool hash_files(FmSource *source, const FmPool *pool, GError **error)
{
    for (size_t i = 0; i < source->file_count; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &source->files[i]);
        if (!fm_file_hash(path, &source->files[i].hash, error))
            return false;
    }
    return true;
}

static bool is_known(const FmSource *source, GHashTable *known)
{
    const uint64_t content = fm_source_content(source);
    return g_hash_table_contains(known, &content);
}

/* A VRT's tiles, say: if one changes, the source has changed. */
static bool add_companions(FmSource *source, const FmRaster *raster, const FmPool *pool,
                           GError **error)
{
    if (!raster->companions)
        return true;
    const size_t first = source->file_count;
    source->files = g_renew(FmFile, source->files, first + g_strv_length(raster->companions));
    for (char **path = raster->companions; *path; path++) {
        struct stat status;
        if (stat(*path, &status) != 0)
            return fm_fail_errno(error, *path);
        g_autofree char *absolute = fm_path_absolute(*path);
        FmFile *file = &source->files[source->file_count++];
        file->path = fm_path_relative(pool->base, absolute);
        fm_file_stamp(file, &status);
    }
    return true;
}

/* A patch is empty when most of it is fill, and an image when all of it is. The rows of an array
 * all stay, since a row's number is its id. */
static void survey_item(void *data, size_t index, const FmImage *image, FmRect rect,
                        G_GNUC_UNUSED size_t worker)
{
    FmSurvey *survey = data;
    const size_t valid = fm_image_count_valid(image, rect);
    const size_t needed = survey->source.patch  ? ((size_t)rect.width * rect.height + 1) / 2
                          : survey->source.rows ? 0
                                                : 1;
    if (valid < needed)
        survey->items[index].source = EMPTY;
    else
        survey->items[index].hash = fm_compare_hash(image, rect);
}

static bool is_small(const FmRaster *raster)
{
    return (size_t)raster->width * raster->height <= SMALL_PIXELS;
}

/* Replaces a small image that is read by window with its pixels. */
static bool read_at_once(FmRaster **raster, GError **error)
{
    FmRaster *file = *raster;
    if (file->memory > 0 || file->rows || file->bands > SMALL_BANDS || !is_small(file))
        return true;
    FmImage image = {0};
    if (!fm_raster_read(file, 0, (FmRect){0, 0, file->width, file->height}, &image, error))
        return false;
    *raster = fm_raster_from_image(&image);
    fm_raster_free(file);
    return true;
}

static bool read_items(FmSurvey *survey, FmRaster *raster, const FmReporter *reporter,
                       bool parallel, GError **error)
{
    FmCrew crew = {.reporter = reporter, .stage = "reading", .total = survey->item_count};
    if (survey->source.patch && !is_small(raster))
        survey->detail.preview = fm_preview_new();
    fm_sweep_source(&(FmSweep){.raster = raster,
                               .source = &survey->source,
                               .detail = &survey->detail,
                               .items = survey->items,
                               .end = survey->item_count,
                               .visit = survey_item,
                               .data = survey,
                               .crew = &crew,
                               .parallel = parallel,
                               .preview = survey->detail.preview});
    size_t kept = 0;
    for (size_t i = 0; i < survey->item_count; i++)
        if (survey->items[i].source == KEPT)
            survey->items[kept++] = survey->items[i];
    survey->empty = survey->item_count - kept;
    survey->item_count = kept;
    return fm_crew_finish(&crew, error);
}

static void take_shape(FmSource *source, const FmRaster *raster, const FmSurveyRules *rules)
{
    source->width = raster->width;
    source->height = raster->height;
    source->bands = raster->bands;
    source->rows = raster->rows;
    source->patch = raster->rows ? 0 : rules->patch;
    source->stride = raster->rows ? 0 : rules->stride;
}

static bool holds_a_patch(const FmSource *source)
{
    return MIN(source->width, source->height) >= source->patch;
}

static FmRaster *open_source(const FmSurvey *survey, const FmSurveyRules *rules, FmNeed need,
                             GError **error)
{
    const FmSource *source = &survey->source;
    return fm_source_open_bands(rules->pool, source->files, source->file_count, rules->hint, need,
                                error);
}

size_t fm_survey_foresee(FmSurvey *survey, const FmSurveyRules *rules)
{
    const FmFile *file = &survey->source.files[0];
    if ((!rules->patch && file->size < SMALL_FILE) || fm_path_ends_in(file->path, ".gz"))
        return 1;
    g_autoptr(FmRaster) raster = open_source(survey, rules, FM_NEED_SIZE, NULL);
    if (!raster)
        return 0;
    take_shape(&survey->source, raster, rules);
    if (!holds_a_patch(&survey->source))
        return 0;
    g_autofree char *path = fm_pool_file_path(rules->pool, file);
    if (!fm_grid_check(&survey->source, path, &survey->error))
        survey->outcome = FM_SURVEY_REFUSED;
    return fm_grid_count(&survey->source);
}

/* The source is open as `detail.kept`. */
static FmSurveyOutcome cut(FmSurvey *survey, const FmSurveyRules *rules, const char *path,
                           bool parallel)
{
    const FmSource *source = &survey->source;
    FmDetail *detail = &survey->detail;
    GError **error = &survey->error;
    if (!fm_bands_choose(source, detail->kept, rules->shown, path, detail, error))
        return FM_SURVEY_REFUSED;

    const size_t laid = fm_grid_count(source);
    survey->items = fm_grid_lay(source);
    survey->item_count = laid;
    if (rules->area &&
        !fm_area_filter(rules->area, source, path, survey->items, &survey->item_count, error))
        return FM_SURVEY_REFUSED;
    survey->outside = laid - survey->item_count;
    if (survey->item_count == 0)
        return FM_SURVEY_TAKEN;

    const bool has_border = source->geo && rules->nodata.rule != FM_NODATA_NONE;
    const bool read =
        read_at_once(&detail->kept, error) &&
        (!has_border || fm_border_find(detail->kept, parallel, &detail->border, error)) &&
        read_items(survey, detail->kept, parallel ? rules->reporter : NULL, parallel, error);
    return read ? FM_SURVEY_TAKEN : FM_SURVEY_BROKEN;
}

static FmSurveyOutcome examine(FmSurvey *survey, const FmSurveyRules *rules, bool parallel)
{
    FmSource *source = &survey->source;
    GError **error = &survey->error;
    FmRaster *raster = open_source(survey, rules, FM_NEED_ALL, error);
    if (!raster)
        return survey->error->domain == FM_NOT_IMAGERY && !survey->named ? FM_SURVEY_PASSED
                                                                         : FM_SURVEY_BROKEN;
    if (raster->is_class_map && !survey->named) {
        fm_raster_free(raster);
        return FM_SURVEY_PASSED;
    }
    survey->detail = (FmDetail){.sample = raster->sample,
                                .band_files = source->file_count,
                                .nodata = rules->nodata,
                                .kept = raster};
    take_shape(source, raster, rules);
    source->geo = g_steal_pointer(&raster->geo);

    g_autofree char *path = fm_pool_file_path(rules->pool, &source->files[0]);
    if (!holds_a_patch(source))
        return FM_SURVEY_SMALL;
    if (!fm_grid_check(source, path, error))
        return FM_SURVEY_REFUSED;
    if (!add_companions(source, raster, rules->pool, error) ||
        !hash_files(source, rules->pool, error))
        return FM_SURVEY_BROKEN;
    if (is_known(source, rules->known) ||
        fm_source_index_find(rules->index, raster, source->geo) != SIZE_MAX)
        return FM_SURVEY_KNOWN;
    return cut(survey, rules, path, parallel);
}

void fm_survey_run(FmSurvey *survey, const FmSurveyRules *rules, bool parallel)
{
    survey->outcome = examine(survey, rules, parallel);
}
