/* For each scene, an indexed PNG of its size in masks/. Unless the scene is gone or changed, also a
 * smaller picture tinted with it in overlays/, and if asked its own values in images/. */
#include "export/format_table.h"
#include "export/png_writer.h"
#include "export/scene_files.h"

enum {
    MAX_OVERLAY_SIDE = 1280,
    TINT_PERCENT = 45,
};

typedef struct {
    const FmExportJob *job;
    const GArray *scenes;
    uint32_t colours[FM_PNG_UNKNOWN];
} Masks;

typedef struct {
    const uint32_t *colours;
    const FmSource *source;
    FmMapRows *map;
    uint8_t *indices;   /* the current row */
    FmPicture *overlay; /* NULL if there is none */
    size_t tinted;      /* rows of the overlay */
} Drawing;

static void tint_next_row(Drawing *drawing)
{
    const size_t width = drawing->overlay->width;
    uint8_t *pixel = drawing->overlay->rgba + drawing->tinted++ * width * 4;
    for (size_t x = 0; x < width; x++, pixel += 4) {
        const uint8_t index = drawing->indices[fm_pixel_under(x, width, drawing->source->width)];
        for (unsigned c = 0; index != FM_PNG_UNKNOWN && c < 3; c++) {
            const unsigned tint = drawing->colours[index] >> (16 - 8 * c) & 0xff;
            pixel[c] = (uint8_t)((pixel[c] * (100U - TINT_PERCENT) + tint * TINT_PERCENT) / 100);
        }
    }
}

static const uint8_t *draw_row(void *data, size_t y, GError **error)
{
    Drawing *drawing = data;
    const FmMapPixel *pixels = fm_map_rows_get(drawing->map, y, error);
    if (!pixels)
        return NULL;
    uint8_t *indices = drawing->indices;
    for (size_t x = 0, width = drawing->source->width; x < width; x++)
        indices[x] = (uint8_t)MIN(pixels[x].class_id, FM_PNG_UNKNOWN);
    if (drawing->overlay &&
        fm_pixel_under(drawing->tinted, drawing->overlay->height, drawing->source->height) == y)
        tint_next_row(drawing);
    return indices;
}

static bool read_overview(const FmPool *pool, size_t index, FmReader *reader, FmPicture *picture,
                          GError **error)
{
    const FmSource *source = fm_pool_source(pool, index);
    const size_t longer = MAX(source->width, source->height);
    const size_t side = MIN(longer, MAX_OVERLAY_SIDE);
    size_t first, end;
    fm_pool_source_items(pool, index, &first, &end);
    return fm_reader_picture(reader, first, (FmRect){0, 0, source->width, source->height},
                             MAX(source->width * side / longer, 1),
                             MAX(source->height * side / longer, 1), picture, error);
}

static bool write_scene(void *data, size_t index, G_GNUC_UNUSED size_t end, FmReader *reader,
                        GError **error)
{
    const Masks *masks = data;
    const FmExportJob *job = masks->job;
    const FmScene *scene = &g_array_index(masks->scenes, FmScene, index);
    g_autofree char *mask_path = fm_scene_path(job, scene, "masks", ".png", error);
    const bool whole = fm_pool_source_is_whole(job->pool, scene->source);
    g_autofree char *overlay_path =
        mask_path && whole ? fm_scene_path(job, scene, "overlays", ".png", error) : NULL;
    g_auto(FmPicture) overlay = {0};
    if (whole ? !overlay_path || !read_overview(job->pool, scene->source, reader, &overlay, error)
              : !mask_path)
        return false;

    const FmSource *source = fm_pool_source(job->pool, scene->source);
    g_auto(FmMapRows) map = fm_scene_class_map(job, scene, reader);
    g_autofree uint8_t *indices = g_new(uint8_t, source->width);
    Drawing drawing = {masks->colours, source, &map, indices, whole ? &overlay : NULL, 0};
    return fm_png_write(mask_path, FM_PNG_INDEXED, masks->colours, source->width, source->height,
                        draw_row, &drawing, error) &&
           (!whole || fm_png_write_picture(overlay_path, FM_PNG_RGB, &overlay, error)) &&
           (!whole || !job->images || fm_scene_write_image(job, scene, reader, error));
}

bool fm_mask_write(const FmExportJob *job, GError **error)
{
    if (fm_job_last_class(job) >= FM_PNG_UNKNOWN)
        return fm_fail(error, FM_ERROR_LIMIT,
                       "an indexed PNG holds class ids up to %d, and this session has %d; use "
                       "--format geotiff or csv",
                       FM_PNG_UNKNOWN - 1, fm_job_last_class(job));
    g_autoptr(GArray) scenes = fm_scenes_list(job, false);
    Masks masks = {.job = job, .scenes = scenes};
    for (int32_t id = 0; id < FM_PNG_UNKNOWN; id++)
        masks.colours[id] = fm_labels_colour(job->labels, id);
    return fm_job_run(job, scenes->len, 1, write_scene, &masks, error);
}
