/* Points from one coordinate system to another. */
#include "modules/gdal/module_private.h"

#include <math.h>

enum {
    REPROJECT_POINTS = 1024 /* at a time */
};

static void transform_points(OGRCoordinateTransformationH transform, FmPoint *points, size_t count)
{
    double x[REPROJECT_POINTS], y[REPROJECT_POINTS];
    int done[REPROJECT_POINTS] = {0};
    for (size_t i = 0; i < count; i++) {
        x[i] = points[i].x;
        y[i] = points[i].y;
    }
    OCTTransformEx(transform, (int)count, x, y, NULL, done);
    for (size_t i = 0; i < count; i++)
        points[i] = done[i] ? (FmPoint){x[i], y[i]} : (FmPoint){NAN, NAN};
}

bool fm_gdal_reproject(const char *path, const char *from, const char *to, FmPoint *points,
                       size_t count, GError **error)
{
    CPLErrorReset();
    OGRSpatialReferenceH source = fm_gdal_reference(from);
    OGRSpatialReferenceH target = fm_gdal_reference(to ? to : SRS_WKT_WGS84_LAT_LONG);
    OGRCoordinateTransformationH transform =
        source && target ? OCTNewCoordinateTransformation(source, target) : NULL;
    OSRDestroySpatialReference(source);
    OSRDestroySpatialReference(target);
    if (!transform)
        return fm_gdal_fail(error, path,
                            "its coordinates cannot be converted from or to the scene's");
    for (size_t done = 0; done < count; done += REPROJECT_POINTS)
        transform_points(transform, points + done, MIN(count - done, REPROJECT_POINTS));
    OCTDestroyCoordinateTransformation(transform);
    return true;
}
