/* A mask that lies on the map, drawn on the grid of a scene, one window at a time. For a scene that
 * is not georeferenced, a polygon's coordinates are pixels. */
#include "image/image.h"
#include "modules/gdal/module_private.h"

#include <gdal_alg.h>
#include <gdalwarper.h>

typedef struct {
    FmRaster raster;
    char *path;
    const FmGeo *geo;
    GDALDatasetH mask;
    GPtrArray *layers; /* none if the mask is a raster */
} MaskRaster;

static GDALDatasetH make_canvas(const FmGeo *geo, FmRect window)
{
    double t[G_N_ELEMENTS(geo->transform)];
    memcpy(t, geo->transform, sizeof t);
    t[0] += window.x * t[1] + window.y * t[2];
    t[3] += window.x * t[4] + window.y * t[5];

    GDALDatasetH canvas = GDALCreate(GDALGetDriverByName("MEM"), "", (int)window.width,
                                     (int)window.height, 1, GDT_Byte, NULL);
    if (canvas) {
        GDALSetGeoTransform(canvas, t);
        GDALSetProjection(canvas, geo->crs ? geo->crs : "");
    }
    return canvas;
}

static CPLErr draw(const MaskRaster *area, GDALDatasetH canvas)
{
    if (area->layers->len == 0)
        return GDALReprojectImage(area->mask, NULL, canvas, NULL, GRA_NearestNeighbour, 0, 0, NULL,
                                  NULL, NULL);
    CPLErr status = CE_None;
    for (size_t i = 0; i < area->layers->len && status == CE_None; i++)
        status = GDALRasterizeLayers(canvas, 1, (int[]){1}, 1, &area->layers->pdata[i], NULL, NULL,
                                     (double[]){1}, NULL, NULL, NULL);
    return status;
}

static bool read_window(FmRaster *raster, G_GNUC_UNUSED uint32_t row, FmRect window, FmImage *image,
                        GError **error)
{
    const MaskRaster *area = (const MaskRaster *)raster;
    const int width = (int)window.width, height = (int)window.height;
    *image = (FmImage){window.width, window.height, 1, FM_SAMPLE_U8, NULL, NULL};
    if (!fm_image_allocate(image, area->path, error))
        return false;

    CPLErrorReset();
    GDALDatasetH canvas = make_canvas(area->geo, window);
    const bool drawn = canvas && draw(area, canvas) == CE_None &&
                       GDALRasterIO(GDALGetRasterBand(canvas, 1), GF_Read, 0, 0, width, height,
                                    image->data, width, height, GDT_Byte, 0, 0) == CE_None;
    if (!drawn) {
        fm_gdal_set_error(error, area->path, "the mask cannot be laid on the scene");
        fm_image_clear(image);
    }
    if (canvas)
        GDALClose(canvas);
    return drawn;
}

static void close_mask(FmRaster *raster)
{
    MaskRaster *area = (MaskRaster *)raster;
    GDALClose(area->mask);
    g_ptr_array_unref(area->layers);
    g_free(area->path);
}

FmRaster *fm_gdal_open_area(const char *path, const FmGeo *geo, uint32_t width, uint32_t height,
                            GError **error)
{
    static const FmGeo pixels = {{0, 1, 0, 0, 0, 1}, NULL};
    GDALDatasetH mask = fm_gdal_open(path, GDAL_OF_RASTER | GDAL_OF_VECTOR, error);
    if (!mask)
        return NULL;
    MaskRaster *area = g_new(MaskRaster, 1);
    *area = (MaskRaster){
        .raster = {.width = width,
                   .height = height,
                   .bands = 1,
                   .read = read_window,
                   .close = close_mask},
        .path = g_strdup(path),
        .geo = geo ? geo : &pixels,
        .mask = mask,
        .layers = g_ptr_array_new(),
    };
    for (int i = 0; i < GDALDatasetGetLayerCount(mask); i++)
        g_ptr_array_add(area->layers, GDALDatasetGetLayer(mask, i));
    return &area->raster;
}
