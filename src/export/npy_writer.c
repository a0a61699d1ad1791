#include "export/npy_writer.h"

enum {
    PREFIX_BYTES = 10 /* the magic string, the version and the length of the rest */
};

bool fm_npy_write_header(FmOutputStream file, const char *type, const char *shape, GError **error)
{
    g_autofree char *fields =
        g_strdup_printf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", type, shape);
    const int length = FM_NPY_HEADER_BYTES - PREFIX_BYTES;
    char header[FM_NPY_HEADER_BYTES + 1];
    snprintf(header, sizeof header, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, fields);
    return fm_stream_write(file, header, FM_NPY_HEADER_BYTES, error);
}

bool fm_npy_write_image_header(FmOutputStream file, const FmImage *shape, size_t count,
                               GError **error)
{
    static const char *const types[] = {[FM_SAMPLE_U8] = "|u1",
                                        [FM_SAMPLE_U16] = "<u2",
                                        [FM_SAMPLE_I16] = "<i2",
                                        [FM_SAMPLE_F32] = "<f4"};
    g_autoptr(GString) text = g_string_new(NULL);
    if (count > 0)
        g_string_printf(text, "%zu, ", count);
    g_string_append_printf(text, "%zu, %zu,", shape->height, shape->width);
    if (shape->bands > 1)
        g_string_append_printf(text, " %zu,", shape->bands);
    return fm_npy_write_header(file, types[shape->sample], text->str, error);
}
