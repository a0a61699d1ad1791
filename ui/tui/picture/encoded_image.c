#include "tui/picture/encoded_image.h"

#include "base/parallel.h"
#include "tui/picture/encode.h"

#include <xxhash.h>

enum {
    TMUX_STRING_BYTES = 550000 /* xterm discards a sixel of over 600,000, and tmux one of 1 MiB */
};

/* Of a scene, in cells. Six rows are a whole number of sixels, whatever the font. */
static const TuiSize block_size = {24, 6};

/* Goes before the bytes of each chunk. */
typedef struct {
    int column, row;
    size_t size;
} Header;

typedef struct {
    const FmPicture *picture;
    const TuiPictureSpec *spec;
    FmLruCache *cache;
    const atomic_bool *cancelled;
    size_t across;
    GPtrArray *blocks; /* row by row; NULL where one was not made */
} Scene;

static void append_lines(GString *image, TuiBox cells, GBytes *lines)
{
    size_t size;
    const char *line = g_bytes_get_data(lines, &size), *const end = line + size;
    for (int row = 0; line < end && row < cells.height; row++) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const Header header = {cells.x, cells.y + row, (size_t)((newline ? newline : end) - line)};
        g_string_append_len(image, (const char *)&header, sizeof header);
        g_string_append_len(image, line, (gssize)header.size);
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

/* Sets the block's place in the pixels that it is made from, and returns theirs in the picture. */
static TuiBox frame_block(const FmPicture *picture, TuiBox cells, TuiBlock *block)
{
    const int margin = tui_encode_margin(block->mode);
    const TuiBox own = {cells.x * block->cell_pixels.width, cells.y * block->cell_pixels.height,
                        cells.width * block->cell_pixels.width,
                        cells.height * block->cell_pixels.height};
    const int left = MIN(own.x, margin), top = MIN(own.y, margin);
    const int right = MIN((int)picture->width - own.x - own.width, margin);
    const int bottom = MIN((int)picture->height - own.y - own.height, margin);
    block->shown = (TuiBox){left, top, own.width, own.height};
    return (TuiBox){own.x - left, own.y - top, left + own.width + right, top + own.height + bottom};
}

/* The outline as the block sees it: empty if the two do not meet. */
static TuiBox outline_within(TuiBox outline, TuiBox cells)
{
    outline.x -= cells.x;
    outline.y -= cells.y;
    const bool meets = outline.x < cells.width && outline.x + outline.width > 0 &&
                       outline.y < cells.height && outline.y + outline.height > 0;
    return meets ? outline : (TuiBox){0};
}

static GBytes *encode_block(const FmPicture *picture, const TuiPictureSpec *spec, TuiBox cells,
                            FmLruCache *cache)
{
    TuiBlock block = {
        .mode = spec->mode,
        .cells = {cells.width, cells.height},
        .cell_pixels = tui_spec_cell_pixels(spec),
        .outline = outline_within(tui_spec_mark_cells(spec), cells),
    };
    g_auto(FmPicture) pixels = {0};
    copy_pixels(picture, frame_block(picture, cells, &block), &pixels);

    const XXH128_hash_t hash = XXH3_128bits_withSeed(pixels.rgba, 4 * pixels.width * pixels.height,
                                                     XXH3_64bits(&block, sizeof block));
    g_autoptr(GBytes) name = g_bytes_new(&hash, sizeof hash);
    GBytes *lines = fm_lru_get_bytes(cache, name);
    if (!lines) {
        lines = tui_encode(&pixels, &block);
        fm_lru_put_bytes(cache, name, lines);
    }
    return lines;
}

static TuiBox block_cells(const Scene *scene, size_t index)
{
    const int x = (int)(index % scene->across) * block_size.width;
    const int y = (int)(index / scene->across) * block_size.height;
    return (TuiBox){x, y, MIN(block_size.width, scene->spec->cells.width - x),
                    MIN(block_size.height, scene->spec->cells.height - y)};
}

static void encode_task(void *data, size_t index, G_GNUC_UNUSED size_t end,
                        G_GNUC_UNUSED size_t worker)
{
    const Scene *scene = data;
    if (!*scene->cancelled)
        scene->blocks->pdata[index] =
            encode_block(scene->picture, scene->spec, block_cells(scene, index), scene->cache);
}

static bool append_blocks(GString *image, const FmPicture *picture, const TuiPictureSpec *spec,
                          FmLruCache *cache, const atomic_bool *cancelled)
{
    const int across = (spec->cells.width + block_size.width - 1) / block_size.width;
    const int down = (spec->cells.height + block_size.height - 1) / block_size.height;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(blocks, across * down);
    Scene scene = {picture, spec, cache, cancelled, (size_t)across, blocks};
    fm_parallel_for(blocks->len, 1, encode_task, &scene);
    for (size_t i = 0; i < blocks->len; i++) {
        if (!blocks->pdata[i])
            return false;
        append_lines(image, block_cells(&scene, i), blocks->pdata[i]);
    }
    return true;
}

GBytes *tui_encoded_image_new(const FmPicture *picture, const TuiPictureSpec *spec,
                              FmLruCache *cache, const atomic_bool *cancelled)
{
    g_autoptr(GString) image = g_string_new(NULL);
    if (!tui_spec_is_scene(spec) || tui_spec_is_through_tmux(spec)) {
        const TuiBlock whole = {spec->mode, spec->cells, tui_spec_cell_pixels(spec),
                                .shown = {0, 0, (int)picture->width, (int)picture->height},
                                .most_bytes =
                                    tui_spec_is_through_tmux(spec) ? TMUX_STRING_BYTES : 0};
        g_autoptr(GBytes) lines = tui_encode(picture, &whole);
        append_lines(image, (TuiBox){0, 0, spec->cells.width, spec->cells.height}, lines);
    } else if (!append_blocks(image, picture, spec, cache, cancelled)) {
        return NULL;
    }
    const size_t size = image->len;
    return g_bytes_new_take(g_realloc(g_string_free(g_steal_pointer(&image), false), size), size);
}

bool tui_encoded_image_next(GBytes *image, size_t *offset, TuiChunk *chunk)
{
    size_t size;
    const char *bytes = g_bytes_get_data(image, &size);
    if (*offset >= size)
        return false;
    Header header;
    memcpy(&header, bytes + *offset, sizeof header);
    *chunk = (TuiChunk){header.column, header.row, bytes + *offset + sizeof header, header.size};
    *offset += sizeof header + header.size;
    return true;
}
