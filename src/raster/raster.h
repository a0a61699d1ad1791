/* An open image, scene or array, whatever its format. */
#pragma once

#include "geo/geotransform.h"
#include "image/nodata.h"
#include "raster/band.h"

enum {
    FM_PALETTE_SIZE = 256,
};

/* The endings of archives, and of files that give the image beside them a place, nodata or a mask.
 */
#define FM_ARCHIVES ".zip .npz .tar .tar.gz .tgz"
#define FM_SIDE_FILES                                                                             \
    ".aux.xml .aux .msk .prj .tab .wld .tfw .tifw .tiffw .jgw .jpgw .jpegw .pgw .pngw .j2w .bpw " \
    ".gfw"

/* A format's reader puts this at the start of its own struct. Pointers are owned. */
typedef struct FmRaster FmRaster;
struct FmRaster {
    uint32_t width, height, bands;
    uint32_t rows; /* the images in an array; 0 for one image */
    FmSample sample;
    bool has_colours;
    uint32_t colours[FM_COLOURS]; /* the red, green and blue bands */
    FmBand *descriptions;         /* what the file says of each band, or NULL */
    bool has_nodata;
    double nodata;
    FmGeo *geo;
    float misfit; /* in pixels: how far that may be off, where it was fitted to control points */
    uint32_t *palette; /* FM_PALETTE_SIZE times 0xRRGGBB, if the values are its indices */
    char **companions; /* other files that it depends on; NULL-terminated, or NULL */
    char **members; /* under FM_NEED_SIZE, the files or rasters in it; it may then have no bands */
    size_t memory;  /* the bytes of pixels that it holds; 0 if they are read when asked for */
    uint32_t
        unhashed;  /* from 1, a band that format 1 did not read and that hashes leave out; or 0 */
    bool in_lines; /* reading part of a line costs as much as reading all of it */
    bool is_class_map; /* as export writes them */

    /* Any number of threads may read at once. */
    bool (*read)(FmRaster *raster, uint32_t row, FmRect window, FmImage *image, GError **error);
    /* Frees what the reader added to this struct. */
    void (*close)(FmRaster *raster);
};

/* How to read an array whose shape could mean one image or many. */
typedef enum {
    FM_ARRAY_RATHER_IMAGES,
    FM_ARRAY_RATHER_IMAGE,
    FM_ARRAY_SCENE,  /* it is to be cut: one image if it can be */
    FM_ARRAY_IMAGES, /* known to be many */
    FM_ARRAY_IMAGE,  /* known to be one */
} FmArrayHint;

/* A reader may spare itself the work for what is not needed. */
typedef enum {
    FM_NEED_ALL,
    FM_NEED_FILE,    /* all that the file itself tells: it is known to have no side files */
    FM_NEED_PIXELS,  /* not the place on the map, nor the side files */
    FM_NEED_SIZE,    /* its shape, maybe not upright, and its geotransform without a system */
    FM_NEED_CLASSES, /* the values are classes: no palette is applied, and nothing is scaled */
} FmNeed;

typedef struct {
    const char *path;
    FmArrayHint hint;
    FmNeed need;
    uint32_t
        bands; /* if known, which settles whether one that is marked as alpha is data; else 0 */
} FmOpening;

/* An array that holds no images (labels, say) fails with this domain. */
#define FM_NOT_IMAGERY (g_quark_from_static_string("fieldmark-not-imagery"))

/* Chooses the reader by the file's first bytes. */
FmRaster *fm_raster_open(const FmOpening *opening, GError **error);
void fm_raster_free(FmRaster *raster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmRaster, fm_raster_free)

/* Reads a window that lies inside the raster, with the nodata that the file declares. */
bool fm_raster_read(FmRaster *raster, uint32_t row, FmRect window, FmImage *image, GError **error);

/* Finds the pixels that are zero in every band, or else a white collar, and joined to the edge
 * through such pixels or other nodata. The raster is read by window, with all cores if `parallel`.
 */
bool fm_border_find(FmRaster *raster, bool parallel, FmBorder *border, GError **error);

/* The content of a file, on disk or in an archive. */
GBytes *fm_raster_file_bytes(const char *path, GError **error);

/* Takes the image's pixels. */
FmRaster *fm_raster_from_image(FmImage *image);

/* Whether a file in a folder is worth opening, by its name alone. */
bool fm_format_known(const char *name);

/* The same for imagery, which may also be in an archive or a database, or be raw values beside a
 * header. */
bool fm_format_may_hold_imagery(const char *path);

/* For a kind of file that cannot be read, what it is and how to convert it; else NULL. */
const char *fm_format_advice(const char *name);

/* Whether a file's name is not that of a format with a reader of its own. */
bool fm_format_needs_gdal(const char *name);

/* Whether files of this name are read by window, not decoded whole. */
bool fm_format_windowed(const char *name);

/* The readers. */
typedef FmRaster *FmFormatOpen(const FmOpening *opening, GBytes *bytes, GError **error);
FmFormatOpen fm_png_open, fm_jpeg_open, fm_array_open;
