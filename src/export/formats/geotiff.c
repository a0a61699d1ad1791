/* GeoTIFF: a class map and a map of its confidence, on the grid of each georeferenced scene. */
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

static bool fill_row(void *data, size_t y, uint16_t *classes, uint8_t *confidences, GError **error)
{
    FmMapRows *map = data;
    const FmMapPixel *pixels = fm_map_rows_get(map, y, error);
    for (size_t x = 0, width = pixels ? map->window.width : 0; x < width; x++) {
        classes[x] = pixels[x].class_id;
        confidences[x] = pixels[x].class_id == FM_MAP_UNKNOWN ? UINT8_MAX : pixels[x].confidence;
    }
    return pixels != NULL;
}

/* map.tif has map.confidence.tif beside it. */
static char *confidence_beside(const char *path)
{
    const char *dot = strrchr(strrchr(path, '/'), '.');
    dot = dot ? dot : strchr(path, 0);
    return g_strdup_printf("%.*s.confidence%s", (int)(dot - path), path, dot);
}

static bool write_scene(void *data, size_t index, G_GNUC_UNUSED size_t end, FmReader *reader,
                        GError **error)
{
    const Maps *maps = data;
    const FmExportJob *job = maps->job;
    const FmScene *scene = &g_array_index(maps->scenes, FmScene, index);
    g_autofree char *path =
        job->into_folder ? fm_scene_path(job, scene, "maps", ".tif", error) : g_strdup(job->path);
    g_autofree char *confidence_path = !path ? NULL
                                       : job->into_folder
                                           ? fm_scene_path(job, scene, "confidence", ".tif", error)
                                           : confidence_beside(path);
    const FmSource *source = fm_pool_source(job->pool, scene->source);
    g_auto(FmMapRows) map = fm_scene_class_map(job, scene, reader);
    const FmClassRaster raster = {
        .width = source->width,
        .height = source->height,
        .geo = source->geo,
        .class_count = (size_t)fm_job_last_class(job) + 1,
        .names = maps->names,
        .colours = maps->colours,
        .row = fill_row,
        .data = &map,
    };
    return confidence_path && maps->gdal->write_geotiff(path, confidence_path, &raster, error);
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
        maps.colours[class->id] = class->colour;
    }
    return maps.gdal && fm_job_run(job, scenes->len, 1, write_scene, &maps, error);
}
