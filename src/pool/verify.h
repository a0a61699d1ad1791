/* Checking that a pool's files are what they were. */
#pragma once

#include "pool/pool.h"

/* The FmFiles that are missing or changed, in the pool's order. The others have their stamps
 * renewed; `restamped` tells whether any needed it. */
GPtrArray *fm_verify_files(FmPool *pool, bool *restamped, const FmReporter *reporter);

/* Fails, naming the file, unless `path` has the content of `file`. */
bool fm_verify_file(const FmFile *file, const char *path, GError **error);
