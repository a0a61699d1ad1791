/* Class rasters and masks as reference labels. One is open at a time. */
#include "base/text.h"
#include "import/lossy_masks.h"
#include "import/readers.h"
#include "pool/scan/mask_lookup.h"
#include "raster/gdal_module.h"

#include <math.h>

enum {
    MAX_VALUES = 1 << 16, /* room for the blends along the edges of a colour mask */
    TELLING_COLOURS = 2,  /* of a palette that export wrote */
};

typedef struct {
    FmReference reference;
    GPtrArray *paths; /* by source, for those that have sites */
    FmLegend legend;
    bool takes_exports;
    GHashTable *sites; /* by code and name, for all masks */

    size_t source;      /* whose mask is open */
    FmRaster *file;     /* or NULL */
    FmRaster *warped;   /* the same on the scene's grid, if it has another */
    char **categories;  /* the names that the file has for its values, or NULL */
    GArray *listed;     /* for a JPEG, the values that it had when it was saved; else NULL */
    GHashTable *values; /* -> their sites */
} Masks;

static void close_mask(Masks *masks)
{
    g_clear_pointer(&masks->file, fm_raster_free);
    g_clear_pointer(&masks->warped, fm_raster_free);
    g_clear_pointer(&masks->categories, g_strfreev);
    g_clear_pointer(&masks->listed, g_array_unref);
    g_hash_table_remove_all(masks->values);
}

static bool is_exported(const Masks *masks)
{
    const FmRaster *file = masks->file;
    bool has_our_colours = file->palette != NULL;
    for (int32_t id = UINT8_MAX - TELLING_COLOURS; id < UINT8_MAX; id++) /* which no class has */
        has_our_colours = has_our_colours && file->palette[id] == fm_class_colour(id);
    return file->is_class_map || has_our_colours || masks->legend.is_export;
}

static bool check_mask(const Masks *masks, const char *path, GError **error)
{
    const FmRaster *file = masks->file;
    if (file->rows ||
        (file->bands != 1 && (file->bands != FM_COLOURS || file->sample != FM_SAMPLE_U8)))
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: not a class mask, which has one band or 8-bit colours", path);
    return masks->takes_exports || !is_exported(masks) || fm_refuse_export(path, error);
}

/* NULL if the file has no place on the map. */
static FmRaster *open_placed(const char *path)
{
    g_autoptr(FmRaster) raster =
        fm_raster_open(&(FmOpening){.path = path, .hint = FM_ARRAY_IMAGE}, NULL);
    return raster && raster->geo ? g_steal_pointer(&raster) : NULL;
}

static bool is_on_grid(const FmRaster *mask, const FmSource *scene)
{
    bool same = mask->width == scene->width && mask->height == scene->height &&
                g_str_equal(mask->geo->crs, scene->geo->crs);
    for (size_t i = 0; i < G_N_ELEMENTS(mask->geo->transform); i++)
        same = same && mask->geo->transform[i] == scene->geo->transform[i];
    return same;
}

static bool open_mask(Masks *masks, size_t source, GError **error)
{
    close_mask(masks);
    masks->source = source;
    const char *path = masks->paths->pdata[source];
    const FmSource *scene = fm_pool_source(masks->reference.pool, source);
    masks->file = fm_raster_open(
        &(FmOpening){.path = path, .hint = FM_ARRAY_IMAGE, .need = FM_NEED_CLASSES}, error);
    if (!masks->file || !check_mask(masks, path, error))
        return false;
    if (masks->file->is_lossy &&
        !(masks->listed = fm_lossy_mask_values(&masks->legend, masks->file, path, error)))
        return false;
    const FmGdal *gdal = fm_format_windowed(path) ? fm_gdal_load(path, NULL) : NULL;
    masks->categories = gdal ? gdal->read_categories(path) : NULL;

    g_autoptr(FmRaster) placed = scene->geo ? open_placed(path) : NULL;
    if (placed && !is_on_grid(placed, scene)) {
        gdal = fm_gdal_load(path, error);
        masks->warped =
            gdal ? gdal->open_area(path, scene->geo, scene->width, scene->height, error) : NULL;
        return masks->warped != NULL;
    }
    return (masks->file->width == scene->width && masks->file->height == scene->height) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: is %u by %u pixels, and %s is %u by %u; give a mask of that size", path,
                   masks->file->width, masks->file->height, scene->files[0].path, scene->width,
                   scene->height);
}

