/* A walk through a folder. Links are never followed. */
#pragma once

#include "base/error.h"

/* `inside` is the entry's path from the top of the walk. */
typedef bool FmTreeVisitor(void *data, const char *path, const char *inside, bool is_folder,
                           GError **error);

/* Visits all that is below `top`, a folder after what it holds, until a visit fails. */
bool fm_tree_walk(const char *top, FmTreeVisitor *visit, void *data, GError **error);
