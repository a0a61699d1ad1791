#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(fieldmark, fm_error)

void fm_error_set_from_errno(GError **error, const char *path)
{
    g_set_error(error, FM_ERROR, FM_ERROR_IO, "%s: %s", path, g_strerror(errno));
}
