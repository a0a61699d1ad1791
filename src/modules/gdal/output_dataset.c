#include "modules/gdal/output_dataset.h"

static void keep_first_failure(CPLErr level, G_GNUC_UNUSED CPLErrorNum number, const char *message)
{
    FmOutput *output = CPLGetErrorHandlerUserData();
    if (level >= CE_Failure && !output->cause)
        output->cause = g_strdup(message);
}

void fm_output_begin(FmOutput *output, const char *path)
{
    *output = (FmOutput){.path = path, .local = fm_gdal_local_path(path)};
    CPLPushErrorHandlerEx(keep_first_failure, output);
}

/* The cause is at the end, after the SQL or the name of a function. */
static const char *gist_of(const char *message)
{
    const char *colon = message ? strrchr(message, ':') : NULL;
    return colon ? colon + 1 + (colon[1] == ' ') : message ? message : "GDAL gave no cause";
}

bool fm_output_finish(FmOutput *output, bool written, GError **error)
{
    CPLErrorReset();
    if (output->dataset)
        GDALClose(output->dataset);
    CPLPopErrorHandler();
    const bool whole = written && CPLGetLastErrorType() < CE_Failure;
    if (!whole && error && !*error)
        fm_fail(error, FM_ERROR_IO, "%s: it cannot be written: %s", output->path,
                gist_of(output->cause));
    g_free(output->local);
    g_free(output->cause);
    return whole;
}
