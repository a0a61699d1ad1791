/* Glyphs that were cropped to their bounding boxes, so that their ink touches the border. */
#pragma once

#include "features/descriptor.h"

typedef struct {
    bool tight;       /* the patches have two tones, and one of them prefers the corners */
    int32_t ink_side; /* see FmDescriptorParams */
} FmTightCrop;

FmTightCrop fm_tight_crop_detect(const FmMatrix *mix, const FmPatchSample *sample);
