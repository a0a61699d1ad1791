#include "assess/truth.h"

#include "base/limits.h"
#include "base/text.h"
#include "import/label_transfer.h"
#include "learn/model.h"

/* One folder holds the class folders, as for import. Several may be the class folders themselves,
 * so there, and where the one has no folders in it, a file's class is the name of the folder that
 * it lies in. */
static bool read_folders(FmLabelFile *file, const FmPool *pool, const char *const *sources,
                         GError **error)
{
    return (!sources[1] && g_file_test(sources[0], G_FILE_TEST_IS_DIR) &&
            fm_label_file_read_folders(pool, sources[0], file, NULL)) ||
           fm_label_file_read_folders(pool, NULL, file, error);
}

static const char *class_of(const FmSite *site)
{
    return site->predicted || site->row.mixed || site->is_void ? NULL : site->row.class_name;
}

/* Each item's class, or NULL. In a class raster, purity takes the place of import's majority. */
static const char **name_items(const FmLabelFile *file, size_t items, double purity)
{
    const char **names = g_new0(const char *, items);
    for (size_t i = 0; i < file->rows->len; i++)
        names[g_array_index(file->rows, FmImportRow, i).item] =
            g_array_index(file->rows, FmImportRow, i).class_name;
    for (size_t item = 0; file->reference && item < items; item++) {
        const FmTally *tally = &file->reference->tallies[item];
        const FmSite *site =
            tally->leading == 0 ? NULL : fm_reference_site(file->reference, tally->site);
        const double share = site ? (double)tally->leading / tally->total : 0;
        if (site && (site->code || purity == 0))
            names[item] =
                purity == 0 || (share > FM_LEAST_PURITY && share >= purity) ? class_of(site) : NULL;
    }
    return names;
}

/* Adds the wanted classes among `names` that the truth lacks to its own, in natural order. Returns
 * the index there of each name, or FM_NO_CLASS. `only` is empty if all are wanted. */
static int32_t *number_classes(FmTruth *truth, const char **names, size_t count, GHashTable *only,
                               GHashTable *ignored)
{
    GPtrArray *classes = truth->names;
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal); /* from 1 */
    const size_t known = classes->len;
    for (size_t i = 0; i < known; i++)
        g_hash_table_add(numbers, classes->pdata[i]);
    for (size_t i = 0; i < count; i++)
        if (names[i] && !g_hash_table_contains(ignored, names[i]) &&
            (!g_hash_table_size(only) || g_hash_table_contains(only, names[i])) &&
            g_hash_table_add(numbers, (char *)names[i]))
            g_ptr_array_add(classes, (char *)names[i]);
    if (classes->len > known)
        qsort(classes->pdata + known, classes->len - known, sizeof(char *), fm_compare_class_names);
    for (guint i = 0; i < classes->len; i++)
        g_hash_table_insert(numbers, classes->pdata[i], GUINT_TO_POINTER(i + 1));
    int32_t *labels = g_new(int32_t, count);
    for (size_t i = 0; i < count; i++)
        labels[i] =
            names[i] ? GPOINTER_TO_INT(g_hash_table_lookup(numbers, names[i])) - 1 : FM_NO_CLASS;
    return labels;
}

/* Without a purity, pixels are scored, so the classes that only pixels have count too. */
static bool check_class_count(const FmTruth *truth, const char *origin,
                              const FmTruthOptions *options, GError **error)
{
    const size_t classes = truth->classes, all = options->purity > 0 ? classes : truth->names->len;
    if (all > FM_MAX_CLASSES)
        return fm_fail(error, FM_ERROR_LIMIT, "%s: has %s classes, and the limit is %s; %s", origin,
                       fm_text_count(all).text, fm_text_count(FM_MAX_CLASSES).text,
                       options->for_session ? "a mask must have one value or colour per class"
                                            : "choose some with --classes");
    if (classes >= (options->for_session ? 1 : 2))
        return true;
    const char *advice = options->only || options->ignored ? "leave more classes in"
                         : options->path
                             ? "check that it belongs to these sources"
                             : "put the images in one folder per class, or give --truth";
    return fm_fail(error, FM_ERROR_INPUT, "%s: gives %s%s; %s", origin,
                   classes ? "one class" : "no class",
                   options->for_session ? "" : ", and a simulation needs two", advice);
}

bool fm_truth_read(FmTruth *truth, const FmPool *pool, const char *const *sources,
                   const FmTruthOptions *options, GError **error)
{
    const FmLabelOptions reading = {options->file, .takes_exported_maps = true,
                                    .keeps_array_values = !options->for_session, options->reporter};
    FmLabelFile *file = &truth->file;
    if (options->path ? !fm_label_file_read(pool, options->path, &reading, file, error)
                      : !read_folders(file, pool, sources, error))
        return false;
    g_autoptr(GHashTable) only =
        fm_label_file_classes_named(file, options->only, "--classes", error);
    g_autoptr(GHashTable) ignored =
        only ? fm_label_file_classes_named(file, options->ignored, "--ignore", error) : NULL;
    if (!ignored)
        return false;

    truth->pool = pool;
    truth->items = fm_pool_size(pool);
    truth->names = g_ptr_array_new();
    g_autofree const char **by_item = name_items(file, truth->items, options->purity);
    truth->labels = number_classes(truth, by_item, truth->items, only, ignored);
    truth->classes = truth->names->len;

    truth->is_table = !file->reference;
    if (truth->is_table)
        file->reference = fm_cut_labels_new(pool, pool, NULL, file->rows, &(size_t){0});
    truth->sites = file->reference->sites->len;
    truth->is_raster = truth->sites > 0 && fm_reference_site(file->reference, 0)->code;
    g_autofree const char **by_site = g_new(const char *, truth->sites);
    for (size_t i = 0; i < truth->sites; i++)
        by_site[i] = class_of(fm_reference_site(file->reference, (int32_t)i));
    truth->site_labels = number_classes(truth, by_site, truth->sites, only, ignored);
    return check_class_count(truth, options->path ? options->path : sources[0], options, error);
}

bool fm_truth_pixels(const FmTruth *truth, size_t source, FmRect window, int32_t *classes,
                     GError **error)
{
    if (!fm_reference_read(truth->file.reference, source, window, classes, error))
        return false;
    /* A mask may have a value outside all items, which was not seen before. */
    for (size_t i = 0; i < (size_t)window.width * window.height; i++)
        classes[i] =
            (size_t)classes[i] < truth->sites ? truth->site_labels[classes[i]] : FM_NO_CLASS;
    return true;
}

void fm_truth_clear(FmTruth *truth)
{
    g_clear_pointer(&truth->labels, g_free);
    g_clear_pointer(&truth->names, g_ptr_array_unref);
    g_clear_pointer(&truth->site_labels, g_free);
    g_clear_pointer(&truth->pieces, g_hash_table_unref);
    fm_label_file_clear(&truth->file);
}

size_t *fm_truth_class_sizes(const FmTruth *truth)
{
    size_t *sizes = g_new0(size_t, truth->classes);
    for (size_t i = 0; i < truth->items; i++)
        if (truth->labels[i] >= 0)
            sizes[truth->labels[i]]++;
    return sizes;
}
