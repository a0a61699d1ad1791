/* Rasters of one band and one footprint, as one raster on the finest grid among them. A coarser
 * band gives each pixel the value under its centre, so the result does not depend on the window. */
#include "pool/image.h"
#include "pool/internal.h"

typedef struct {
    FmRaster raster;
    GPtrArray *layers;
} Stack;

/* The pixel of `coarse` in a line that lies under the centre of pixel `at` of `fine`. */
static uint32_t under(size_t at, size_t fine, size_t coarse)
{
    return (uint32_t)((2 * at + 1) * coarse / (2 * fine));
}

static FmRect window_of_layer(const FmRaster *stack, const FmRaster *layer, FmRect window)
{
    const uint32_t x = under(window.x, stack->width, layer->width);
    const uint32_t y = under(window.y, stack->height, layer->height);
    return (FmRect){x, y, under(window.x + window.width - 1, stack->width, layer->width) - x + 1,
                    under(window.y + window.height - 1, stack->height, layer->height) - y + 1};
}

static void store(FmImage *image, size_t index, float value)
{
    if (image->sample == FM_SAMPLE_F32)
        ((float *)image->data)[index] = value;
    else if (image->sample == FM_SAMPLE_U8)
        ((uint8_t *)image->data)[index] = (uint8_t)value;
    else
        ((uint16_t *)image->data)[index] = (uint16_t)(int)value;
}

static bool read_layer(const Stack *stack, size_t band, FmRect window, FmImage *image,
                       GError **error)
{
    const FmRaster *whole = &stack->raster;
    FmRaster *layer = stack->layers->pdata[band];
    const FmRect part = window_of_layer(whole, layer, window);
    g_auto(FmImage) values = {0};
    if (!fm_raster_read(layer, 0, part, &values, error))
        return false;

    g_autofree uint32_t *columns = g_new(uint32_t, image->width);
    for (size_t x = 0; x < image->width; x++)
        columns[x] = under(window.x + x, whole->width, layer->width) - part.x;
    g_autofree float *line = g_new(float, values.width);
    uint8_t *valid = values.valid ? fm_image_validity(image) : NULL;
    for (size_t y = 0; y < image->height; y++) {
        const size_t start =
            (under(window.y + y, whole->height, layer->height) - part.y) * values.width;
        fm_image_floats(&values, start, 1, values.width, line);
        for (size_t x = 0; x < image->width; x++)
            store(image, (y * image->width + x) * image->bands + band, line[columns[x]]);
        for (size_t x = 0; valid && x < image->width; x++)
            valid[y * image->width + x] &= values.valid[start + columns[x]] != 0;
    }
    return true;
}

static bool read_stack(FmRaster *raster, G_GNUC_UNUSED uint32_t row, FmRect window, FmImage *image,
                       GError **error)
{
    *image = (FmImage){window.width, window.height, raster->bands, raster->sample, NULL, NULL};
    bool ok = fm_image_allocate(image, "a scene", error);
    for (size_t band = 0; ok && band < raster->bands; band++)
        ok = read_layer((Stack *)raster, band, window, image, error);
    if (!ok)
        fm_image_clear(image);
    return ok;
}

static void close_stack(FmRaster *raster)
{
    g_ptr_array_unref(((Stack *)raster)->layers);
}

static FmRaster *stack_layers(GPtrArray *layers)
{
    Stack *stack = g_new(Stack, 1);
    FmRaster *finest = layers->pdata[0];
    FmRaster *raster = &stack->raster;
    *raster = (FmRaster){
        .bands = layers->len, .sample = finest->sample, .read = read_stack, .close = close_stack};
    for (size_t i = 0; i < layers->len; i++) {
        FmRaster *layer = layers->pdata[i];
        if ((size_t)layer->width * layer->height > (size_t)finest->width * finest->height)
            finest = layer;
        if (layer->sample != raster->sample)
            raster->sample = FM_SAMPLE_F32;
        raster->memory += layer->memory;
    }
    raster->width = finest->width;
    raster->height = finest->height;
    raster->geo = g_steal_pointer(&finest->geo);
    stack->layers = g_ptr_array_ref(layers);
    return raster;
}

FmRaster *fm_source_open_bands(const FmPool *pool, const FmFile *files, size_t count,
                               FmArrayHint hint, GError **error)
{
    g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func((GDestroyNotify)fm_raster_free);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &files[i]);
        FmRaster *layer = fm_raster_open(&(FmOpening){path, hint, false}, error);
        if (!layer || count == 1)
            return layer;
        g_ptr_array_add(layers, layer);
        if (layer->bands != 1 || layer->rows) {
            g_set_error(error, FM_ERROR, FM_ERROR_INPUT, "%s: not a single band of a scene", path);
            return NULL;
        }
    }
    return stack_layers(layers);
}
