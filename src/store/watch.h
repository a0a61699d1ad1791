/* Noticing what others do to a session file while it is open. */
#pragma once

#include "store/store.h"

/* Fails, naming the cause, if the file's path no longer leads to it. What is read after this comes
 * from the file, not from a cache. */
bool fm_store_check_path(FmStore *store, GError **error);

/* A number that changes when another connection has committed. */
bool fm_store_version(FmStore *store, int *version, GError **error);
