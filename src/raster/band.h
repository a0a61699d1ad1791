/* What a band of a raster stands for. */
#pragma once

/* Each field is empty or zero where it is not known. */
typedef struct {
    char name[12];       /* the common name, the same for every sensor: "red", "swir1", "vv" */
    char label[36];      /* what its product or its file calls it: "B8A", "ndvi" */
    float wavelength;    /* in nanometres */
    float scale, offset; /* the physical value is the stored one times scale, plus offset */
} FmBand;
