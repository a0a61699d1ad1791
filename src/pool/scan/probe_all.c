/* Sharing many probes out among the cores. */
#include "base/file.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "pool/scan/probe.h"

enum {
    LARGE_FILE = 16 << 20,
    KEPT_BYTES = 256 << 20,
    RASTER_BYTES = 256, /* about what keeping a source costs, besides its pixels */
};

typedef struct {
    const FmProbeRules *rules;
    GArray *probes;
    FmSharedProgress progress;
    size_t room; /* for decoded sources; a lone one needs its memory in any case */
    atomic_size_t items, kept_bytes;
    atomic_bool stopped;
} Scan;

/* Whether a source is likely to keep all cores busy by itself. */
static bool is_large(const FmProbe *probe)
{
    const FmFile *file = &probe->source.files[0];
    return fm_path_ends_in(file->path, ".vrt") ||
           (file->size * probe->source.file_count > LARGE_FILE && fm_format_windowed(file->path));
}

static void run_probe(Scan *scan, FmProbe *probe, bool parallel)
{
    if (probe->outcome != FM_PROBE_PENDING || scan->stopped)
        return;
    probe->outcome = fm_probe_run(probe, scan->rules, parallel);
    const size_t memory = probe->settings.raster ? probe->settings.raster->memory : 0;
    if (memory == 0 || probe->item_count == 0 ||
        atomic_fetch_add(&scan->kept_bytes, memory + RASTER_BYTES) + memory > scan->room)
        g_clear_pointer(&probe->settings.raster, fm_raster_free);
    const size_t items = atomic_fetch_add(&scan->items, probe->item_count) + probe->item_count;
    if (probe->outcome == FM_PROBE_REFUSED || items > FM_MAX_ITEMS)
        scan->stopped = true;
}

static void run_small_probes(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Scan *scan = data;
    for (size_t i = begin; i < end; i++)
        if (!is_large(fm_probe_at(scan->probes, i)))
            run_probe(scan, fm_probe_at(scan->probes, i), false);
    fm_shared_progress_advance(&scan->progress, end - begin);
}

static void count_items(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Scan *scan = data;
    for (size_t i = begin; i < end; i++)
        if (fm_probe_at(scan->probes, i)->outcome == FM_PROBE_PENDING)
            scan->items += fm_probe_count_items(fm_probe_at(scan->probes, i), scan->rules);
    fm_shared_progress_advance(&scan->progress, end - begin);
}

static void begin_stage(Scan *scan, const char *stage)
{
    scan->items = fm_pool_size(scan->rules->pool);
    scan->progress = (FmSharedProgress){
        .reporter = scan->rules->reporter, .stage = stage, .total = scan->probes->len};
}

static bool check_refusals(Scan *scan, GError **error)
{
    for (size_t i = 0; i < scan->probes->len; i++)
        if (fm_probe_at(scan->probes, i)->outcome == FM_PROBE_REFUSED) {
            g_propagate_error(error, g_steal_pointer(&fm_probe_at(scan->probes, i)->error));
            return false;
        }
    if (scan->items > FM_MAX_ITEMS && scan->rules->regions)
        return fm_fail(error, FM_ERROR_LIMIT,
                       "these scenes are past the limit of %s regions or %s megapixels; use fewer, "
                       "a larger --regions, or --patch",
                       fm_text_count(FM_MAX_ITEMS).text,
                       fm_text_count(FM_MAX_REGION_MEGAPIXELS).text);
    return scan->items <= FM_MAX_ITEMS ||
           fm_fail(error, FM_ERROR_LIMIT,
                   "these sources are past the limit of %s items; use fewer, or a larger --patch "
                   "or --stride",
                   fm_text_count(FM_MAX_ITEMS).text);
}

bool fm_probe_all(GArray *probes, const FmProbeRules *rules, GError **error)
{
    Scan *scan = &(Scan){
        .rules = rules, .probes = probes, .room = rules->sources > 1 ? KEPT_BYTES : SIZE_MAX};
    const size_t count = scan->probes->len;
    begin_stage(scan, "measuring");
    fm_parallel_for(count, 1, count_items, scan);
    if (scan->rules->area) /* only reading the mask tells how many are left */
        scan->items = 0;
    if (!check_refusals(scan, error))
        return false;

    begin_stage(scan, "reading");
    if (rules->sources >= fm_parallel_workers())
        fm_parallel_for(count, 1, run_small_probes, scan);
    for (size_t i = 0; i < count; i++)
        run_probe(scan, fm_probe_at(scan->probes, i), true);
    /* A pool of this size needs the memory for its vectors. */
    for (size_t i = 0; scan->kept_bytes > scan->room && i < count; i++)
        g_clear_pointer(&fm_probe_at(scan->probes, i)->settings.raster, fm_raster_free);
    return check_refusals(scan, error);
}
