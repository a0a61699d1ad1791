/* Each label as the others see it, in closed form: which labels are doubtful, and how far scores
 * can be trusted on this pool. */
#pragma once

#include "learn/ridge.h"

/* For each label, the lead of its class in the scores of belief.c when it is left out. */
void fm_leave_out_leads(const FmGraph *graph, const FmKernel *kernel, const FmObservation *labels,
                        size_t count, float *leads);

/* The T of belief.c under which the labels, each left out, are likeliest. */
float fm_leave_out_sharpness(const FmGraph *graph, const FmKernel *kernel,
                             const FmObservation *labels, size_t count);
