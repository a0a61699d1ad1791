/* The table of formats. A file is picked from a folder by its name, and read by its content. */
#include "base/file.h"
#include "base/module_loader.h"
#include "raster/gdal_module.h"
#include "raster/raster.h"

typedef struct {
    const char *magic;
    size_t magic_size;
    const char *endings;
    FmFormatOpen *open;
} Format;

const FmGdal *fm_gdal_load(const char *path, GError **error)
{
    const char *cause;
    const FmGdal *gdal = fm_module_load("gdal", &cause);
    if (!gdal)
        fm_fail(error, FM_ERROR_INPUT,
                "%s: this format needs fieldmark's GDAL module (%s); install libgdal-dev and build "
                "again",
                path, cause);
    return gdal;
}

static FmRaster *open_with_gdal(const FmOpening *opening, G_GNUC_UNUSED GBytes *bytes,
                                GError **error)
{
    const FmGdal *gdal = fm_gdal_load(opening->path, error);
    return gdal ? gdal->open_raster(opening, error) : NULL;
}

/* The last one takes whatever is left. */
static const Format formats[] = {
    {"\x89PNG", 4, ".png", fm_png_open},
    {"\xff\xd8\xff", 3, ".jpg .jpeg .jpe .jfif", fm_jpeg_open},
    {"\x93NUMPY", 6, ".npy", fm_array_open},
    {"\x1f\x8b", 2, ".npy.gz .idx.gz ubyte.gz", fm_array_open},
    {"", 0,
     ".tif .tiff .gtiff .vrt .jp2 .j2k .img .bil .bip .bsq .dat .ers .pix .rst .sdat .asc .dem "
     ".dt0 .dt1 .dt2 .hgt .ntf .nitf .nc .grd .bmp .gif .webp .ppm .pgm .pnm .tga .heic .heif",
     open_with_gdal},
};
static const Format idx = {"\0\0", 2, ".idx ubyte", fm_array_open};
static const Format *const fallback = &formats[G_N_ELEMENTS(formats) - 1];

static const Format *format_by_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (fm_path_ends_in(name, formats[i].endings))
            return &formats[i];
    return fm_path_ends_in(name, idx.endings) ? &idx : NULL;
}

static bool has_magic(const Format *format, GBytes *bytes)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    return size >= format->magic_size && memcmp(data, format->magic, format->magic_size) == 0;
}

static const Format *choose_format(const char *path, GBytes *bytes)
{
    for (const Format *format = formats; format != fallback; format++)
        if (has_magic(format, bytes))
            return format;
    /* A damaged file is best explained by the reader for its extension. IDX's magic, two zeros,
     * is too weak to overrule an extension. */
    const Format *named = format_by_name(path);
    return named ? named : has_magic(&idx, bytes) ? &idx : fallback;
}

bool fm_format_known(const char *name)
{
    return format_by_name(name) != NULL;
}

bool fm_format_windowed(const char *name)
{
    const Format *format = format_by_name(name);
    return !format || format == fallback || format->open == fm_array_open;
}

FmRaster *fm_raster_open(const FmOpening *opening, GError **error)
{
    g_autoptr(GBytes) head = fm_file_head(opening->path, error);
    if (!head)
        return NULL;
    if (g_bytes_get_size(head) == 0) {
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT, "%s: the file is empty", opening->path);
        return NULL;
    }
    const Format *format = choose_format(opening->path, head);
    const bool enough = format == fallback || g_bytes_get_size(head) < FM_HEAD_SIZE;
    g_autoptr(GBytes) bytes = enough ? g_bytes_ref(head) : fm_file_bytes(opening->path, error);
    FmRaster *raster = bytes ? format->open(opening, bytes, error) : NULL;
    if (raster && (format->open == fm_png_open || format->open == fm_jpeg_open)) {
        raster->has_colours = raster->bands == FM_COLOURS;
        memcpy(raster->colours, (uint32_t[]){0, 1, 2}, sizeof raster->colours);
    }
    return raster;
}

GBytes *fm_raster_file_bytes(const char *path, GError **error)
{
    return fm_file_bytes(path, error);
}
