/* Errors are values. Each carries one sentence for the user: the file, the cause, what to do. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define FM_ERROR (fm_error_quark())

typedef enum {
    FM_ERROR_USAGE, /* the command line is wrong */
    FM_ERROR_INPUT, /* a file or a name cannot be used */
    FM_ERROR_LIMIT, /* the input is past a limit in limits.h */
    FM_ERROR_IO,    /* the system refused to read or write */
} FmErrorCode;

GQuark fm_error_quark(void);

void fm_error_set_from_errno(GError **error, const char *path);

/* Both set *error and are false: `return fm_fail(error, FM_ERROR_INPUT, "%s: ...", path);` */
#define fm_fail(error, code, ...) (g_set_error(error, FM_ERROR, code, __VA_ARGS__), fm_false())
#define fm_fail_errno(error, path) (fm_error_set_from_errno(error, path), fm_false())

static inline bool fm_false(void)
{
    return false;
}
