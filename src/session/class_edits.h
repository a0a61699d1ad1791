/* Changes to the list of classes. Each is one step that can be undone. */
#pragma once

#include "session/session.h"

/* `names` is NULL-terminated. A name that exists is an error. */
bool fm_classes_add(FmSession *session, const char *const *names, GError **error);

bool fm_classes_rename(FmSession *session, int32_t id, const char *name, GError **error);

/* The labels of the classes `ids` go to the class `into`, and those classes end. */
bool fm_classes_merge(FmSession *session, const int32_t *ids, size_t count, int32_t into,
                      GError **error);

/* The classes end, and their items have no label again. */
bool fm_classes_remove(FmSession *session, const int32_t *ids, size_t count, GError **error);
