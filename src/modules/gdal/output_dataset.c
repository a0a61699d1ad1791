/* Closes a dataset that was written, and turns GDAL's first error into a message. */
#include "modules/gdal/module_private.h"

#include <errno.h>

static void keep_first_failure(CPLErr level, G_GNUC_UNUSED CPLErrorNum number, const char *message)
{
    const int cause = errno; /* which some of libtiff's messages leave out */
    const bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    FmGdalOutput *output = CPLGetErrorHandlerUserData();
    if (level >= CE_Failure && !output->cause)
        output->cause = g_strdup(is_full ? g_strerror(cause) : message);
}

void fm_gdal_output_begin(FmGdalOutput *output, const char *path)
{
    *output = (FmGdalOutput){.path = path, .local = fm_gdal_local_path(path)};
    CPLPushErrorHandlerEx(keep_first_failure, output);
}

/* The cause is at the end, after the SQL or the name of a function. */
static const char *last_clause(const char *message)
{
    const char *colon = message ? strrchr(message, ':') : NULL;
    return colon ? colon + 1 + (colon[1] == ' ') : message ? message : "GDAL gave no cause";
}

bool fm_gdal_output_finish(FmGdalOutput *output, bool written, GError **error)
{
    CPLErrorReset();
    if (output->dataset)
        GDALClose(output->dataset);
    CPLPopErrorHandler();
    const bool whole = written && CPLGetLastErrorType() < CE_Failure;
    if (!whole && error && !*error)
        fm_fail(error, FM_ERROR_IO, "%s: it cannot be written: %s", output->path,
                last_clause(output->cause));
    g_free(output->local);
    g_free(output->cause);
    return whole;
}
