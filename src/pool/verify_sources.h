/* Checking that a pool's sources are what they were: by the stamps of their files, else by their
 * bytes, else by their pixels. */
#pragma once

#include "pool/pool.h"

/* Fails, naming the file, unless `path` has the content of `file`. */
bool fm_verify_file(const FmFile *file, const char *path, GError **error);

/* Finds which items of one source of a verified pool are lost, and counts them. If none is, its
 * files get new stamps. fm_verify_list_lost must follow. */
size_t fm_verify_source(FmPool *pool, size_t index);

/* Brings fm_pool_lost up to date. */
void fm_verify_list_lost(FmPool *pool);
