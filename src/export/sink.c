#include "export/sink.h"

bool fm_sink_open(FmSink *sink, const char *path, GError **error)
{
    *sink = (FmSink){fopen(path, "wbe"), path};
    return sink->stream || fm_fail_errno(error, path);
}

bool fm_sink_write(FmSink sink, const void *bytes, size_t size, GError **error)
{
    return fwrite(bytes, 1, size, sink.stream) == size || fm_fail_errno(error, sink.name);
}

bool fm_sink_print(FmSink sink, const char *text, GError **error)
{
    return fm_sink_write(sink, text, strlen(text), error);
}

bool fm_sink_flush(FmSink sink, GError **error)
{
    return fflush(sink.stream) == 0 || fm_fail_errno(error, sink.name);
}

bool fm_sink_close(FmSink sink, bool written, GError **error)
{
    const bool closed = fclose(sink.stream) == 0;
    return written && (closed || fm_fail_errno(error, sink.name));
}
