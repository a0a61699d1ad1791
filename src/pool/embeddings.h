/* Vectors from the user's own network. */
#pragma once

#include "pool/pool.h"

/* Reads the .npy file at `path` into one finite row for each item from `first` on, in id order. */
bool fm_embeddings_read(const char *path, const FmPool *pool, size_t first, FmMatrix *rows,
                        GError **error);
