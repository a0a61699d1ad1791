#include "tui/picture/print.h"

#include "tui/picture/encode.h"

#include <xxhash.h>

/* Of a scene, in cells. Six rows are a whole number of sixels, whatever the font. */
static const TuiSize part_size = {24, 6};

/* Goes before the bytes of each piece. */
typedef struct {
    int column, row;
    size_t size;
} Header;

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

static void append_parts(GString *print, const FmPicture *picture, const TuiShot *shot,
                         TuiCache *encoded)
{
    for (int y = 0; y < shot->cells.height; y += part_size.height) {
        for (int x = 0; x < shot->cells.width; x += part_size.width) {
            const TuiBox cells = {x, y, MIN(part_size.width, shot->cells.width - x),
                                  MIN(part_size.height, shot->cells.height - y)};
            g_autoptr(GBytes) lines = encode_part(picture, shot, cells, encoded);
            append_lines(print, cells, lines);
        }
    }
}

GBytes *tui_print_new(const FmPicture *picture, const TuiShot *shot, TuiCache *encoded)
{
    GString *print = g_string_new(NULL);
    if (tui_shot_is_scene(shot)) {
        append_parts(print, picture, shot, encoded);
    } else {
        const TuiPart whole = {shot->mode, shot->cells, tui_shot_grain(shot),
                               .shown = {0, 0, (int)picture->width, (int)picture->height}};
        g_autoptr(GBytes) lines = tui_encode(picture, &whole);
        append_lines(print, (TuiBox){0, 0, shot->cells.width, shot->cells.height}, lines);
    }
    const size_t size = print->len;
    return g_bytes_new_take(g_realloc(g_string_free(print, false), size), size);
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
