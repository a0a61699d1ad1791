/* Any number of bands as a few components. A mix is a matrix of components x bands whose first row
 * is brightness, on the scale of one band, and whose other rows are contrasts between bands. */
#pragma once

#include "features/descriptor.h"

enum {
    FM_CHANNELS = 3, /* components whose texture is described together */
    FM_MAX_COMPONENTS = 5 * FM_CHANNELS,
};

/* Grey is itself. Three bands become brightness, red - green and yellow - blue. Other numbers of
 * bands become brightness and the leading principal components of what is left. */
FmMatrix fm_bands_fit(const FmPatchSample *sample);

/* Whether the colours lie near one line, as those of one ink on one paper do. */
bool fm_bands_have_one_hue(const FmPatchSample *sample);

/* One component of a patch, without gaps between its rows; zeros if the mix has no such row. */
FmPlane fm_bands_component(const FmMatrix *mix, size_t component, const FmPatch *patch,
                           FmArena *arena);
