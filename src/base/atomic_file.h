/* A file or folder that appears whole or not at all. It is written inside a hidden temporary
 * folder beside its target, and then renamed. What a killed process leaves is removed by the next
 * write to that target. */
#pragma once

#include "base/error.h"

typedef struct {
    char *path; /* make the file or folder here */
    char *target, *folder;
    int lock;
} FmAtomicFile;

/* Declare it as `g_auto(FmAtomicFile) file = {0};`. */
bool fm_atomic_file_begin(FmAtomicFile *file, const char *target, GError **error);

/* Syncs the file and renames it to its target. Without `replace`, anything there is an error; with
 * it, that is deleted, whole folders too. */
bool fm_atomic_file_publish(FmAtomicFile *file, bool replace, GError **error);

/* Deletes what was not published. */
void fm_atomic_file_clear(FmAtomicFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmAtomicFile, fm_atomic_file_clear)

/* Deletes this process's temporary folder for `target`, from any thread, when the program is told
 * to stop. */
void fm_atomic_file_abandon(const char *target);
