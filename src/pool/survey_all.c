/* Sharing many surveys out among the cores. */
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "pool/file.h"
#include "pool/survey.h"

enum {
    LARGE_FILE = 16 << 20,
    KEPT_BYTES = 256 << 20,
    RASTER_BYTES = 256, /* about what keeping a source costs, besides its pixels */
};

typedef struct {
    const FmSurveyRules *rules;
    GArray *surveys;
    FmCrew crew;
    size_t room; /* for decoded sources; a lone one needs its memory in any case */
    atomic_size_t items, kept_bytes;
    atomic_bool stopped;
} Scan;

/* Whether a source is likely to keep all cores busy by itself. */
static bool is_large(const FmSurvey *survey)
{
    const FmFile *file = &survey->source.files[0];
    return fm_path_ends_in(file->path, ".vrt") ||
           (file->size * survey->source.file_count > LARGE_FILE && fm_format_windowed(file->path));
}

static void run_survey(Scan *scan, FmSurvey *survey, bool parallel)
{
    if (survey->outcome != FM_SURVEY_PENDING || scan->stopped)
        return;
    fm_survey_run(survey, scan->rules, parallel);
    const size_t memory = survey->detail.kept ? survey->detail.kept->memory : 0;
    if (memory == 0 || survey->item_count == 0 ||
        atomic_fetch_add(&scan->kept_bytes, memory + RASTER_BYTES) + memory > scan->room)
        g_clear_pointer(&survey->detail.kept, fm_raster_free);
    const size_t items = atomic_fetch_add(&scan->items, survey->item_count) + survey->item_count;
    if (survey->outcome == FM_SURVEY_REFUSED || items > FM_MAX_ITEMS)
        scan->stopped = true;
}

static void run_small_surveys(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Scan *scan = data;
    for (size_t i = begin; i < end; i++)
        if (!is_large(fm_survey_at(scan->surveys, i)))
            run_survey(scan, fm_survey_at(scan->surveys, i), false);
    fm_crew_advance(&scan->crew, end - begin);
}

static void foresee(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Scan *scan = data;
    for (size_t i = begin; i < end; i++)
        if (fm_survey_at(scan->surveys, i)->outcome == FM_SURVEY_PENDING)
            scan->items += fm_survey_foresee(fm_survey_at(scan->surveys, i), scan->rules);
    fm_crew_advance(&scan->crew, end - begin);
}

static void begin_stage(Scan *scan, const char *stage)
{
    scan->items = fm_pool_size(scan->rules->pool);
    scan->crew =
        (FmCrew){.reporter = scan->rules->reporter, .stage = stage, .total = scan->surveys->len};
}

static bool check_refusals(Scan *scan, GError **error)
{
    for (size_t i = 0; i < scan->surveys->len; i++)
        if (fm_survey_at(scan->surveys, i)->outcome == FM_SURVEY_REFUSED) {
            g_propagate_error(error, g_steal_pointer(&fm_survey_at(scan->surveys, i)->error));
            return false;
        }
    return scan->items <= FM_MAX_ITEMS ||
           fm_fail(error, FM_ERROR_LIMIT,
                   "these sources are past the limit of %s items; use fewer, or a larger --patch "
                   "or --stride",
                   fm_text_count(FM_MAX_ITEMS).text);
}

bool fm_survey_all(GArray *surveys, const FmSurveyRules *rules, GError **error)
{
    Scan *scan = &(Scan){
        .rules = rules, .surveys = surveys, .room = surveys->len > 1 ? KEPT_BYTES : SIZE_MAX};
    const size_t count = scan->surveys->len;
    begin_stage(scan, "measuring");
    fm_parallel_for(count, 1, foresee, scan);
    if (scan->rules->area) /* only reading the mask tells how many are left */
        scan->items = 0;
    if (!check_refusals(scan, error))
        return false;

    begin_stage(scan, "reading");
    if (count >= fm_parallel_workers())
        fm_parallel_for(count, 1, run_small_surveys, scan);
    for (size_t i = 0; i < count; i++)
        run_survey(scan, fm_survey_at(scan->surveys, i), true);
    /* A pool of this size needs the memory for its vectors. */
    for (size_t i = 0; scan->kept_bytes > scan->room && i < count; i++)
        g_clear_pointer(&fm_survey_at(scan->surveys, i)->detail.kept, fm_raster_free);
    return check_refusals(scan, error);
}
