#include "base/output_stream.h"

bool fm_stream_open(FmOutputStream *out, const char *path, GError **error)
{
    *out = (FmOutputStream){fopen(path, "wbe"), path};
    return out->stream || fm_fail_errno(error, path);
}

bool fm_stream_write(FmOutputStream out, const void *bytes, size_t size, GError **error)
{
    return fwrite(bytes, 1, size, out.stream) == size || fm_fail_errno(error, out.name);
}

bool fm_stream_print(FmOutputStream out, const char *text, GError **error)
{
    return fm_stream_write(out, text, strlen(text), error);
}

bool fm_stream_flush(FmOutputStream out, GError **error)
{
    return fflush(out.stream) == 0 || fm_fail_errno(error, out.name);
}

bool fm_stream_close(FmOutputStream out, bool written, GError **error)
{
    const bool closed = fclose(out.stream) == 0;
    return written && (closed || fm_fail_errno(error, out.name));
}
