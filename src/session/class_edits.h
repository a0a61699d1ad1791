/* Changes to the list of classes. Each is one step that can be undone. */
#pragma once

#include "session/labels/class_colours.h"
#include "session/session.h"

/* `names` is NULL-terminated. A name that exists is an error. */
bool fm_classes_add(FmSession *session, const char *const *names, GError **error);

bool fm_classes_rename(FmSession *session, int32_t id, const char *name, GError **error);

bool fm_classes_set_colour(FmSession *session, int32_t id, uint32_t colour, GError **error);

/* A class as a legend lists it. */
typedef struct {
    int32_t id; /* or FM_NO_CLASS */
    const char *name;
    uint32_t colour; /* or FM_NO_COLOUR */
} FmClassSpec;

/* Creates those of the classes that are new, under their ids, and sets the colours of all. `specs`
 * ascend by id. In a session that has had no step yet, this one cannot be undone. */
bool fm_classes_load(FmSession *session, const FmClassSpec *specs, size_t count, GError **error);

/* The labels of the classes `ids` go to the class `heir`, and those classes end. */
bool fm_classes_merge(FmSession *session, const int32_t *ids, size_t count, int32_t heir,
                      GError **error);

/* The classes end, and their items have no label again. */
bool fm_classes_remove(FmSession *session, const int32_t *ids, size_t count, GError **error);
