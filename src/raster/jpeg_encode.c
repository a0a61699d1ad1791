/* JPEG compression, for the previews of scenes. */
#include "raster/jpeg.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

enum {
    QUALITY = 80
};

/* The input is always valid, so an error is a lack of memory, which is fatal as in g_malloc. */
static void on_error(G_GNUC_UNUSED j_common_ptr jpeg)
{
    g_error("out of memory");
}

GBytes *fm_jpeg_encode(uint8_t *colours, size_t width, size_t height)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.error_exit = on_error;
    jpeg_create_compress(&jpeg);
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)width;
    jpeg.image_height = (JDIMENSION)height;
    jpeg.input_components = FM_COLOURS;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, QUALITY, true);
    /* No chroma subsampling: colour often tells the classes apart. */
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg, true);
    for (size_t y = 0; y < height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){colours + y * width * FM_COLOURS}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}
