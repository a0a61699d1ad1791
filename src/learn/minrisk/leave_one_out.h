/* Leave-one-out cross-validation in closed form: it finds the doubtful labels, and fits T by
 * temperature scaling. */
#pragma once

#include "learn/minrisk/kernel_ridge.h"

/* For each label, the margin of its class in the scores of posterior.c when it is left out. */
void fm_leave_one_out_margins(const FmGraph *graph, const FmKernel *kernel,
                              const FmObservation *labels, size_t count, float *margins);

/* The T of posterior.c under which the labels, each left out, are likeliest. */
float fm_leave_one_out_inverse_temperature(const FmGraph *graph, const FmKernel *kernel,
                                           const FmObservation *labels, size_t count);
