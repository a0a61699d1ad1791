/* The learners and selectors that the two papers propose or compare against:
 *
 * Gu, Jin and Chiu, "Combining Active Learning and Semi-supervised Learning Using Local and Global
 * Consistency"; Zhang, Wang, Li, Yang and Chen, "Prior class dissimilarity based linear
 * neighborhood propagation". */
#pragma once

#include "learn/selector.h"

extern const FmLearnerType fm_llgc, fm_gfhf, fm_lnp, fm_cd_lnp, fm_mincut, fm_svm;

extern const FmSelectorType fm_margin, fm_random_order;

/* The least expected risk, with the look-ahead of LLGC, of LNP and of GFHF. */
extern const FmSelectorType fm_minrisk_paper, fm_minrisk_lnp, fm_minrisk_harmonic;

/* What fm_random_order chooses. The others ask it too, until two classes have a label. */
uint32_t fm_random_order_next(const FmModelState *state);
