/* A pool: the source files, and the items that are cut from them. Pixels come through pixels.h. */
#pragma once

#include "base/file.h"
#include "base/reporter.h"
#include "geo/geotransform.h"
#include "image/nodata.h"
#include "linalg/matrix.h"
#include "raster/band.h"

#include <stdatomic.h>

typedef struct FmSceneRegions FmSceneRegions;

#define FM_NO_BAND UINT32_MAX

/* How one of a source's bands becomes one of the pool's. */
typedef struct {
    uint32_t band; /* the pool's, or FM_NO_BAND */
    float scale, offset;
    float decibels; /* per decade of the scaled value; 0 if that is the physical value itself */
} FmCalibration;

/* An image, a scene, or an array of images. All that it points to is owned, from g_malloc. */
typedef struct {
    FmFile
        *files; /* those of its bands, of which the first names it; then all that it depends on */
    uint32_t file_count, band_files;
    uint32_t width, height, bands; /* upright */
    uint32_t rows;                 /* the images in an array; 0 for any other source */
    uint32_t patch, stride;        /* 0 if the image is one item; see also item_geometry.h */
    FmSceneRegions *regions;       /* NULL unless its items are regions */
    FmGeo *geo;                    /* NULL if it is not georeferenced */

    FmSample sample;
    FmCalibration *calibration; /* per band */
    uint32_t shown[FM_COLOURS]; /* of its own bands */
    FmNodata nodata;
    FmBorder border;
    GArray *preview; /* of FmPiece, or NULL */

    /* From the checks of its files. Readers on other threads look at these. */
    _Atomic uint64_t stamp; /* of all its files, at the last; 0 before any */
    atomic_uint changes;    /* how many found a change */
    atomic_uint lost;       /* how many of its items are lost */
    bool rescaled;          /* whether its metadata now gives another scale or offset */
} FmSource;

/* The items of a source are consecutive, in reading order. */
typedef struct {
    uint64_t hash; /* of its pixels: the same for duplicates, and in every session */
    uint32_t source;
    uint32_t row;  /* in an array */
    uint32_t x, y; /* a patch's top left corner, or a pixel inside a region */
} FmItem;

/* A session with a large pool has its items in this array too, which is read much faster. */
#define FM_ITEMS_ARRAY "pool.items"

/* How new sources are read and cut. Zero or NULL leaves a choice to the pool: on a later scan, that
 * is the patch, stride, bands and nodata that the first one used. */
typedef struct {
    uint32_t patch, stride;
    const char *regions; /* as typed: "auto", "none" or N; only the first scan looks at it */
    const char *bands;   /* those shown: "4,3,2" */
    const char *nodata;  /* as typed: a value, or "none" */
    const char *mask;    /* an image, a folder of images or a vector file that marks the area */
    const char *embeddings, *truth; /* like the mask, these may lie among the sources */
    const char *model;              /* as typed; for the features, not the pool */
} FmScanOptions;

typedef struct FmPool FmPool;

/* An empty pool, whose paths will be relative to the folder `base`: an absolute path without
 * links. */
FmPool *fm_pool_new(const char *base);

/* An empty pool that reads, cuts and stretches as `model` does, which must outlive its scans. */
FmPool *fm_pool_new_like(const FmPool *model, const char *base);

void fm_pool_free(FmPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmPool, fm_pool_free)

/* Appends what is in `paths` (NULL-terminated: folders, images, arrays) and not in the pool yet, in
 * an order that depends on the names alone. Broken files and empty patches are left out, and
 * reported. The first scan fits the pool's stretch. A later one, for which the pool must have
 * been verified, may find nothing new. */
bool fm_pool_scan(FmPool *pool, const char *const *paths, const FmScanOptions *options,
                  const FmReporter *reporter, GError **error);

size_t fm_pool_size(const FmPool *pool);
size_t fm_pool_source_count(const FmPool *pool);
const FmItem *fm_pool_item(const FmPool *pool, size_t id);
const FmSource *fm_pool_source(const FmPool *pool, size_t index);
const char *fm_pool_base(const FmPool *pool);

/* The bands of every patch that fm_pool_stream gives: 3 when grey and colour are mixed. */
size_t fm_pool_bands(const FmPool *pool);

/* The pool's bands are in the order of its first source. Those of format 1 have no names. */
const FmBand *fm_pool_band(const FmPool *pool, size_t band);

/* The band with this common name ("nir") or label ("B8"), or FM_NO_BAND. */
uint32_t fm_pool_find_band(const FmPool *pool, const char *name);

/* The physical values that become 0 and 255. */
typedef struct {
    float low, high;
} FmRange;

/* The ids of a source's items are [*first, *end). */
void fm_pool_source_items(const FmPool *pool, size_t source, size_t *first, size_t *end);

/* For each of the pool's sources, the one of `theirs` that has the same files or the same pixels,
 * or SIZE_MAX, as for any array. The caller frees the result. */
size_t *fm_match_scenes(const FmPool *pool, const FmPool *theirs);

/* Where an item lies in its source's image. For a region, the patch of ground around it. */
FmRect fm_pool_item_rect(const FmPool *pool, size_t id);

/* NULL if the item's source is not georeferenced. */
static inline const FmGeo *fm_geo_of_item(const FmPool *pool, size_t id)
{
    return fm_pool_source(pool, fm_pool_item(pool, id)->source)->geo;
}

/* Appends the item's name: its path, and "#x,y" for a patch or a region, or "#row" for a row of an
 * array. */
void fm_pool_append_name(const FmPool *pool, size_t id, GString *out);

/* The absolute path of one of the pool's files. The caller frees it. */
char *fm_pool_file_path(const FmPool *pool, const FmFile *file);

/* Finds the lost items: those whose pixels are gone or have changed. A file that was only copied,
 * touched or saved again with the same pixels gets a new stamp. Returns whether any did. */
bool fm_pool_verify(FmPool *pool, const FmReporter *reporter);

/* Looks again at the source of an item of a verified pool, and returns whether the item is intact.
 * It costs one stat per file unless one has changed. Readers may be at work on other threads. */
bool fm_pool_recheck(FmPool *pool, size_t id);

/* The same for as many sources of lost items as a few milliseconds allow, each in its turn. */
void fm_pool_recheck_lost(FmPool *pool);

/* The ids of the lost items, ascending, as uint32_t. */
const GArray *fm_pool_lost(const FmPool *pool);
bool fm_pool_is_lost(const FmPool *pool, size_t id);
bool fm_pool_source_is_whole(const FmPool *pool, size_t source);

/* Names the sources of the lost items, and what is wrong with each. */
void fm_pool_report_lost(const FmPool *pool, const FmReporter *reporter);

/* Verifies the pool, points each source with lost items at the files under `folder` that have its
 * bytes or its pixels, and counts those files. Reports what is still lost. */
bool fm_pool_relink(FmPool *pool, const char *folder, size_t *relinked, const FmReporter *reporter,
                    GError **error);

/* Puts all but the sources and the items into arrays named "pool.*" and "preview.*". Loading
 * can do without the latter. */
void fm_pool_save(const FmPool *pool, FmNamedArrays *arrays);

/* Rebuilds a pool from untrusted parts, touching no source file. Takes both arrays (of FmSource and
 * of FmItem), also when it fails. */
FmPool *fm_pool_load(const char *base, GArray *sources, GArray *items, FmNamedArrays *arrays,
                     GError **error);

/* Frees what a source points to. */
void fm_source_clear(FmSource *source);
