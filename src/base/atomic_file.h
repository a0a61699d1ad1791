/* A file or folder that appears whole or not at all. It is made inside a hidden folder beside its
 * place, and then renamed. What a killed process leaves is swept away by the next draft of that
 * name. */
#pragma once

#include "base/error.h"

typedef struct {
    char *path; /* make the file or folder here */
    char *target, *folder;
    int lock;
} FmAtomicFile;

/* Declare the draft as `g_auto(FmAtomicFile) draft = {0};`. */
bool fm_atomic_file_begin(FmAtomicFile *draft, const char *target, GError **error);

/* Syncs the draft and moves it to its place. Without `replace`, anything there is an error; with
 * it, that is deleted, whole folders too. */
bool fm_atomic_file_publish(FmAtomicFile *draft, bool replace, GError **error);

/* Deletes what was not published. */
void fm_atomic_file_clear(FmAtomicFile *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmAtomicFile, fm_atomic_file_clear)

/* Deletes this process's draft of `target`, from any thread, when the program is told to stop. */
void fm_atomic_file_abandon(const char *target);
