/* Scenes that come as one file per band.
 *
 * Files belong together when their paths are the same but for the band (and for Sentinel-2's
 * resolution, in the name and in the folder), each holds one georeferenced band, and they cover the
 * same ground. Where a band comes in several resolutions, the finest is used. */
#include "base/parallel.h"
#include "pool/bands.h"
#include "pool/scan/band_name.h"
#include "pool/scan/probe.h"

#include <math.h>

enum {
    CORNERS = 3 /* which fix a parallelogram */
};

typedef struct {
    FmProbe *probe;
    FmBandName name;
    bool is_band;
    double corners[CORNERS][2];
    double pixel; /* its size on the ground */
} Member;

typedef struct {
    const FmPool *pool;
    GPtrArray *families; /* arrays of the Members whose paths differ by band alone */
    FmSharedProgress progress;
} Grouping;

static bool is_sentinel_folder(const char *name)
{
    return g_str_has_prefix(name, "R10m/") || g_str_has_prefix(name, "R20m/") ||
           g_str_has_prefix(name, "R60m/");
}

/* What is the same for all the files of a scene. */
static char *scene_key(const char *path, const FmBandName *name)
{
    char *key = g_strdup_printf("%.*s*%s", (int)name->start, path, path + name->end);
    char *slash = strrchr(key, '/');
    const size_t length = strlen("R10m");
    if (slash && (size_t)(slash - key) >= length && is_sentinel_folder(slash - length))
        memset(slash - length, '*', length);
    return key;
}

static void measure(const FmPool *pool, Member *member)
{
    g_autofree char *path = fm_pool_file_path(pool, &member->probe->source.files[0]);
    g_autoptr(FmRaster) raster =
        fm_raster_open(&(FmOpening){path, FM_ARRAY_IMAGE, FM_NEED_ALL}, NULL);
    member->is_band = raster && raster->geo && raster->bands == 1;
    if (!member->is_band)
        return;
    const double *t = raster->geo->transform;
    for (size_t i = 0; i < CORNERS; i++) {
        const double x = i == 1 ? raster->width : 0, y = i == 2 ? raster->height : 0;
        member->corners[i][0] = t[0] + x * t[1] + y * t[2];
        member->corners[i][1] = t[3] + x * t[4] + y * t[5];
    }
    member->pixel = hypot(t[1], t[4]);
}

/* To within half of the larger pixel: Landsat's finest band is a quarter of one short. */
static bool same_ground(const Member *a, const Member *b)
{
    for (size_t i = 0; i < CORNERS; i++)
        for (size_t axis = 0; axis < 2; axis++)
            if (!(fabs(a->corners[i][axis] - b->corners[i][axis]) <= MAX(a->pixel, b->pixel) / 2))
                return false;
    return true;
}

static int compare_members(const void *a, const void *b)
{
    const Member *x = a, *y = b;
    if (x->name.order != y->name.order)
        return x->name.order < y->name.order ? -1 : 1;
    return (x->pixel > y->pixel) - (x->pixel < y->pixel);
}

/* Moves the files of the later members that cover the first one's ground into its probe. */
static void join(Member *members, size_t count)
{
    FmSource *scene = &members[0].probe->source;
    unsigned last = members[0].name.order;
    for (size_t i = 1; i < count; i++) {
        if (!members[i].is_band || !same_ground(&members[0], &members[i]))
            continue;
        members[i].is_band = false;
        if (members[i].probe->outcome == FM_PROBE_KNOWN)
            members[0].probe->outcome = FM_PROBE_KNOWN;
        members[i].probe->outcome = FM_PROBE_SKIPPED;
        if (members[i].name.order == last)
            continue;
        last = members[i].name.order;
        scene->files = g_renew(FmFile, scene->files, scene->file_count + 1);
        FmFile *file = &scene->files[scene->file_count++];
        *file = members[i].probe->source.files[0];
        file->path = g_strdup(file->path);
    }
}

static void group_family(const FmPool *pool, GArray *family)
{
    Member *members = (Member *)(void *)family->data;
    for (size_t i = 0; i < family->len; i++)
        measure(pool, &members[i]);
    g_array_sort(family, compare_members);
    for (size_t i = 0; i < family->len; i++)
        if (members[i].is_band)
            join(members + i, family->len - i);
}

static void group_families(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Grouping *grouping = data;
    for (size_t i = begin; i < end; i++)
        group_family(grouping->pool, grouping->families->pdata[i]);
    fm_shared_progress_advance(&grouping->progress, end - begin);
}

static char *product_name(const char *path)
{
    static const char pattern[] = "^(L[COTEM][0-9]{14}[A-Z]{3}[0-9]{2}"           /* a scene id */
                                  "|L[COTEM]0[0-9]_[A-Z0-9]{4}_[0-9]{6}_[0-9]{8}" /* a product id */
                                  "|T[0-9]{2}[A-Z]{3}_[0-9]{8}T[0-9]{6})";        /* a granule */
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, name, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

/* Quality masks and thumbnails come with a satellite's bands, under the same product name. */
static void set_extras_aside(GArray *probes)
{
    g_autoptr(GHashTable) products = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < probes->len; i++) {
        const FmSource *source = &fm_probe_at(probes, i)->source;
        char *product = source->file_count > 1 ? product_name(source->files[0].path) : NULL;
        if (product)
            g_hash_table_add(products, product);
    }
    for (size_t i = 0; g_hash_table_size(products) > 0 && i < probes->len; i++) {
        FmProbe *probe = fm_probe_at(probes, i);
        if (probe->outcome != FM_PROBE_PENDING || probe->source.file_count > 1)
            continue;
        g_autofree char *product = product_name(probe->source.files[0].path);
        if (product && g_hash_table_contains(products, product))
            probe->outcome = FM_PROBE_EXTRA;
    }
}

void fm_bands_group(const FmPool *pool, GArray *probes, const FmReporter *reporter)
{
    g_autoptr(GHashTable) families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) several = g_ptr_array_new();
    for (size_t i = 0; i < probes->len; i++) {
        Member member = {.probe = fm_probe_at(probes, i)};
        const char *path = member.probe->source.files[0].path;
        if (!fm_format_windowed(path) || !fm_band_name_find(path, &member.name))
            continue;
        g_autofree char *key = scene_key(path, &member.name);
        GArray *family = g_hash_table_lookup(families, key);
        if (!family) {
            family = g_array_new(false, false, sizeof(Member));
            g_hash_table_insert(families, g_steal_pointer(&key), family);
        }
        if (g_array_append_val(family, member)->len == 2)
            g_ptr_array_add(several, family);
    }

    Grouping grouping = {
        pool, several, {.reporter = reporter, .stage = "grouping", .total = several->len}};
    fm_parallel_for(several->len, 1, group_families, &grouping);
    set_extras_aside(probes);
}
