/* Labels from the names of the folders that the pool's files lie in. */
#include "import/readers.h"

#include <stdlib.h>

/* The name of the folder just below `top` on the way to `folder`, or NULL if there is none. Folders
 * are compared by what they are, not by name, so links may lead to either. */
static char *class_of(const char *folder, const char *top)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    if (g_str_equal(parent, folder))
        return NULL;
    g_autofree char *real = realpath(parent, NULL);
    return g_strcmp0(real, top) == 0 ? g_path_get_basename(folder) : class_of(parent, top);
}

static bool label_source(FmRowCollector *collector, const FmPool *pool, size_t source,
                         const char *class_name, GError **error)
{
    FmEntry entry = fm_headings_entry(&(FmHeadings){0}, NULL, 0, source + 1);
    entry.cells[FM_CELL_CLASS] = class_name;
    entry.cells[FM_CELL_ORIGIN] = "human";
    size_t first, end;
    fm_pool_source_items(pool, source, &first, &end);
    for (uint32_t id = (uint32_t)first; id < end; id++)
        if (!fm_collector_add_to(collector, &entry, &id, 1, error))
            return false;
    return true;
}

bool fm_read_folders(FmRowCollector *collector, const FmPool *pool, const char *folder,
                     GError **error)
{
    g_autofree char *top = realpath(folder, NULL);
    if (!top)
        return fm_fail_errno(error, folder);
    g_autoptr(GHashTable) classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t s = 0; s < fm_pool_source_count(pool); s++) {
        /* A link to a file counts where the link is. */
        g_autofree char *path = fm_pool_file_path(pool, fm_pool_source(pool, s)->files);
        g_autofree char *parent = g_path_get_dirname(path);
        if (!g_hash_table_contains(classes, parent))
            g_hash_table_insert(classes, g_strdup(parent), class_of(parent, top));
        const char *class_name = g_hash_table_lookup(classes, parent);
        if (class_name && !label_source(collector, pool, s, class_name, error))
            return false;
    }
    return true;
}
