#include "tui/picture/print.h"

#include "base/parallel.h"
#include "tui/picture/encode.h"

#include <xxhash.h>

/* Of a scene, in cells. Six rows are a whole number of sixels, whatever the font. */
static const TuiSize part_size = {24, 6};

/* Goes before the bytes of each piece. */
typedef struct {
    int column, row;
    size_t size;
} Header;

typedef struct {
    const FmPicture *picture;
    const TuiShot *shot;
    TuiCache *encoded;
    const atomic_bool *unwanted;
    size_t across;
    GPtrArray *parts; /* row by row; NULL where one was not made */
} Scene;

static void append_lines(GString *print, TuiBox cells, GBytes *lines)
{
    size_t size;
    const char *line = g_bytes_get_data(lines, &size), *const end = line + size;
    for (int row = 0; line < end && row < cells.height; row++) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const Header header = {cells.x, cells.y + row, (size_t)((newline ? newline : end) - line)};
        g_string_append_len(print, (const char *)&header, sizeof header);
        g_string_append_len(print, line, (gssize)header.size);
        line = newline ? newline + 1 : end;
    }
}

static void copy_pixels(const FmPicture *from, TuiBox area, FmPicture *to)
{
    const size_t width = (size_t)area.width, height = (size_t)area.height;
    *to = (FmPicture){width, height, g_malloc(4 * width * height)};
    for (size_t y = 0; y < height; y++)
        memcpy(to->rgba + 4 * y * width,
               from->rgba + 4 * (((size_t)area.y + y) * from->width + (size_t)area.x), 4 * width);
}

/* Sets the part's place in the pixels that it is made from, and returns theirs in the picture. */
static TuiBox frame_part(const FmPicture *picture, TuiBox cells, TuiPart *part)
{
    const int margin = tui_encode_margin(part->mode);
    const TuiBox own = {cells.x * part->grain.width, cells.y * part->grain.height,
                        cells.width * part->grain.width, cells.height * part->grain.height};
    const int left = MIN(own.x, margin), top = MIN(own.y, margin);
    const int right = MIN((int)picture->width - own.x - own.width, margin);
    const int bottom = MIN((int)picture->height - own.y - own.height, margin);
    part->shown = (TuiBox){left, top, own.width, own.height};
    return (TuiBox){own.x - left, own.y - top, left + own.width + right, top + own.height + bottom};
}

/* The outline as the part sees it: empty if the two do not meet. */
static TuiBox outline_within(TuiBox outline, TuiBox cells)
{
    outline.x -= cells.x;
    outline.y -= cells.y;
    const bool meets = outline.x < cells.width && outline.x + outline.width > 0 &&
                       outline.y < cells.height && outline.y + outline.height > 0;
    return meets ? outline : (TuiBox){0};
}

static GBytes *encode_part(const FmPicture *picture, const TuiShot *shot, TuiBox cells,
                           TuiCache *encoded)
{
    TuiPart part = {
        .mode = shot->mode,
        .cells = {cells.width, cells.height},
        .grain = tui_shot_grain(shot),
        .outline = outline_within(tui_shot_mark_cells(shot), cells),
    };
    g_auto(FmPicture) pixels = {0};
    copy_pixels(picture, frame_part(picture, cells, &part), &pixels);

    const XXH128_hash_t hash = XXH3_128bits_withSeed(pixels.rgba, 4 * pixels.width * pixels.height,
                                                     XXH3_64bits(&part, sizeof part));
    g_autoptr(GBytes) name = g_bytes_new(&hash, sizeof hash);
    GBytes *lines = tui_cache_get(encoded, name);
    if (!lines) {
        lines = tui_encode(&pixels, &part);
        tui_cache_put(encoded, name, lines);
    }
    return lines;
}

static TuiBox part_cells(const Scene *scene, size_t index)
{
    const int x = (int)(index % scene->across) * part_size.width;
    const int y = (int)(index / scene->across) * part_size.height;
    return (TuiBox){x, y, MIN(part_size.width, scene->shot->cells.width - x),
                    MIN(part_size.height, scene->shot->cells.height - y)};
}

static void encode_task(void *data, size_t index, G_GNUC_UNUSED size_t end,
                        G_GNUC_UNUSED size_t worker)
{
    const Scene *scene = data;
    if (!*scene->unwanted)
        scene->parts->pdata[index] =
            encode_part(scene->picture, scene->shot, part_cells(scene, index), scene->encoded);
}

static bool append_parts(GString *print, const FmPicture *picture, const TuiShot *shot,
                         TuiCache *encoded, const atomic_bool *unwanted)
{
    const int across = (shot->cells.width + part_size.width - 1) / part_size.width;
    const int down = (shot->cells.height + part_size.height - 1) / part_size.height;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(parts, across * down);
    Scene scene = {picture, shot, encoded, unwanted, (size_t)across, parts};
    fm_parallel_for(parts->len, 1, encode_task, &scene);
    for (size_t i = 0; i < parts->len; i++) {
        if (!parts->pdata[i])
            return false;
        append_lines(print, part_cells(&scene, i), parts->pdata[i]);
    }
    return true;
}

GBytes *tui_print_new(const FmPicture *picture, const TuiShot *shot, TuiCache *encoded,
                      const atomic_bool *unwanted)
{
    g_autoptr(GString) print = g_string_new(NULL);
    if (!tui_shot_is_scene(shot)) {
        const TuiPart whole = {shot->mode, shot->cells, tui_shot_grain(shot),
                               .shown = {0, 0, (int)picture->width, (int)picture->height}};
        g_autoptr(GBytes) lines = tui_encode(picture, &whole);
        append_lines(print, (TuiBox){0, 0, shot->cells.width, shot->cells.height}, lines);
    } else if (!append_parts(print, picture, shot, encoded, unwanted)) {
        return NULL;
    }
    const size_t size = print->len;
    return g_bytes_new_take(g_realloc(g_string_free(g_steal_pointer(&print), false), size), size);
}

bool tui_print_next(GBytes *print, size_t *offset, TuiPiece *piece)
{
    size_t size;
    const char *bytes = g_bytes_get_data(print, &size);
    if (*offset >= size)
        return false;
    Header header;
    memcpy(&header, bytes + *offset, sizeof header);
    *piece = (TuiPiece){header.column, header.row, bytes + *offset + sizeof header, header.size};
    *offset += sizeof header + header.size;
    return true;
}
