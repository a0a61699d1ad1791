/* Reads the input as a .npy or IDX file, plain or gzipped, taking its shape in each way it can. */
#include "fuzz.h"
#include "image/image.h"
#include "raster/raster.h"

static void read_corner(FmRaster *raster, uint32_t row)
{
    const uint32_t width = MIN(raster->width, 9), height = MIN(raster->height, 9);
    const FmRect corner = {raster->width - width, raster->height - height, width, height};
    g_auto(FmImage) image = {0};
    g_assert_true(fm_raster_read(raster, row, corner, &image, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    for (FmArrayHint hint = 0; size > 0 && hint <= FM_ARRAY_IMAGE; hint++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(FmRaster) raster =
            fm_array_open(&(FmOpening){.path = "a", .hint = hint}, bytes, &error);
        g_assert_true(!raster != !error);
        if (raster) {
            read_corner(raster, 0);
            read_corner(raster, MAX(raster->rows, 1) - 1);
        }
    }
    return 0;
}
