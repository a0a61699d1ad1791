/* Arrays that give the true class of each image in an array of images. */
#include "base/file.h"
#include "raster/array.h"

#include <math.h>

bool fm_label_array_is_named(const char *path)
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

GPtrArray *fm_label_array_read(const char *path, GError **error)
{
    g_auto(FmArray) array = {0};
    if (!fm_array_read(path, &array, error))
        return NULL;
    if (array.rank != 1 && (array.rank != 2 || array.shape[1] != 1)) {
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: not an array of labels, which has one value per item", path);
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
