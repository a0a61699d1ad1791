/* A file or stream that is being written, with its name for messages. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *name;
} FmSink;

/* Borrows `path`. */
bool fm_sink_open(FmSink *sink, const char *path, GError **error);

bool fm_sink_write(FmSink sink, const void *bytes, size_t size, GError **error);
bool fm_sink_print(FmSink sink, const char *text, GError **error);
bool fm_sink_flush(FmSink sink, GError **error);

/* Closes the file in any case. True if it was `written` and all of that has reached the system. */
bool fm_sink_close(FmSink sink, bool written, GError **error);
