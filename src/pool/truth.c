#include "pool/truth.h"

#include "pool/array.h"
#include "pool/file.h"
#include "pool/image.h"
#include "pool/raster.h"
#include "pool/walk.h"

#include <math.h>

struct FmMaskFolder {
    char *path;
    GHashTable *masks; /* a name without extension -> an array of absolute paths */
};

bool fm_truth_is_array(const char *path)
{
    return fm_path_ends_in(path, ".npy .npy.gz .idx .idx.gz ubyte ubyte.gz");
}

/* NULL if it is not a label. */
static char *label_at(const FmArray *array, size_t offset)
{
    if (array->kind != FM_NUMBER_TEXT) {
        const double number = fm_array_number(array, offset);
        return isfinite(number) && number == floor(number) ? g_strdup_printf("%.0f", number + 0.0)
                                                           : NULL;
    }
    const size_t length = array->size / sizeof(gunichar);
    g_autofree gunichar *text = g_memdup2(array->data + offset, array->size);
    for (size_t i = 0; i < length; i++) {
        text[i] = array->big_endian ? GUINT32_FROM_BE(text[i]) : text[i];
        if (!g_unichar_validate(text[i]))
            return NULL;
    }
    return g_ucs4_to_utf8(text, (glong)length, NULL, NULL, NULL);
}

GPtrArray *fm_truth_read_labels(const char *path, GError **error)
{
    g_auto(FmArray) array = {0};
    if (!fm_array_read(path, &array, error))
        return NULL;
    if (array.rank != 1 && (array.rank != 2 || array.shape[1] != 1)) {
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: not an array of labels, which has one value an item", path);
        return NULL;
    }
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row < array.shape[0]; row++) {
        char *label = label_at(&array, row * array.steps[0]);
        if (!label) {
            g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                        "%s: row %zu is neither a whole number nor a name", path, row);
            return NULL;
        }
        g_ptr_array_add(labels, label);
    }
    return g_steal_pointer(&labels);
}

static uint32_t class_at(const FmImage *image, size_t pixel)
{
    if (image->valid && !image->valid[pixel])
        return FM_MASK_FILL;
    if (image->bands == FM_COLOURS) {
        const uint8_t *colour = (const uint8_t *)image->data + pixel * FM_COLOURS;
        return fm_colour_pack(colour[0], colour[1], colour[2]);
    }
    float value;
    fm_image_floats(image, pixel, 1, 1, &value);
    return value >= 0 && value < (float)INT32_MAX ? (uint32_t)value : FM_MASK_FILL;
}

bool fm_class_mask_read(const char *path, FmClassMask *mask, GError **error)
{
    g_autoptr(FmRaster) raster =
        fm_raster_open(&(FmOpening){path, FM_ARRAY_IMAGE, FM_NEED_CLASSES}, error);
    if (!raster)
        return false;
    const bool coloured = raster->bands == FM_COLOURS && raster->sample == FM_SAMPLE_U8;
    if (raster->rows || (raster->bands != 1 && !coloured))
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: not a class mask, which has one band or 8-bit colours", path);

    g_auto(FmImage) image = {.width = raster->width, .height = raster->height};
    if (!fm_image_check_decodable(&image, path, error) ||
        !fm_raster_read(raster, 0, fm_image_rect(&image), &image, error))
        return false;
    const size_t pixels = image.width * image.height;
    *mask = (FmClassMask){image.width, image.height, coloured, g_new(uint32_t, pixels),
                          g_steal_pointer(&raster->palette)};
    for (size_t i = 0; i < pixels; i++)
        mask->values[i] = class_at(&image, i);
    return true;
}

void fm_class_mask_clear(FmClassMask *mask)
{
    g_free(mask->values);
    g_free(mask->palette);
    *mask = (FmClassMask){0};
}

/* A file's name without folder, extensions of images, and "_mask". */
static char *stem_of(const char *path)
{
    char *stem = g_path_get_basename(path);
    for (char *dot; fm_format_known(stem) && (dot = strrchr(stem, '.'));)
        *dot = '\0';
    if (fm_path_ends_in(stem, "_mask -mask .mask"))
        stem[strlen(stem) - strlen("_mask")] = '\0';
    return stem;
}

FmMaskFolder *fm_mask_folder_open(const char *path, GError **error)
{
    g_autoptr(GArray) found =
        fm_walk(&(FmWalk){.base = "/"}, (const char *const[]){path, NULL}, error);
    if (!found)
        return NULL;
    FmMaskFolder *folder = g_new(FmMaskFolder, 1);
    folder->path = g_strdup(path);
    folder->masks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < found->len; i++) {
        FmFile *file = &g_array_index(found, FmFound, i).file;
        g_autofree char *stem = stem_of(file->path);
        GPtrArray *paths = g_hash_table_lookup(folder->masks, stem);
        if (!paths) {
            paths = g_ptr_array_new_with_free_func(g_free);
            g_hash_table_insert(folder->masks, g_steal_pointer(&stem), paths);
        }
        g_ptr_array_add(paths, g_strconcat("/", file->path, NULL));
    }
    return folder;
}

void fm_mask_folder_free(FmMaskFolder *folder)
{
    if (!folder)
        return;
    g_hash_table_unref(folder->masks);
    g_free(folder->path);
    g_free(folder);
}

/* The folder names that two absolute paths have in common. Calling itself a mask breaks a tie. */
static size_t kinship(const char *scene, const char *mask)
{
    g_auto(GStrv) ours = g_strsplit(scene, "/", -1);
    g_auto(GStrv) theirs = g_strsplit(mask, "/", -1);
    size_t common = 0;
    bool called_so = false;
    for (char **name = theirs; *name; name++) {
        if (g_strv_contains((const char *const *)ours, *name))
            common += name[1] != NULL;
        else
            called_so |= g_regex_match_simple("mask|label|truth|annot", *name,
                                              G_REGEX_CASELESS | G_REGEX_RAW, 0);
    }
    return 2 * common + called_so;
}

const char *fm_mask_folder_find(const FmMaskFolder *folder, const char *scene, GError **error)
{
    g_autofree char *stem = stem_of(scene);
    g_autofree char *scene_path = fm_path_absolute(scene);
    const GPtrArray *paths = g_hash_table_lookup(folder->masks, stem);
    const char *best = NULL, *tie = NULL;
    size_t best_kinship = 0;
    for (size_t i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const size_t common = kinship(scene_path, path);
        if (strcmp(path, scene_path) == 0 || common < best_kinship)
            continue;
        tie = common == best_kinship ? best : NULL;
        best = path;
        best_kinship = common;
    }
    if (!best)
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: there is no mask for it under %s; name one %s.png", scene, folder->path,
                    stem);
    else if (tie)
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: both %s and %s could be its mask; remove one", scene, tie, best);
    return tie ? NULL : best;
}
