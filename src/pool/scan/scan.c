/* Adding sources to a pool: find the files, probe each, and take them in order. */
#include "base/text.h"
#include "pool/bands.h"
#include "pool/scan/folder_walk.h"
#include "pool/scan/probe.h"
#include "pool/view/preview.h"

enum {
    PREVIEW_BYTES = 256 << 20, /* later scenes go without */
    FEW_FILES = 10,
};

static bool resolve_rules(FmScan *scan, const FmScanOptions *options, GError **error)
{
    const FmPool *pool = scan->pool;
    scan->patch = options->patch ? options->patch : pool->patch;
    scan->stride = options->stride              ? options->stride
                   : scan->patch == pool->patch ? pool->stride
                                                : scan->patch;
    scan->shown = options->bands ? options->bands : pool->shown;
    if (scan->stride && !scan->patch)
        return fm_fail(error, FM_ERROR_USAGE,
                       "--stride needs --patch, as in --patch 64 --stride 32");
    return fm_bands_check(scan->shown, error) &&
           fm_nodata_parse(options->nodata ? options->nodata : pool->nodata, &scan->nodata, error);
}

/* The tiles that lie beside their VRT are not sources a second time. */
static void skip_companions(GArray *probes)
{
    g_autoptr(GHashTable) companions = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < probes->len; i++) {
        const FmProbe *probe = fm_probe_at(probes, i);
        if (probe->outcome == FM_PROBE_TAKEN)
            for (size_t j = probe->source.band_files; j < probe->source.file_count; j++)
                g_hash_table_add(companions, probe->source.files[j].path);
    }
    for (size_t i = 0; g_hash_table_size(companions) > 0 && i < probes->len; i++) {
        FmProbe *probe = fm_probe_at(probes, i);
        g_autofree char *holder = g_path_get_dirname(probe->source.files->path);
        if (g_hash_table_contains(companions, probe->source.files->path) ||
            g_hash_table_contains(companions, holder))
            probe->outcome = FM_PROBE_SKIPPED;
    }
}

static void take_sources(FmPool *pool, GArray *probes)
{
    size_t preview_bytes = 0;
    for (size_t i = 0; i < fm_pool_source_count(pool); i++)
        preview_bytes += fm_preview_bytes(fm_pool_source(pool, i)->preview);
    for (size_t i = 0; i < probes->len; i++) {
        FmProbe *probe = fm_probe_at(probes, i);
        if (!fm_probe_brings_items(probe))
            continue;
        preview_bytes += fm_preview_bytes(probe->source.preview);
        if (preview_bytes > PREVIEW_BYTES)
            g_clear_pointer(&probe->source.preview, g_array_unref);
        for (size_t j = 0; j < probe->item_count; j++)
            probe->items[j].source = pool->sources->len;
        g_array_append_vals(pool->items, probe->items, (guint)probe->item_count);
        g_array_append_val(pool->sources, probe->source);
        probe->source = (FmSource){0};
        fm_probe_clear(probe);
    }
}

static void introduce_scene(FmMaskFolder *masks, const FmPool *pool, const FmSource *scene)
{
    g_autofree char *path = fm_pool_file_path(pool, scene->files);
    fm_mask_folder_add_scene(masks, path);
}

/* The pool's scenes and the new ones. */
static void introduce_scenes(FmMaskFolder *masks, const FmPool *pool, GArray *probes)
{
    for (size_t i = 0; i < fm_pool_source_count(pool); i++)
        introduce_scene(masks, pool, fm_pool_source(pool, i));
    for (size_t i = 0; i < probes->len; i++)
        if (fm_probe_at(probes, i)->outcome == FM_PROBE_PENDING)
            introduce_scene(masks, pool, &fm_probe_at(probes, i)->source);
}

bool fm_pool_scan(FmPool *pool, const char *const *paths, const FmScanOptions *options,
                  const FmReporter *reporter, GError **error)
{
    g_autoptr(GArray) probes = g_array_new(false, false, sizeof(FmProbe));
    g_array_set_clear_func(probes, (GDestroyNotify)fm_probe_clear);
    g_autoptr(FmSourceIndex) index = fm_source_index_new(pool, false);
    FmScan scan = {pool, probes, paths[0], .index = index, .reporter = reporter};
    if (!resolve_rules(&scan, options, error))
        return false;

    struct stat status = {0};
    if (options->mask && stat(options->mask, &status) != 0)
        return fm_fail_errno(error, options->mask);
    g_autoptr(FmMaskFolder) masks = NULL;
    if (S_ISDIR(status.st_mode) && !(masks = fm_mask_folder_open(options->mask, error)))
        return false;
    const FmAreaOfInterest area = {options->mask, masks};
    scan.area = options->mask ? &area : NULL;
    const FmWalk walk = {.base = pool->base,
                         .except = {options->mask, options->embeddings, options->truth},
                         .reporter = reporter};
    g_autoptr(GArray) found = fm_walk(&walk, paths, error);
    if (!found)
        return false;
    if (pool->lacks_names)
        fm_bands_name_format_1(pool, pool);
    fm_probes_plan(&scan, found);
    fm_mask_filter_apply(probes);
    fm_set_aside_thermal_gaps(&scan);
    if (pool->bands.count != 1 || *pool->bands.bands->name) /* else any one band is a source */
        fm_bands_group(probes);
    fm_set_aside_by_header(probes);
    for (size_t i = 0; i < probes->len; i++)
        scan.sources += fm_probe_at(probes, i)->outcome == FM_PROBE_PENDING;
    if (masks)
        introduce_scenes(masks, pool, probes);
    /* A few arrays make a pool only if each holds many images. */
    scan.hint = fm_pool_array_hint(pool, scan.patch,
                                   scan.sources < FEW_FILES ? FM_ARRAY_RATHER_IMAGES
                                                            : FM_ARRAY_RATHER_IMAGE);
    if (!fm_regions_resolve(&scan, options, error) || !fm_probe_all(&scan, error))
        return false;
    skip_companions(probes);
    fm_set_aside_by_content(probes);

    const bool is_first = pool->bands.count == 0;
    const size_t before = fm_pool_source_count(pool);
    if (!fm_scan_report(&scan, error) || !fm_probes_settle_bands(&scan, error) ||
        !fm_probes_check_resolution(&scan, error))
        return false;
    take_sources(pool, probes);
    if (is_first) {
        pool->patch = scan.patch;
        pool->stride = scan.stride;
        pool->shown = g_strdup(options->bands);
        pool->nodata = g_strdup(options->nodata);
    }
    if (scan.regions && !fm_regions_replace_patches(&scan, before, error))
        return false;
    fm_scan_summary(pool, before, reporter);
    return true;
}
