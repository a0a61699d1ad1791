/* Source files on disk: their bytes, their identity and their paths. */
#pragma once

#include "base/error.h"

#include <sys/stat.h>

/* A file, known by its content. Size and stamp only save hashing it again. */
typedef struct {
    char *path; /* relative to the pool's base folder */
    uint64_t size;
    uint64_t stamp; /* changes when the file is written, renamed or replaced */
    uint64_t hash;  /* XXH3 of its bytes when it was added */
} FmFile;

enum {
    FM_HEAD_SIZE = 1 << 17 /* below this, reading costs less than mapping */
};

/* The first FM_HEAD_SIZE bytes of a regular file, or all that it has. */
GBytes *fm_file_head(const char *path, GError **error);

/* The content of a regular file. A large one is mapped, so only what is used is read. */
GBytes *fm_file_bytes(const char *path, GError **error);

/* A path may go on inside a file, as in product.zip/red.tif, to name one of its members. A member
 * has the status of that file. Returns the length of the file's own path; 0, with errno, on
 * failure. */
size_t fm_file_stat(const char *path, struct stat *status);

/* A member's hash is that of its file, XOR fm_member_hash of the rest of its path. */
bool fm_file_hash(const char *path, uint64_t *hash, GError **error);
uint64_t fm_member_hash(const char *rest);

/* Sets the size and the stamp. */
void fm_file_stamp(FmFile *file, const struct stat *status);

/* An absolute path without links or dots, but for its last part, which keeps the name it has. */
char *fm_path_absolute(const char *path);

/* `path` relative to `folder`. Both are absolute and have no dots. */
char *fm_path_relative(const char *folder, const char *path);

/* Whether `name` ends in one of the space-separated `endings`, in any letter case. */
bool fm_path_ends_in(const char *name, const char *endings);
