/* Telling the user what a scan found, and what it left out. */
#pragma once

#include "pool/scan/probe.h"

/* Fails, saying what to do, if the probes gave too little to work with. `path` is the first that
 * the user named. */
bool fm_scan_report(GArray *probes, const FmProbeRules *rules, const char *path, GError **error);