/* A class without a name is called by its value or colour. An index stands for its colour: one set
 * of masks may mix both kinds, and palettes differ. Not so in a land-cover map, whose values are
 * its codes, nor where the palette is black or a ramp of greys. */
static bool add_site(Masks *masks, int32_t value, int32_t *site, GError **error)
{
    const char *path = masks->paths->pdata[masks->source];
    const FmLegend *legend = &masks->legend;
    const uint32_t *palette = masks->file->palette;
    const bool coloured = masks->file->bands == FM_COLOURS;
    const bool indexed = palette && value < FM_PALETTE_SIZE;
    const bool by_colour =
        coloured || (indexed && !fm_format_windowed(path) && (palette[0] | palette[1]) > 0x010101);
    const uint32_t rgb = indexed ? palette[value] : (uint32_t)value;
    const bool grey = coloured && !legend->is_export && rgb == (rgb & UINT8_MAX) * 0x010101;
    g_autofree char *number = g_strdup_printf("%d", grey ? value & UINT8_MAX : value);
    g_autofree char *colour = g_strdup_printf("#%06X", rgb);

    const bool listed = masks->categories && (guint)value < g_strv_length(masks->categories);
    const char *name = listed && *masks->categories[value] ? masks->categories[value] : NULL;
    if (!name && (by_colour || (indexed && !legend->is_export)))
        name = g_hash_table_lookup(legend->names, colour);
    if (!name && (!coloured || grey))
        name = g_hash_table_lookup(legend->names, number);
    if (!name && !coloured && value == UINT8_MAX && is_exported(masks))
        name = ""; /* no class, which a PNG cannot declare as nodata */
    if (!name && legend->is_export)
        return fm_legend_unlisted(legend, path, coloured ? colour : number, error);
    const char *code = g_intern_string(by_colour ? colour + 1 : number);
    g_autofree char *clean = name ? fm_text_clean_name(name, "class", NULL) : NULL;
    const FmImportRow row = {.class_name = clean ? g_intern_string(clean) : code,
                             .class_id = -1,
                             .confidence = -1,
                             .marked_human = true};
    g_autofree char *key = g_strdup_printf("%s %s", code, name ? name : code);
    void *known;
    if (!g_hash_table_lookup_extended(masks->sites, key, NULL, &known)) {
        known = GUINT_TO_POINTER(masks->reference.sites->len);
        g_hash_table_insert(masks->sites, g_steal_pointer(&key), known);
        fm_reference_add_site(&masks->reference,
                              (FmSite){row, .code = code, .is_void = name && !*name});
    }
    *site = name && !*name ? FM_NO_SITE : GPOINTER_TO_INT(known);
    return true;
}

static bool find_site(Masks *masks, const float *pixel, int32_t *site, GError **error)
{
    const char *path = masks->paths->pdata[masks->source];
    if (*pixel != floorf(*pixel))
        return fm_fail(error, FM_ERROR_INPUT, "%s: not a class mask: %g is no whole number", path,
                       (double)*pixel);
    if (g_hash_table_size(masks->values) > MAX_VALUES)
        return fm_fail(error, FM_ERROR_LIMIT, "%s: not a class mask: it has over %s values", path,
                       fm_text_count(MAX_VALUES).text);
    int32_t value =
        masks->file->bands == FM_COLOURS
            ? (int32_t)fm_colour_pack((uint8_t)pixel[0], (uint8_t)pixel[1], (uint8_t)pixel[2])
            : (int32_t)*pixel;
    if (masks->listed)
        value = fm_lossy_mask_restore(masks->listed, value);
    void *found = GINT_TO_POINTER(FM_NO_SITE);
    const bool is_new = value >= 0 && !g_hash_table_lookup_extended(
                                          masks->values, GINT_TO_POINTER(value), NULL, &found);
    *site = GPOINTER_TO_INT(found);
    if (is_new && !add_site(masks, value, site, error))
        return false;
    if (is_new)
        g_hash_table_insert(masks->values, GINT_TO_POINTER(value), GINT_TO_POINTER(*site));
    return true;
}

