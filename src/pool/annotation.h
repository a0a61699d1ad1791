/* The class masks that a data set keeps beside its images. */
#pragma once

#include "pool/survey.h"

/* Gives FM_SURVEY_MASK to each pending file that was found in a folder and is named as the mask of
 * another: masks/a.png or a_mask.png, beside images/a.jpg or a.jpg. */
void fm_annotation_pass_over(GArray *surveys);
