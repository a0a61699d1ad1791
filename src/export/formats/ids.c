/* For each scene, in ids/, a NumPy array with the item at each pixel, or -1. */
#include "export/format_table.h"
#include "export/npy_writer.h"
#include "export/scene_files.h"
#include "pool/item_geometry.h"

typedef struct {
    const FmExportJob *job;
    const GArray *scenes;
} Rasters;

static bool write_scene(void *data, size_t index, G_GNUC_UNUSED size_t end, FmReader *reader,
                        GError **error)
{
    const FmExportJob *job = ((const Rasters *)data)->job;
    const FmScene *scene = &g_array_index(((const Rasters *)data)->scenes, FmScene, index);
    const FmSource *source = fm_pool_source(job->pool, scene->source);
    g_autofree char *path = fm_scene_path(job, scene, "ids", ".npy", error);
    g_autofree char *shape = g_strdup_printf("%u, %u,", source->height, source->width);
    FmOutputStream file;
    if (!path || !fm_stream_open(&file, path, error))
        return false;

    g_auto(FmMapRows) map = fm_scene_class_map(job, scene, reader); /* for the nodata */
    g_autofree uint32_t *ids = g_new(uint32_t, source->width);
    bool written = fm_npy_write_header(file, "<i4", shape, error);
    for (uint32_t y = 0; written && y < source->height; y++) {
        const FmMapPixel *pixels = fm_map_rows_get(&map, y, error);
        fm_pool_item_raster(job->pool, scene->source, (FmRect){0, y, source->width, 1},
                            source->width, 1, ids);
        for (uint32_t x = 0, known = FM_NO_ITEM; pixels && x < source->width; x++) {
            const bool is_written =
                pixels[x].item != FM_NO_ITEM && (ids[x] == known || fm_job_has(job, ids[x]));
            known = ids[x] = is_written ? ids[x] : FM_NO_ITEM; /* which reads as -1 */
        }
        written = pixels && fm_stream_write(file, ids, source->width * sizeof *ids, error);
    }
    return fm_stream_close(file, written, error);
}

bool fm_ids_write(const FmExportJob *job, GError **error)
{
    g_autoptr(GArray) scenes = fm_scenes_list(job, false);
    return fm_job_run(job, scenes->len, 1, write_scene, &(Rasters){job, scenes}, error);
}
