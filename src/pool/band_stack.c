/* Rasters of one band and one footprint, as one raster on the finest grid among them. A coarser
 * band gives each pixel the value under its centre (nearest neighbour), so the result does not
 * depend on the window. */
#include "image/image.h"
#include "pool/pool_private.h"

typedef struct {
    FmRaster raster;
    GPtrArray *layers;
} Stack;

static FmRect window_of_layer(const FmRaster *stack, const FmRaster *layer, FmRect window)
{
    const uint32_t x = fm_pixel_under(window.x, stack->width, layer->width);
    const uint32_t y = fm_pixel_under(window.y, stack->height, layer->height);
    return (FmRect){
        x, y, fm_pixel_under(window.x + window.width - 1, stack->width, layer->width) - x + 1,
        fm_pixel_under(window.y + window.height - 1, stack->height, layer->height) - y + 1};
}

static void widen(FmImage *image)
{
    const size_t count = image->width * image->height;
    float *values = g_new(float, count);
    fm_image_floats(image, 0, 1, count, values);
    g_free(image->data);
    image->data = values;
    image->sample = FM_SAMPLE_F32;
}

/* Inlined with a constant `size`, each copy is one move. */
static inline void copy_strided(const uint8_t *from, const uint32_t *columns, size_t count,
                                size_t size, size_t step, uint8_t *to)
{
    for (size_t x = 0; x < count; x++)
        memcpy(to + x * step, from + columns[x] * size, size);
}

/* A window of a layer, and for each column of the stack's window, its own. */
typedef struct {
    FmRect part;
    FmImage values;
    uint32_t *columns;
} Band;

static bool read_band(const FmRaster *whole, FmRaster *layer, FmRect window, Band *band,
                      GError **error)
{
    band->part = window_of_layer(whole, layer, window);
    if (!fm_raster_read(layer, 0, band->part, &band->values, error))
        return false;
    if (band->values.sample != whole->sample)
        widen(&band->values);
    band->columns = g_new0(uint32_t, window.width);
    for (size_t x = 0; x < window.width; x++)
        band->columns[x] = fm_pixel_under(window.x + x, whole->width, layer->width) - band->part.x;
    return true;
}

/* Puts line `row` of a band into line `y` of the image, as its band `index`. */
static void interleave(const Band *band, size_t row, FmImage *image, size_t y, size_t index)
{
    const size_t size = fm_sample_size(image->sample), step = fm_image_pixel_size(image);
    const uint8_t *from = fm_image_pixel(&band->values, 0, row);
    uint8_t *to = fm_image_pixel(image, 0, y) + index * size;
    if (size == 1)
        copy_strided(from, band->columns, image->width, 1, step, to);
    else if (size == sizeof(uint16_t))
        copy_strided(from, band->columns, image->width, sizeof(uint16_t), step, to);
    else
        copy_strided(from, band->columns, image->width, sizeof(float), step, to);

    const uint8_t *own = band->values.valid ? band->values.valid + row * band->values.width : NULL;
    if (own && memchr(own, 0, band->values.width)) {
        uint8_t *valid = fm_image_validity(image) + y * image->width;
        for (size_t x = 0; x < image->width; x++)
            valid[x] &= own[band->columns[x]];
    }
}

static bool read_stack(FmRaster *raster, G_GNUC_UNUSED uint32_t row, FmRect window, FmImage *image,
                       GError **error)
{
    FmRaster **layers = (FmRaster **)((Stack *)raster)->layers->pdata;
    g_autofree Band *bands = g_new0(Band, raster->bands);
    *image = (FmImage){window.width, window.height, raster->bands, raster->sample, NULL, NULL};
    bool ok = fm_image_allocate(image, "a scene", error);
    for (size_t i = 0; ok && i < raster->bands; i++)
        ok = read_band(raster, layers[i], window, &bands[i], error);
    for (size_t y = 0; ok && y < image->height; y++)
        for (size_t i = 0; i < raster->bands; i++)
            interleave(&bands[i],
                       fm_pixel_under(window.y + y, raster->height, layers[i]->height) -
                           bands[i].part.y,
                       image, y, i);
    for (size_t i = 0; i < raster->bands; i++) {
        fm_image_clear(&bands[i].values);
        g_free(bands[i].columns);
    }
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
    raster->descriptions = g_new0(FmBand, layers->len);
    g_autoptr(GStrvBuilder) companions = g_strv_builder_new();
    for (size_t i = 0; i < layers->len; i++) {
        FmRaster *layer = layers->pdata[i];
        if ((size_t)layer->width * layer->height > (size_t)finest->width * finest->height)
            finest = layer;
        if (layer->sample != raster->sample)
            raster->sample = FM_SAMPLE_F32;
        if (layer->descriptions)
            raster->descriptions[i] = *layer->descriptions;
        raster->memory += layer->memory;
        raster->in_lines |= layer->in_lines;
        for (char **path = layer->companions; path && *path; path++)
            g_strv_builder_add(companions, *path);
    }
    raster->companions = g_strv_builder_end(companions);
    raster->misfit = finest->misfit;
    raster->width = finest->width;
    raster->height = finest->height;
    raster->geo = g_steal_pointer(&finest->geo);
    stack->layers = g_ptr_array_ref(layers);
    return raster;
}

FmRaster *fm_source_open_bands(const FmPool *pool, const FmFile *files, size_t count,
                               FmArrayHint hint, FmNeed need, GError **error)
{
    g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func((GDestroyNotify)fm_raster_free);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &files[i]);
        FmRaster *layer =
            fm_raster_open(&(FmOpening){.path = path, .hint = hint, .need = need}, error);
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
