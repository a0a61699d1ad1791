/* Telling the user what a scan found, and what it left out. */
#pragma once

#include "pool/survey.h"

/* Fails, saying what to do, if the surveys gave too little to work with. `path` is the first that
 * the user named. */
bool fm_tally_report(GArray *surveys, const FmSurveyRules *rules, const char *path, GError **error);
