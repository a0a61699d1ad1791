#include "assess/truth_names.h"

#include "base/text.h"
#include "import/label_file.h"
#include "raster/label_array.h"
#include "raster/raster.h"

enum {
    TEXT_BLOCK = 1024
};

void fm_truth_names_set(FmTruthNames *by_item, size_t item, const char *name)
{
    by_item->of_item[item] = g_string_chunk_insert_const(by_item->text, name);
}

static bool from_labels(FmTruthNames *by_item, const FmPool *pool, const char *path, GError **error)
{
    g_auto(FmLabelFile) labels = {0};
    if (!fm_label_file_read(pool, path, &labels, error))
        return false;
    for (size_t i = 0; i < labels.rows->len; i++) {
        const FmImportRow *row = &g_array_index(labels.rows, FmImportRow, i);
        if (row->class_name)
            fm_truth_names_set(by_item, row->item, row->class_name);
    }
    return true;
}

static bool from_array(FmTruthNames *by_item, size_t items, const char *path, GError **error)
{
    g_autoptr(GPtrArray) labels = fm_label_array_read(path, error);
    if (!labels)
        return false;
    if (labels->len != items)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: has %s labels, and the pool has %s items; give one label per item",
                       path, fm_text_count(labels->len).text, fm_text_count(items).text);
    for (size_t i = 0; i < items; i++)
        fm_truth_names_set(by_item, i, labels->pdata[i]);
    return true;
}

static void from_own_folders(FmTruthNames *by_item, const FmPool *pool)
{
    for (size_t source = 0; source < fm_pool_source_count(pool); source++) {
        g_autofree char *parent = g_path_get_dirname(fm_pool_source(pool, source)->files[0].path);
        g_autofree char *folder = g_canonicalize_filename(parent, fm_pool_base(pool));
        g_autofree char *name = g_filename_display_basename(folder);
        size_t item, end;
        for (fm_pool_source_items(pool, source, &item, &end); item < end; item++)
            fm_truth_names_set(by_item, item, name);
    }
}

/* One folder holds the class folders, as for import. Several may be the class folders themselves,
 * so there, and where the one has no folders in it, a file's class is the name of the folder that
 * it lies in. */
static void from_folders(FmTruthNames *by_item, const FmPool *pool, const char *const *sources)
{
    const bool one_folder = !sources[1] && g_file_test(sources[0], G_FILE_TEST_IS_DIR);
    if (!one_folder || !from_labels(by_item, pool, sources[0], NULL))
        from_own_folders(by_item, pool);
}

/* A folder holds masks if the pool is cut from scenes, and else class folders. */
static bool holds_masks(const FmPool *pool, const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? fm_pool_source(pool, 0)->patch > 0
                                                 : fm_format_known(path);
}

bool fm_truth_names_read(FmTruthNames *by_item, const FmPool *pool, const char *const *sources,
                         const FmTruthOptions *options, GError **error)
{
    by_item->of_item = g_new0(const char *, fm_pool_size(pool));
    by_item->text = g_string_chunk_new(TEXT_BLOCK);
    if (!options->path) {
        from_folders(by_item, pool, sources);
        return true;
    }
    if (fm_label_array_is_named(options->path))
        return from_array(by_item, fm_pool_size(pool), options->path, error);
    return holds_masks(pool, options->path)
               ? fm_truth_names_from_masks(by_item, pool, options, error)
               : from_labels(by_item, pool, options->path, error);
}

void fm_truth_names_clear(FmTruthNames *by_item)
{
    g_clear_pointer(&by_item->of_item, g_free);
    g_clear_pointer(&by_item->text, g_string_chunk_free);
}
