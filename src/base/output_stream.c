#include "base/output_stream.h"

bool fm_stream_open(FmOutputStream *sink, const char *path, GError **error)
{
    *sink = (FmOutputStream){fopen(path, "wbe"), path};
    return sink->stream || fm_fail_errno(error, path);
}

bool fm_stream_write(FmOutputStream sink, const void *bytes, size_t size, GError **error)
{
    return fwrite(bytes, 1, size, sink.stream) == size || fm_fail_errno(error, sink.name);
}

bool fm_stream_print(FmOutputStream sink, const char *text, GError **error)
{
    return fm_stream_write(sink, text, strlen(text), error);
}

bool fm_stream_flush(FmOutputStream sink, GError **error)
{
    return fflush(sink.stream) == 0 || fm_fail_errno(error, sink.name);
}

bool fm_stream_close(FmOutputStream sink, bool written, GError **error)
{
    const bool closed = fclose(sink.stream) == 0;
    return written && (closed || fm_fail_errno(error, sink.name));
}
