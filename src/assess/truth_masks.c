/* The classes of patches, from masks that give the class of every pixel of their scenes. */
#include "assess/truth_names.h"
#include "pool/scan/mask_folder.h"
#include "raster/class_mask.h"

/* The Boyer-Moore majority vote, which finds the value that covers more than half, if there is one.
 */
static uint32_t majority_value(const FmClassMask *mask, FmRect rect)
{
    uint32_t leader = FM_MASK_NODATA;
    size_t lead = 0;
    for (size_t y = rect.y; y < rect.y + rect.height; y++) {
        const uint32_t *row = mask->values + y * mask->width + rect.x;
        for (size_t x = 0; x < rect.width; x++) {
            leader = lead ? leader : row[x];
            lead = row[x] == leader ? lead + 1 : lead - 1;
        }
    }
    return leader;
}

static double share_of(const FmClassMask *mask, FmRect rect, uint32_t value)
{
    size_t count = 0;
    for (size_t y = rect.y; y < rect.y + rect.height; y++)
        for (size_t x = rect.x; x < rect.x + rect.width; x++)
            count += mask->values[y * mask->width + x] == value;
    return (double)count / rect.width / rect.height;
}

/* An index stands for its colour: one set of masks may mix both kinds, and palettes differ. */
static char *name_of(const FmClassMask *mask, uint32_t value)
{
    if (mask->palette && value <= UINT8_MAX)
        return g_strdup_printf("%06X", mask->palette[value]);
    return g_strdup_printf(mask->coloured ? "%06X" : "%u", value);
}

static bool name_scene(FmTruthNames *by_item, const FmPool *pool, size_t source, const char *path,
                       double purity, GError **error)
{
    g_auto(FmClassMask) mask = {0};
    if (!fm_class_mask_read(path, &mask, error))
        return false;
    const FmSource *scene = fm_pool_source(pool, source);
    if (mask.width != scene->width || mask.height != scene->height)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: is %zu by %zu pixels, and %s is %u by %u; give a mask of that size",
                       path, mask.width, mask.height, scene->files[0].path, scene->width,
                       scene->height);

    size_t item, end;
    for (fm_pool_source_items(pool, source, &item, &end); item < end; item++) {
        const FmRect rect = fm_pool_item_rect(pool, item);
        const uint32_t value = majority_value(&mask, rect);
        const double share = share_of(&mask, rect, value);
        if (value != FM_MASK_NODATA && share > FM_LEAST_PURITY && share >= purity) {
            g_autofree char *name = name_of(&mask, value);
            fm_truth_names_set(by_item, item, name);
        }
    }
    return true;
}

bool fm_truth_names_from_masks(FmTruthNames *by_item, const FmPool *pool,
                               const FmTruthOptions *options, GError **error)
{
    const size_t scenes = fm_pool_source_count(pool);
    if (scenes == 1 && !g_file_test(options->path, G_FILE_TEST_IS_DIR))
        return name_scene(by_item, pool, 0, options->path, options->purity, error);

    g_autoptr(FmMaskFolder) folder = fm_mask_folder_open(options->path, error);
    for (size_t source = 0; folder && source < scenes; source++) {
        const char *path =
            fm_mask_folder_find(folder, fm_pool_source(pool, source)->files[0].path, error);
        if (!path || !name_scene(by_item, pool, source, path, options->purity, error))
            return false;
    }
    return folder != NULL;
}
