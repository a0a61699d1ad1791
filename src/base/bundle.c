#include "base/bundle.h"

#include <float.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

struct FmBundle {
    GTree *arrays; /* name -> GBytes */
};

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

FmBundle *fm_bundle_new(void)
{
    FmBundle *bundle = g_new(FmBundle, 1);
    bundle->arrays = g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_bytes_unref);
    return bundle;
}

void fm_bundle_free(FmBundle *bundle)
{
    if (!bundle)
        return;
    g_tree_unref(bundle->arrays);
    g_free(bundle);
}

void fm_bundle_copy(FmBundle *bundle, const char *name, const void *data, size_t size)
{
    g_tree_insert(bundle->arrays, g_strdup(name), g_bytes_new(data, size));
}

void fm_bundle_lend(FmBundle *bundle, const char *name, const void *data, size_t size)
{
    g_tree_insert(bundle->arrays, g_strdup(name), g_bytes_new_static(data, size));
}

void fm_bundle_give(FmBundle *bundle, const char *name, void *data, size_t size)
{
    g_tree_insert(bundle->arrays, g_strdup(name), g_bytes_new_take(data, size));
}

void fm_bundle_lend_matrix(FmBundle *bundle, const char *name, const FmMatrix *matrix)
{
    g_autofree char *shape_name = g_strconcat(name, ".shape", NULL);
    const uint64_t shape[] = {matrix->rows, matrix->columns};
    fm_bundle_copy(bundle, shape_name, shape, sizeof shape);
    fm_bundle_lend(bundle, name, matrix->data, matrix->rows * matrix->columns * sizeof(float));
}

bool fm_bundle_each(const FmBundle *bundle, FmBundleVisitor *visit, void *data)
{
    for (GTreeNode *node = g_tree_node_first(bundle->arrays); node; node = g_tree_node_next(node)) {
        size_t size;
        const void *bytes = g_bytes_get_data(g_tree_node_value(node), &size);
        if (!visit(data, g_tree_node_key(node), bytes, size))
            return false;
    }
    return true;
}

bool fm_bundle_has(const FmBundle *bundle, const char *name)
{
    return g_tree_lookup(bundle->arrays, name) != NULL;
}

size_t fm_bundle_size(const FmBundle *bundle, const char *name)
{
    GBytes *bytes = g_tree_lookup(bundle->arrays, name);
    return bytes ? g_bytes_get_size(bytes) : 0;
}

void *fm_bundle_take(FmBundle *bundle, const char *name, size_t count, size_t element_size,
                     GError **error)
{
    GBytes *bytes = g_tree_lookup(bundle->arrays, name);
    size_t size;
    if (!bytes || !g_size_checked_mul(&size, count, element_size) ||
        size != g_bytes_get_size(bytes)) {
        fm_bundle_damaged(error, name);
        return NULL;
    }
    g_bytes_ref(bytes);
    g_tree_remove(bundle->arrays, name);
    void *data = g_bytes_unref_to_data(bytes, &size); /* copies only what was lent */
    return data ? data : g_malloc(1);
}

bool fm_bundle_read(FmBundle *bundle, const char *name, void *out, size_t size, GError **error)
{
    g_autofree void *data = fm_bundle_take(bundle, name, size, 1, error);
    if (data)
        memcpy(out, data, size);
    return data != NULL;
}

bool fm_bundle_take_matrix(FmBundle *bundle, const char *name, FmMatrix *matrix, GError **error)
{
    g_autofree char *shape_name = g_strconcat(name, ".shape", NULL);
    uint64_t shape[2];
    if (!fm_bundle_read(bundle, shape_name, shape, sizeof shape, error))
        return false;
    if (shape[0] > UINT32_MAX || shape[1] > UINT32_MAX)
        return fm_bundle_damaged(error, shape_name);

    const size_t count = shape[0] * shape[1];
    g_autofree float *data = fm_bundle_take(bundle, name, count, sizeof(float), error);
    if (!data)
        return false;
    if (!fm_floats_within(data, count, FLT_MAX))
        return fm_bundle_damaged(error, name);
    *matrix = (FmMatrix){shape[0], shape[1], g_steal_pointer(&data)};
    return true;
}
