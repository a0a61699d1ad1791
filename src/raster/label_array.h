/* Arrays that give the true class of each image in an array of images. */
#pragma once

#include "base/error.h"

/* Whether a file's name is that of a .npy or IDX array. */
bool fm_label_array_is_named(const char *path);

/* The labels in a .npy or IDX array of shape N or N x 1, as text ("7" also for 7.0), or NULL. */
GPtrArray *fm_label_array_read(const char *path, GError **error);
