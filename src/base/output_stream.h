/* A file or stream that is being written, with its name for messages. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *name;
} FmOutputStream;

/* Borrows `path`. */
bool fm_stream_open(FmOutputStream *out, const char *path, GError **error);

bool fm_stream_write(FmOutputStream out, const void *bytes, size_t size, GError **error);
bool fm_stream_print(FmOutputStream out, const char *text, GError **error);
bool fm_stream_flush(FmOutputStream out, GError **error);

/* Closes the file in any case. True if it was `written` and all of that has reached the system. */
bool fm_stream_close(FmOutputStream out, bool written, GError **error);
