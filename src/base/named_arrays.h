/* Named arrays on their way into or out of a session file, so that the modules that own the numbers
 * need not know SQLite. Arrays hold plain little-endian numbers of one type, never structs. */
#pragma once

#include "base/error.h"
#include "linalg/matrix.h"

typedef struct FmNamedArrays FmNamedArrays;

FmNamedArrays *fm_arrays_new(void);
void fm_arrays_free(FmNamedArrays *arrays);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmNamedArrays, fm_arrays_free)

/* Three ways to add `size` bytes: as a copy, on loan until the set of arrays is freed, or for good.
 */
void fm_arrays_copy(FmNamedArrays *arrays, const char *name, const void *data, size_t size);
void fm_arrays_lend(FmNamedArrays *arrays, const char *name, const void *data, size_t size);
void fm_arrays_give(FmNamedArrays *arrays, const char *name, void *data, size_t size);

/* Lends the values as `name`, and adds the rows and columns, as uint64, under `name`.shape. */
void fm_arrays_lend_matrix(FmNamedArrays *arrays, const char *name, const FmMatrix *matrix);

/* Calls `visit` for each array in name order, until it returns false. */
typedef bool FmNamedArrayVisitor(void *data, const char *name, const void *bytes, size_t size);
bool fm_arrays_each(const FmNamedArrays *arrays, FmNamedArrayVisitor *visit, void *data);

/* What comes out of a set of arrays is untrusted. These check its size; the caller checks its
 * values. */

bool fm_arrays_has(const FmNamedArrays *arrays, const char *name);

/* The size in bytes, or 0 if there is no such array. */
size_t fm_arrays_size(const FmNamedArrays *arrays, const char *name);

/* Removes an array of exactly `count` elements, for the caller to free. NULL only on error. */
void *fm_arrays_take(FmNamedArrays *arrays, const char *name, size_t count, size_t element_size,
                     GError **error);

/* Removes an array of exactly `size` bytes into `out`. */
bool fm_arrays_read(FmNamedArrays *arrays, const char *name, void *out, size_t size,
                    GError **error);

/* Removes a matrix whose values are all finite. */
bool fm_arrays_take_matrix(FmNamedArrays *arrays, const char *name, FmMatrix *matrix,
                           GError **error);

/* Sets the error for an array whose values make no sense, and is false. */
#define fm_arrays_damaged(error, name) \
    fm_fail(error, FM_ERROR_INPUT, "the session is damaged (array %s); restore a copy", name)
