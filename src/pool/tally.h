/* Telling the user what a scan found, and what it left out. */
#pragma once

#include "pool/survey.h"

/* Fails, saying what to do, if the surveys of `paths` gave nothing to work with. */
bool fm_tally_report(GArray *surveys, const FmSurveyRules *rules, const char *const *paths,
                     GError **error);
