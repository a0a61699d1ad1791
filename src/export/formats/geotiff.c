/* GeoTIFF: a class map on the grid of each georeferenced scene. */
#include "base/limits.h"
#include "export/format_table.h"
#include "export/scene_files.h"
#include "raster/gdal_module.h"

typedef struct {
    const FmExportJob *job;
    const FmGdal *gdal;
    const GArray *scenes;
    const char *names[FM_MAX_CLASSES];
    uint32_t colours[FM_MAX_CLASSES];
} Maps;

static const uint16_t *map_row(void *map, size_t y, GError **error)
{
    return fm_class_map_row(map, y, error);
}

static bool write_scene(void *data, size_t index, G_GNUC_UNUSED size_t end, FmReader *reader,
                        GError **error)
{
    const Maps *maps = data;
    const FmExportJob *job = maps->job;
    const FmScene *scene = &g_array_index(maps->scenes, FmScene, index);
    g_autofree char *path =
        job->into_folder ? fm_scene_path(job, scene, "maps", ".tif", error) : g_strdup(job->path);
    const FmSource *source = fm_pool_source(job->pool, scene->source);
    g_autoptr(FmClassMap) map = fm_scene_class_map(job, scene, reader);
    const FmClassRaster raster = {
        .width = source->width,
        .height = source->height,
        .geo = source->geo,
        .class_count = (size_t)fm_job_last_class(job) + 1,
        .names = maps->names,
        .colours = maps->colours,
        .row = map_row,
        .data = map,
    };
    return path && maps->gdal->write_geotiff(path, &raster, error);
}

bool fm_geotiff_write(const FmExportJob *job, GError **error)
{
    g_autoptr(GArray) scenes = fm_scenes_list(job, true);
    if (!job->into_folder && scenes->len > 1)
        return fm_fail(
            error, FM_ERROR_INPUT,
            "%s: each of the %u scenes gets a map; use --format geotiff and name a folder",
            job->path, scenes->len);
    Maps maps = {.job = job, .gdal = fm_gdal_load(job->path, error), .scenes = scenes};
    for (size_t i = 0; i < fm_labels_class_count(job->labels); i++) {
        const FmClass *class = fm_labels_class_at(job->labels, i);
        maps.names[class->id] = class->name;
        maps.colours[class->id] = fm_class_colour(class->id);
    }
    return maps.gdal && fm_job_run(job, scenes->len, 1, write_scene, &maps, error);
}
