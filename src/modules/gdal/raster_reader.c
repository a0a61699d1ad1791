/* Rasters through GDAL, read by window. */
#include "base/file.h"
#include "image/image.h"
#include "modules/gdal/module_private.h"

#include <cpl_string.h>
#include <math.h>

enum {
    MAX_NESTING = 8 /* of VRTs in VRTs */
};

typedef struct {
    FmRaster raster;
    char *path;
    GAsyncQueue *idle; /* datasets: each serves one thread at a time */
    int *bands;        /* GDAL's numbers of those that are read: all but alpha */
    int band_count;
    int alpha;   /* its number, or 0 */
    bool masked; /* whether the dataset has a mask of its own */
    bool signed_bytes;
    uint8_t (*table)[4]; /* red, green, blue and alpha of each value, if they are to be looked up */
} Reader;

static const GDALDataType types[] = {
    [FM_SAMPLE_U8] = GDT_Byte,
    [FM_SAMPLE_U16] = GDT_UInt16,
    [FM_SAMPLE_I16] = GDT_Int16,
    [FM_SAMPLE_F32] = GDT_Float32,
};

static void close_dataset(void *dataset)
{
    GDALClose(dataset);
}

static bool read_validity(const Reader *reader, GDALDatasetH dataset, FmRect window, FmImage *image)
{
    if (!reader->alpha && !reader->masked)
        return true;
    GDALRasterBandH band = reader->alpha ? GDALGetRasterBand(dataset, reader->alpha)
                                         : GDALGetMaskBand(GDALGetRasterBand(dataset, 1));
    const size_t pixels = image->width * image->height;
    uint8_t *valid = fm_image_validity(image);
    if (GDALRasterIO(band, GF_Read, (int)window.x, (int)window.y, (int)window.width,
                     (int)window.height, valid, (int)image->width, (int)image->height, GDT_Byte, 0,
                     0) != CE_None)
        return false;
    for (size_t i = 0; i < pixels; i++)
        valid[i] = valid[i] != 0;
    return true;
}

/* In place: each pixel's index was read into its first byte. */
static void look_up_colours(const Reader *reader, FmImage *image)
{
    uint8_t *pixel = image->data;
    for (size_t i = 0; i < image->width * image->height; i++, pixel += FM_COLOURS) {
        const uint8_t *entry = reader->table[*pixel];
        memcpy(pixel, entry, FM_COLOURS);
        if (entry[FM_COLOURS] == 0)
            fm_image_validity(image)[i] = 0;
    }
}

/* Before 3.7, GDAL has no type for signed bytes, and gives them as unsigned. */
static void restore_signs(FmImage *image)
{
    int16_t *values = image->data;
    for (size_t i = 0; i < image->width * image->height * image->bands; i++)
        values[i] = (int16_t)(values[i] > INT8_MAX ? values[i] - (UINT8_MAX + 1) : values[i]);
}

static bool read_window(FmRaster *raster, G_GNUC_UNUSED uint32_t row, FmRect window, FmImage *image,
                        GError **error)
{
    const size_t width = window.width, height = window.height;
    const Reader *reader = (const Reader *)raster;
    GDALDatasetH dataset = g_async_queue_try_pop(reader->idle);
    if (!dataset && !(dataset = fm_gdal_open(reader->path, GDAL_OF_RASTER, error)))
        return false;

    *image = (FmImage){width, height, raster->bands, raster->sample, NULL, NULL};
    const GSpacing pixel = (GSpacing)fm_image_pixel_size(image);
    CPLErrorReset();
    bool ok = fm_image_allocate(image, reader->path, error);
    if (ok && (GDALDatasetRasterIOEx(dataset, GF_Read, (int)window.x, (int)window.y,
                                     (int)window.width, (int)window.height, image->data, (int)width,
                                     (int)height, types[raster->sample], reader->band_count,
                                     reader->bands, pixel, pixel * (GSpacing)width,
                                     (GSpacing)fm_sample_size(raster->sample), NULL) != CE_None ||
               !read_validity(reader, dataset, window, image)))
        ok = fm_gdal_fail(error, reader->path, "its pixels cannot be read");
    g_async_queue_push(reader->idle, dataset);
    if (!ok)
        fm_image_clear(image);
    else if (reader->table)
        look_up_colours(reader, image);
    else if (reader->signed_bytes)
        restore_signs(image);
    return ok;
}

