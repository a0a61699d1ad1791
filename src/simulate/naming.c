#include "simulate/naming.h"

#include "import/labels.h"

enum {
    TEXT_BLOCK = 1024
};

static void name_item(FmNaming *naming, size_t item, const char *name)
{
    naming->of_item[item] = g_string_chunk_insert_const(naming->text, name);
}

static bool from_labels(FmNaming *naming, const FmPool *pool, const char *path, GError **error)
{
    g_auto(FmLabels) labels = {0};
    if (!fm_labels_read(pool, path, &labels, error))
        return false;
    for (size_t i = 0; i < labels.rows->len; i++) {
        const FmIntakeRow *row = &g_array_index(labels.rows, FmIntakeRow, i);
        if (row->class_name)
            name_item(naming, row->item, row->class_name);
    }
    return true;
}

static void from_own_folders(FmNaming *naming, const FmPool *pool)
{
    for (size_t source = 0; source < fm_pool_source_count(pool); source++) {
        g_autofree char *parent = g_path_get_dirname(fm_pool_source(pool, source)->files[0].path);
        g_autofree char *folder = g_canonicalize_filename(parent, fm_pool_base(pool));
        g_autofree char *name = g_filename_display_basename(folder);
        size_t item, end;
        for (fm_pool_source_items(pool, source, &item, &end); item < end; item++)
            name_item(naming, item, name);
    }
}

/* One folder holds the class folders, as for import. Several may be the class folders themselves,
 * so there, and where the one has no folders in it, a file's class is the folder that it lies in.
 */
static void from_folders(FmNaming *naming, const FmPool *pool, const char *const *sources)
{
    const bool one_folder = !sources[1] && g_file_test(sources[0], G_FILE_TEST_IS_DIR);
    if (!one_folder || !from_labels(naming, pool, sources[0], NULL))
        from_own_folders(naming, pool);
}

bool fm_naming_read(FmNaming *naming, const FmPool *pool, const char *const *sources,
                    const FmTruthOptions *options, GError **error)
{
    naming->of_item = g_new0(const char *, fm_pool_size(pool));
    naming->text = g_string_chunk_new(TEXT_BLOCK);
    if (!options->path) {
        from_folders(naming, pool, sources);
        return true;
    }
    return from_labels(naming, pool, options->path, error);
}

void fm_naming_clear(FmNaming *naming)
{
    g_clear_pointer(&naming->of_item, g_free);
    g_clear_pointer(&naming->text, g_string_chunk_free);
}
