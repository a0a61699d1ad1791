/* A scene's own values beside its mask: as a PNG where one can hold them, else as a NumPy array. */
#include "export/npy_writer.h"
#include "export/png_writer.h"
#include "export/scene_files.h"

typedef struct {
    const FmExportJob *job;
    const FmScene *scene;
    FmReader *reader;
    FmMapRows *map;
    FmImage *strip;
    uint32_t top; /* of the strip */
} Rows;

/* Where a scene is cut among the splits, each sees its own ground alone. */
static void blank_other_splits(const Rows *rows)
{
    const FmExportJob *job = rows->job;
    const size_t size = fm_image_pixel_size(rows->strip);
    for (size_t i = 0; i < rows->strip->width * rows->strip->height; i++) {
        const uint32_t item = rows->map->pixels[i].item;
        if (item == FM_NO_ITEM || job->splits[item] != job->splits[job->ids[0]])
            memset((char *)rows->strip->data + i * size, 0, size);
    }
}

static const uint8_t *read_row(void *data, size_t y, GError **error)
{
    Rows *rows = data;
    if (y >= rows->top + rows->strip->height) {
        size_t first, end;
        fm_pool_source_items(rows->job->pool, rows->scene->source, &first, &end);
        fm_image_clear(rows->strip);
        rows->top = (uint32_t)y;
        if (!fm_map_rows_get(rows->map, y, error) ||
            !fm_reader_image_window(rows->reader, first, rows->map->window, rows->strip, error))
            return NULL;
        if (rows->job->cuts_scenes)
            blank_other_splits(rows);
    }
    return (const uint8_t *)rows->strip->data +
           (y - rows->top) * rows->strip->width * fm_image_pixel_size(rows->strip);
}

bool fm_scene_write_image(const FmExportJob *job, const FmScene *scene, FmReader *reader,
                          GError **error)
{
    g_auto(FmMapRows) map = fm_scene_class_map(job, scene, NULL);
    g_auto(FmImage) strip = {0};
    Rows rows = {job, scene, reader, &map, &strip, 0};
    if (!read_row(&rows, 0, error))
        return false;
    FmImage shape = strip;
    shape.height = fm_pool_source(job->pool, scene->source)->height;
    const bool as_png =
        shape.sample == FM_SAMPLE_U8 && (shape.bands == 1 || shape.bands == FM_COLOURS);
    g_autofree char *path = fm_scene_path(job, scene, "images", as_png ? ".png" : ".npy", error);
    if (path && as_png)
        return fm_png_write(path, shape.bands == 1 ? FM_PNG_GREY : FM_PNG_PACKED_RGB, NULL,
                            shape.width, shape.height, read_row, &rows, error);

    FmOutputStream file;
    if (!path || !fm_stream_open(&file, path, error))
        return false;
    bool written = fm_npy_write_image_header(file, &shape, 0, error);
    for (size_t y = 0; written && y < shape.height; y++) {
        const uint8_t *row = read_row(&rows, y, error);
        written =
            row && fm_stream_write(file, row, shape.width * fm_image_pixel_size(&shape), error);
    }
    return fm_stream_close(file, written, error);
}