static void close_reader(FmRaster *raster)
{
    Reader *reader = (Reader *)raster;
    g_async_queue_unref(reader->idle);
    g_free(reader->path);
    g_free(reader->bands);
    g_free(reader->table);
}

static void find_bands(Reader *reader, GDALDatasetH dataset)
{
    FmRaster *raster = &reader->raster;
    const int count = GDALGetRasterCount(dataset);
    GDALDataType type = GDT_Byte;
    unsigned colours_seen = 0;
    reader->bands = g_new(int, (size_t)count);
    for (int number = 1; number <= count; number++) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, number);
        const GDALColorInterp meaning = GDALGetRasterColorInterpretation(band);
        if (meaning == GCI_AlphaBand && number > 1 && !reader->alpha) {
            reader->alpha = number;
            continue;
        }
        if (meaning >= GCI_RedBand && meaning <= GCI_BlueBand) {
            raster->colours[meaning - GCI_RedBand] = (uint32_t)reader->band_count;
            colours_seen |= 1U << (meaning - GCI_RedBand);
        }
        type = number == 1 ? GDALGetRasterDataType(band)
                           : GDALDataTypeUnion(type, GDALGetRasterDataType(band));
        reader->bands[reader->band_count++] = number;
    }
    raster->bands = (uint32_t)reader->band_count;
    raster->has_colours = colours_seen == (1U << FM_COLOURS) - 1;
    raster->sample = FM_SAMPLE_U8;
    while (raster->sample != FM_SAMPLE_F32 && types[raster->sample] != type)
        raster->sample++;

    const char *form =
        GDALGetMetadataItem(GDALGetRasterBand(dataset, 1), "PIXELTYPE", "IMAGE_STRUCTURE");
    reader->signed_bytes = type == GDT_Byte && g_strcmp0(form, "SIGNEDBYTE") == 0;
    if (reader->signed_bytes)
        raster->sample = FM_SAMPLE_I16;
}

/* An image with a palette is read as its colours, unless the values are classes. */
static void find_palette(Reader *reader, GDALRasterBandH band, bool classes)
{
    FmRaster *raster = &reader->raster;
    GDALColorTableH colours = GDALGetRasterColorTable(band);
    if (!colours || raster->bands != 1 || raster->sample != FM_SAMPLE_U8)
        return;
    if (classes)
        raster->palette = g_new0(uint32_t, FM_PALETTE_SIZE);
    else
        reader->table = g_malloc0_n(FM_PALETTE_SIZE, sizeof *reader->table);

    for (int i = 0; i < MIN(GDALGetColorEntryCount(colours), FM_PALETTE_SIZE); i++) {
        const GDALColorEntry *entry = GDALGetColorEntry(colours, i);
        const bool nodata = entry->c4 == 0 || (raster->has_nodata && raster->nodata == i);
        const uint8_t rgba[] = {(uint8_t)entry->c1, (uint8_t)entry->c2, (uint8_t)entry->c3,
                                !nodata};
        if (classes)
            raster->palette[i] = fm_colour_pack(rgba[0], rgba[1], rgba[2]);
        else
            memcpy(reader->table[i], rgba, sizeof rgba);
    }
    if (!classes) {
        raster->bands = FM_COLOURS;
        raster->has_colours = true;
        memcpy(raster->colours, (uint32_t[]){0, 1, 2}, sizeof raster->colours);
        raster->has_nodata = false;
    }
}

