/* The class masks that a data set keeps beside its images. */
#pragma once

#include "pool/scan/probe.h"

/* Gives FM_PROBE_MASK to each pending file that was found in a folder and is named as the mask of
 * another: masks/a.png or a_mask.png, beside images/a.jpg or a.jpg. */
void fm_mask_filter_apply(GArray *probes);
