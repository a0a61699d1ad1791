/* Reference labels: those that belong to a place, not to an item. Polygons, points, class rasters
 * and the items of another cut are all read as the shape or value ("site") at each pixel of a
 * scene, and items take their labels from that by one rule, FmTally. A reference serves
 * one thread. */
#pragma once

#include "session/row_import.h"

enum {
    FM_NO_SITE = -1,
    FM_CONTESTED = -2, /* sites of several classes claim the pixel */
};

/* Ground that has one label: a feature, a value of a class raster, an item of another cut. */
typedef struct {
    FmImportRow row; /* without its item */
    bool predicted;
    const char *code; /* in a class raster, its value or colour; else NULL */
    bool has_area;    /* it is a shape, with a polygon on the imagery */
    bool is_void;     /* that value stands for no label, and is never drawn */
    /* The pixels that its label is known to hold for, if more than are drawn. A surveyed point or
     * polygon speaks for a whole item, and has UINT32_MAX. */
    uint32_t support;
    int32_t class; /* the first site that has the same label */
} FmSite;

/* The vote among an item's pixels. It gets its commonest class if that has two thirds of the known
 * pixels; and covers more than half of it, or else speaks for a quarter of it and is anchored in
 * it: a site of that class has its middle there, or holds a patch's centre. */
typedef struct {
    int32_t site;          /* one of the commonest class, if `leading` is not 0 */
    uint32_t leading;      /* the pixels of that class */
    uint32_t known, total; /* those that have any site, and all */
    enum {
        FM_TALLY_MIXED,
        FM_TALLY_GRAZED,
        FM_TALLY_CLEAR
    } outcome;
} FmTally;

/* Where one of a site's points lies in a scene. */
typedef struct {
    uint32_t source, x, y;
    uint32_t number; /* of the point, which may lie in other scenes too */
    int32_t site;
} FmSitePoint;

/* Each kind puts this at the start of its own struct. */
typedef struct FmReference FmReference;
struct FmReference {
    const FmPool *pool;
    GArray *sites;       /* of FmSite; a class raster adds to them as it is read */
    GHashTable *classes; /* a label's key -> its first site */
    GHashTable *anchors; /* the pairs of an item and a class that is anchored in it */
    FmTally *tallies;    /* by item; one that has a total already is not counted again */
    bool is_tallying;
    bool *has_sites; /* by source */
    GArray *points;  /* of FmSitePoint; NULL unless the sites are shapes */

    /* Writes the sites of a window, row-major, over FM_NO_SITE. */
    bool (*draw)(FmReference *reference, size_t source, FmRect window, int32_t *sites,
                 GError **error);
    /* Frees what the kind added to this struct. */
    void (*close)(FmReference *reference);
};

/* Allocates a kind's struct of `size` bytes, zeroed but for the part above. */
void *fm_reference_new(size_t size, const FmPool *pool);
void fm_reference_free(FmReference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmReference, fm_reference_free)

/* Returns its index. The site's strings are borrowed. */
int32_t fm_reference_add_site(FmReference *reference, FmSite site);

static inline FmSite *fm_reference_site(const FmReference *reference, int32_t index)
{
    return &g_array_index(reference->sites, FmSite, index);
}

/* Lets a site label the item at its middle, even if it covers less than half of it. */
void fm_reference_anchor(FmReference *reference, size_t source, FmPoint pixel, int32_t site);

/* The site at each pixel of a window, row-major; or FM_NO_SITE, or FM_CONTESTED. */
bool fm_reference_read(FmReference *reference, size_t source, FmRect window, int32_t *sites,
                       GError **error);

/* Fills `tallies`. */
bool fm_reference_tally(FmReference *reference, GError **error);
