/* Marks that were cropped to their bounding boxes, so that their ink touches the border. */
#pragma once

#include "features/extractor.h"

typedef struct {
    bool framed;      /* the patches have two tones, and one of them prefers the corners */
    int32_t ink_side; /* see FmBasis */
} FmFraming;

FmFraming fm_framing_of(const FmMatrix *mix, const FmPatchSample *specimens);
