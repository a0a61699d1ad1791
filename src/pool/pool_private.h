/* What the pool's own files know of it. */
#pragma once

#include "pool/pixels.h"
#include "raster/raster.h"
#include "regions/plan.h"

#include <stdatomic.h>

enum {
    FM_SAMPLE_TYPES = FM_SAMPLE_F32 + 1
};

/* The bands of a source or of a pool. */
typedef struct {
    FmBand *bands; /* owned */
    uint32_t count;
    uint32_t colours[FM_COLOURS]; /* those that are red, green and blue, or are shown as them */
    bool from_files;              /* whether they came as one file per band */
} FmBandList;

/* How one of a source's bands becomes one of the pool's. */
typedef struct {
    uint32_t band; /* the pool's, or FM_NO_BAND */
    float scale, offset;
    float decibels; /* per decade of the scaled value; 0 if that is the physical value itself */
} FmCalibration;

/* Sources that declare no scale are told apart by their FmSample. */
typedef enum {
    FM_UNITS_BYTES = FM_SAMPLE_U8,
    FM_UNITS_DECLARED = FM_SAMPLE_TYPES,
    FM_UNIT_KINDS,
} FmUnitKind;

typedef struct {
    float scale, offset;
} FmUnits;

/* How a source is read; one per FmSource. */
typedef struct {
    FmSample sample;
    uint32_t band_files;        /* its first files hold the bands; the rest are companions */
    uint32_t calibration;       /* the first of its bands' in the pool's `calibrations` */
    uint32_t shown[FM_COLOURS]; /* of its own bands */
    bool radar;                 /* during its scan: whether its preview needs a logarithmic scale */
    /* From 1, a band that items' hashes leave out, or 0. Sessions of format 1 lack such a band, and
     * are exchanged with later ones by those hashes. */
    uint32_t unhashed;
    FmNodata nodata;
    FmBorder border;
    GArray *preview;  /* of FmPiece, or NULL */
    FmRaster *raster; /* as the scan decoded it, which saves doing so again for features; or NULL */

    /* From the last check of the source. Readers on other threads look at both. */
    _Atomic uint64_t stamp; /* its fm_source_stamp; 0 before any check */
    atomic_size_t lost;     /* how many of its items are lost */
} FmReadSettings;

struct FmPool {
    char *base;
    GArray *sources, *read_settings, *items;
    FmBandList bands;  /* none until the first scan */
    bool lacks_names;  /* it is of format 1, and has not been scanned since */
    double resolution; /* of the pool that it was made like, or 0 */
    FmRange *stretch;  /* per band */
    /* FM_UNIT_KINDS x bands: from the values of each kind of source to the pool's. Zeros for a kind
     * that it has not met. */
    FmUnits *units;
    GArray *calibrations; /* of FmCalibration; sources that are alike share theirs */
    uint32_t patch, stride;
    FmRegionPlan plan;    /* all zeros unless its items are regions */
    bool stacked;         /* whether the first source was an array of images */
    char *shown, *nodata; /* as typed, or NULL */

    size_t verified;        /* the number of items when the pool was verified */
    atomic_bool *is_lost;   /* a flag per verified item */
    GArray *lost;           /* the ids of those that have it set, as uint32_t */
    size_t next_to_recheck; /* an item */
};

void fm_read_settings_clear(FmReadSettings *settings);

static inline const FmReadSettings *fm_pool_read_settings(const FmPool *pool, size_t source)
{
    return &g_array_index(pool->read_settings, FmReadSettings, source);
}

/* One for each of a source's own bands. */
static inline const FmCalibration *fm_pool_calibration(const FmPool *pool, size_t source)
{
    return &g_array_index(pool->calibrations, FmCalibration,
                          fm_pool_read_settings(pool, source)->calibration);
}

/* About how many metres a pixel is across, in a source and in the first of a pool's that is on the
 * map; or 0. */
double fm_source_resolution(const FmSource *source);
double fm_pool_resolution(const FmPool *pool);

/* Stores a source's calibration, and returns where it starts. */
uint32_t fm_pool_keep_calibration(FmPool *pool, const FmCalibration *calibration, size_t count);

static inline FmRect fm_source_item_rect(const FmSource *source, const FmItem *item)
{
    const uint32_t side = source->patch, half = side / 2;
    if (source->regions)
        return (FmRect){MIN(MAX(item->x, half) - half, source->width - side),
                        MIN(MAX(item->y, half) - half, source->height - side), side, side};
    return source->patch ? (FmRect){item->x, item->y, source->patch, source->patch}
                         : (FmRect){0, 0, source->width, source->height};
}

/* Compares two FmItems of one source in reading order, as for qsort. */
int fm_item_compare_places(const void *left, const void *right);

/* One number that changes when any of a source's first `files` files does. */
uint64_t fm_source_stamp(const FmPool *pool, size_t index, size_t files);

/* Whether the raster has the source's size and type. An array may have gained rows. */
bool fm_source_fits(const FmPool *pool, size_t index, const FmRaster *raster);

/* Fails, naming the file, if the item is lost. */
bool fm_source_check_item(const FmPool *pool, size_t id, GError **error);

/* Opens a source of the pool, having checked that it is what it was, but for its lost items. */
FmRaster *fm_source_open(const FmPool *pool, size_t index, GError **error);

/* Opens the files that hold a source's bands, as one raster on the finest grid among them. */
FmRaster *fm_source_open_bands(const FmPool *pool, const FmFile *files, size_t count,
                               FmArrayHint hint, FmNeed need, GError **error);

/* The same for a source of the pool, whatever its files hold now. */
FmRaster *fm_source_open_unchecked(const FmPool *pool, size_t index, FmNeed need, GError **error);

/* Reads a window, with every kind of nodata marked. */
bool fm_source_read(FmRaster *raster, const FmReadSettings *settings, uint32_t row, FmRect window,
                    FmImage *image, GError **error);

/* The same without opening the source, if it is a JPEG file that allows it. */
bool fm_source_decode_part(const FmPool *pool, size_t index, FmRect window, FmImage *image);

/* Writes `rect` of a source's image as the planes of an FmPatch. There must be room for
 * fm_pool_source_bands planes, if those are more than the pool's. */
void fm_patch_fill(const FmPool *pool, size_t source, const FmImage *image, FmRect rect,
                   float *planes);

/* One number for the content of all of a source's files; that of its file if it has just one. */
uint64_t fm_source_content(const FmSource *source);

/* Fails, naming the file, unless `path` has the content of `file`. */
bool fm_verify_file(const FmFile *file, const char *path, GError **error);

/* Finds which items of one source of a verified pool are lost, and counts them. If none is, its
 * files get new stamps. fm_verify_list_lost must follow. */
size_t fm_verify_source(FmPool *pool, size_t index);

/* Brings fm_pool_lost up to date. */
void fm_verify_list_lost(FmPool *pool);
