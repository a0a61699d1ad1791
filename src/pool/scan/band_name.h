/* The band in a file's name or a description: LC08_..._B4.TIF, ..._B8A_20m.jp2, red.tif, Sigma0_VV.
 */
#pragma once

#include "raster/raster.h"

typedef struct {
    size_t start, end; /* where it stands in the text, with a resolution that follows it */
    unsigned order;    /* rises with the band's number, or its wavelength */
    FmBand band;       /* with a common name, or else a number as its label: "B4", "B8A" */
} FmBandName;

/* Finds the last band in `text`, after any folders. */
bool fm_band_name_find(const char *text, FmBandName *name);

/* The usual wavelength of a common name, in nanometres; or 0. */
float fm_band_name_wavelength(const char *name);

/* Whether a band is named for a radar's polarisation. */
static inline bool fm_band_is_radar(const FmBand *band)
{
    return strlen(band->name) == 2 && strspn(band->name, "hv") == 2;
}

static inline bool fm_band_is_numbered(const FmBand *band)
{
    return band->label[0] == 'B' && g_ascii_isdigit(band->label[1]);
}
