/* Named arrays on their way into or out of a session file, so that the modules that own the numbers
 * need not know SQLite. Arrays hold plain little-endian numbers of one type, never structs. */
#pragma once

#include "base/error.h"
#include "base/matrix.h"

typedef struct FmBundle FmBundle;

FmBundle *fm_bundle_new(void);
void fm_bundle_free(FmBundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmBundle, fm_bundle_free)

/* Three ways to add `size` bytes: as a copy, on loan until the bundle is freed, or for good. */
void fm_bundle_copy(FmBundle *bundle, const char *name, const void *data, size_t size);
void fm_bundle_lend(FmBundle *bundle, const char *name, const void *data, size_t size);
void fm_bundle_give(FmBundle *bundle, const char *name, void *data, size_t size);

/* Lends the values as `name`, and adds the rows and columns, as uint64, under `name`.shape. */
void fm_bundle_lend_matrix(FmBundle *bundle, const char *name, const FmMatrix *matrix);

/* Calls `visit` for each array in name order, until it returns false. */
typedef bool FmBundleVisitor(void *data, const char *name, const void *bytes, size_t size);
bool fm_bundle_each(const FmBundle *bundle, FmBundleVisitor *visit, void *data);

/* What comes out of a bundle is untrusted. These check its size; the caller checks its values. */

bool fm_bundle_has(const FmBundle *bundle, const char *name);

/* The size in bytes, or 0 if there is no such array. */
size_t fm_bundle_size(const FmBundle *bundle, const char *name);

/* Removes an array of exactly `count` elements, for the caller to free. NULL only on error. */
void *fm_bundle_take(FmBundle *bundle, const char *name, size_t count, size_t element_size,
                     GError **error);

/* Removes an array of exactly `size` bytes into `out`. */
bool fm_bundle_read(FmBundle *bundle, const char *name, void *out, size_t size, GError **error);

/* Removes a matrix whose values are all finite. */
bool fm_bundle_take_matrix(FmBundle *bundle, const char *name, FmMatrix *matrix, GError **error);

/* Sets the error for an array whose values make no sense, and is false. */
#define fm_bundle_damaged(error, name) \
    fm_fail(error, FM_ERROR_INPUT, "the session is damaged (array %s); restore a copy", name)
