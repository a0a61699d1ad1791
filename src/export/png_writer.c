#include "export/png_writer.h"

#include "base/output_stream.h"

#include <png.h>
#include <zlib.h>

enum {
    SMALL_BYTES = 3900,     /* of pixels, with which the file still fits in one block of a disk */
    SMALL_MEMORY_LEVEL = 4, /* zlib clears its tables for each file */
};

typedef struct {
    FmOutputStream file;
    FmPngKind kind;
    const uint32_t *palette;
    size_t width, height;
    FmPngRows *rows;
    void *data;
    GError **error;
} Writing;

static void on_error(png_structp png, const char *message)
{
    const Writing *writing = png_get_error_ptr(png);
    if (ferror(writing->file.stream))
        fm_error_set_from_errno(writing->error, writing->file.name);
    else
        fm_fail(writing->error, FM_ERROR_IO, "%s: %s", writing->file.name, message);
    png_longjmp(png, 1);
}

static void on_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message)
{
}

static void set_palette(png_structp png, png_infop info, const uint32_t *colours)
{
    png_color palette[FM_PNG_UNKNOWN + 1] = {0};
    for (int32_t id = 0; id < FM_PNG_UNKNOWN; id++) {
        const uint32_t rgb = colours[id];
        palette[id] = (png_color){(png_byte)(rgb >> 16), (png_byte)(rgb >> 8), (png_byte)rgb};
    }
    png_set_PLTE(png, info, palette, G_N_ELEMENTS(palette));
}

/* One filter and no search for matches is several times as fast as the default, and about as small.
 * A small file would take up no less room for being compressed. */
static void choose_compression(png_structp png, const Writing *writing)
{
    const size_t row_bytes =
        1 + writing->width *
                (writing->kind == FM_PNG_RGB || writing->kind == FM_PNG_PACKED_RGB ? 3 : 1);
    const bool is_small = row_bytes * writing->height <= SMALL_BYTES;
    png_set_filter(png, PNG_FILTER_TYPE_BASE, is_small ? PNG_FILTER_NONE : PNG_FILTER_UP);
    png_set_compression_level(png, is_small ? Z_NO_COMPRESSION : Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    if (is_small)
        png_set_compression_mem_level(png, SMALL_MEMORY_LEVEL);
}

static bool encode(png_structp png, png_infop info, const Writing *writing)
{
    static const int colour_types[] = {
        [FM_PNG_GREY] = PNG_COLOR_TYPE_GRAY,
        [FM_PNG_RGB] = PNG_COLOR_TYPE_RGB,
        [FM_PNG_PACKED_RGB] = PNG_COLOR_TYPE_RGB,
        [FM_PNG_INDEXED] = PNG_COLOR_TYPE_PALETTE,
    };
    png_init_io(png, writing->file.stream);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)writing->width, (png_uint_32)writing->height, 8,
                 colour_types[writing->kind], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (writing->kind == FM_PNG_INDEXED)
        set_palette(png, info, writing->palette);
    choose_compression(png, writing);
    png_write_info(png, info);
    if (writing->kind == FM_PNG_RGB)
        png_set_filler(png, 0, PNG_FILLER_AFTER);

    for (size_t y = 0; y < writing->height; y++) {
        const uint8_t *row = writing->rows(writing->data, y, writing->error);
        if (!row)
            return false;
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    return true;
}

static bool try_to_encode(png_structp png, png_infop info, const Writing *writing)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return encode(png, info, writing);
}

bool fm_png_write(const char *path, FmPngKind kind, const uint32_t *palette, size_t width,
                  size_t height, FmPngRows *rows, void *data, GError **error)
{
    Writing writing = {.kind = kind,
                       .palette = palette,
                       .width = width,
                       .height = height,
                       .rows = rows,
                       .data = data,
                       .error = error};
    if (!fm_stream_open(&writing.file, path, error))
        return false;
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, &writing, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const bool written = info ? try_to_encode(png, info, &writing) : fm_fail_errno(error, path);
    png_destroy_write_struct(&png, &info);
    return fm_stream_close(writing.file, written, error);
}

static const uint8_t *colour_row(void *data, size_t y, G_GNUC_UNUSED GError **error)
{
    const FmPicture *picture = data;
    return picture->rgba + y * picture->width * 4;
}

static const uint8_t *grey_row(void *data, size_t y, G_GNUC_UNUSED GError **error)
{
    const FmPicture *picture = data;
    uint8_t *row = picture->rgba + y * picture->width * 4;
    for (size_t x = 0; x < picture->width; x++)
        row[x] = row[4 * x];
    return row;
}

bool fm_png_write_picture(const char *path, FmPngKind kind, FmPicture *picture, GError **error)
{
    return fm_png_write(path, kind, NULL, picture->width, picture->height,
                        kind == FM_PNG_GREY ? grey_row : colour_row, picture, error);
}