static FmGeo *find_geo(GDALDatasetH dataset)
{
    FmGeo geo;
    if (GDALGetGeoTransform(dataset, geo.transform) != CE_None)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(geo.transform); i++)
        if (!isfinite(geo.transform[i]))
            return NULL;
    geo.crs = g_strdup(GDALGetProjectionRef(dataset));
    return g_memdup2(&geo, sizeof geo);
}

/* Adds the other files that a dataset's pixels depend on. Those that viewers write beside an image,
 * and rewrite, are left out; and a TIFF needs none, so the search is spared. */
static void find_companions(GDALDatasetH dataset, int depth, GHashTable *seen, GPtrArray *found)
{
    const char *driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
    char **files = strcmp(driver, "GTiff") == 0 ? NULL : GDALGetFileList(dataset);
    for (size_t i = 1; files && files[0] && files[i]; i++) {
        if (fm_path_ends_in(files[i], ".aux.xml .aux .ovr .msk .rrd .prj .sta .stx") ||
            !g_file_test(files[i], G_FILE_TEST_IS_REGULAR) ||
            !g_hash_table_add(seen, g_strdup(files[i])))
            continue;
        g_ptr_array_add(found, g_strdup(files[i]));
        GDALDatasetH inner = depth < MAX_NESTING && fm_path_ends_in(files[i], ".vrt")
                                 ? fm_gdal_open(files[i], GDAL_OF_RASTER, NULL)
                                 : NULL;
        if (inner) {
            find_companions(inner, depth + 1, seen, found);
            GDALClose(inner);
        }
    }
    CSLDestroy(files);
}

static char **list_companions(GDALDatasetH dataset)
{
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    find_companions(dataset, 0, seen, found);
    const bool none = found->len == 0;
    g_ptr_array_add(found, NULL);
    return (char **)g_ptr_array_free(found, none);
}

FmRaster *fm_gdal_open_raster(const FmOpening *opening, GError **error)
{
    GDALDatasetH dataset = fm_gdal_open(opening->path, GDAL_OF_RASTER, error);
    if (!dataset)
        return NULL;
    if (GDALGetRasterCount(dataset) == 0) {
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: it holds several rasters or none; choose one with "
                    "`gdal_translate -of VRT`, and give that",
                    opening->path);
        GDALClose(dataset);
        return NULL;
    }

    Reader *reader = g_new0(Reader, 1);
    FmRaster *raster = &reader->raster;
    GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
    int has_nodata = 0, block_width, block_height;
    GDALGetBlockSize(first, &block_width, &block_height);
    const bool placed = opening->need == FM_NEED_ALL, sized = opening->need == FM_NEED_SIZE;
    *raster = (FmRaster){
        .width = (uint32_t)GDALGetRasterXSize(dataset),
        .height = (uint32_t)GDALGetRasterYSize(dataset),
        .nodata = GDALGetRasterNoDataValue(first, &has_nodata),
        .geo = placed ? find_geo(dataset) : NULL,
        .companions = sized ? NULL : list_companions(dataset),
        .in_lines = block_width == GDALGetRasterXSize(dataset),
        .is_class_map = (GDALGetRasterColorTable(first) &&
                         g_str_equal(GDALGetDescription(first), FM_CLASS_BAND)) ||
                        g_str_equal(GDALGetDescription(first), FM_CONFIDENCE_BAND),
        .read = read_window,
        .close = close_reader,
    };
    raster->has_nodata = has_nodata != 0;
    reader->masked = (GDALGetMaskFlags(first) & GMF_PER_DATASET) != 0;
    find_bands(reader, dataset);
    find_palette(reader, first, opening->need == FM_NEED_CLASSES);
    raster->descriptions = g_new0(FmBand, raster->bands);
    if (!sized && !reader->table)
        fm_gdal_describe_bands(dataset, reader->bands, raster->bands, raster->descriptions);
    reader->path = g_strdup(opening->path);
    reader->idle = g_async_queue_new_full(close_dataset);
    g_async_queue_push(reader->idle, dataset);
    return raster;
}