/* Nodata and values below zero have no site. */
static bool draw(FmReference *reference, size_t source, FmRect window, int32_t *sites,
                 GError **error)
{
    Masks *masks = (Masks *)reference;
    g_auto(FmImage) image = {0};
    if (((!masks->file || masks->source != source) && !open_mask(masks, source, error)) ||
        !fm_raster_read(masks->warped ? masks->warped : masks->file, 0, window, &image, error)) {
        close_mask(masks);
        return false;
    }
    g_autofree float *line = g_new(float, image.width *image.bands);
    float last[FM_COLOURS] = {-1};
    int32_t site = FM_NO_SITE;
    for (size_t y = 0, at = 0; y < image.height; y++) {
        fm_image_floats(&image, at * image.bands, 1, image.width * image.bands, line);
        for (size_t x = 0; x < image.width; x++, at++) {
            const float *pixel = line + x * image.bands;
            if ((image.valid && !image.valid[at]) || !(*pixel >= 0 && *pixel < (float)INT32_MAX))
                continue;
            bool same = true;
            for (size_t band = 0; band < image.bands; band++) {
                same &= last[band] == pixel[band];
                last[band] = pixel[band];
            }
            if (!same && !find_site(masks, pixel, &site, error))
                return false;
            sites[at] = site;
        }
    }
    return true;
}

static void close_masks(FmReference *reference)
{
    Masks *masks = (Masks *)reference;
    close_mask(masks);
    g_ptr_array_unref(masks->paths);
    g_hash_table_unref(masks->values);
    g_hash_table_unref(masks->sites);
    fm_legend_clear(&masks->legend);
}

/* One file with a place on the map serves every scene that has one. Otherwise a scene's mask is
 * named as it is, and is none of the pool's own files. */
static bool find_masks(Masks *masks, const char *path, GError **error)
{
    const FmPool *pool = masks->reference.pool;
    const size_t count = fm_pool_source_count(pool);
    const bool is_file = !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(FmRaster) placed = is_file && count > 1 ? open_placed(path) : NULL;
    g_autoptr(FmMaskFolder) folder = fm_mask_folder_open(path, NULL);
    g_autoptr(GHashTable) own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) scenes = g_ptr_array_new_with_free_func(g_free);
    for (size_t s = 0; s < count; s++) {
        g_ptr_array_add(scenes, fm_pool_file_path(pool, fm_pool_source(pool, s)->files));
        g_hash_table_add(own, fm_path_absolute(scenes->pdata[s]));
        if (folder)
            fm_mask_folder_add_scene(folder, scenes->pdata[s]);
    }
    for (size_t s = 0; s < count; s++) {
        const char *mask = is_file && (count == 1 || (placed && fm_pool_source(pool, s)->geo))
                               ? path
                           : folder ? fm_mask_folder_find(folder, scenes->pdata[s], NULL)
                                    : NULL;
        g_autofree char *real = mask ? fm_path_absolute(mask) : NULL;
        masks->reference.has_sites[s] = mask && !g_hash_table_contains(own, real);
        g_ptr_array_add(masks->paths, g_strdup(mask));
    }
    return memchr(masks->reference.has_sites, true, count) ||
           fm_wrong_reader(error,
                           "%s: not a class mask of these scenes, which is another file that is "
                           "named as its scene is or lies on their map",
                           path);
}

bool fm_read_class_rasters(FmRowCollector *collector, GError **error)
{
    const FmPool *pool = collector->pool;
    const FmLabelOptions *options = collector->options;
    const char *path = collector->path;
    Masks *masks = fm_reference_new(sizeof *masks, pool);
    FmReference *reference = collector->labels->reference = &masks->reference;
    reference->draw = draw;
    reference->close = close_masks;
    masks->paths = g_ptr_array_new_with_free_func(g_free);
    masks->values = g_hash_table_new(NULL, NULL);
    masks->sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    masks->takes_exports = options->takes_exported_maps;
    g_autofree char *folder =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    if (!find_masks(masks, path, error) || !fm_legend_read(&masks->legend, folder, error))
        return false;

    size_t without = 0;
    for (size_t source = 0; source < fm_pool_source_count(pool); source++)
        without += !reference->has_sites[source];
    if (without > 0)
        fm_reporter_note(
            options->reporter,
            "%s scene%s passed over: no one mask is theirs by its name and its folders",
            fm_text_count(without).text, fm_text_plural(without));
    if (masks->legend.path)
        fm_reporter_note(options->reporter, "The masks' classes are named by %s",
                         masks->legend.path);
    return true;
}
