/* The previews of a pool on their way into and out of a session. The arrays:
 *
 *     preview.pieces  uint32: the FIELDS below, for each piece
 *     preview.ranges  float: low and high of red, green and blue, for each piece
 *     preview.jpegs   the pieces' JPEG files, one after another
 */
#include "pool/view/preview.h"

#include <float.h>

enum {
    SOURCE,
    LEFT,
    TOP,
    WIDTH,
    HEIGHT,
    BYTES,
    FIELDS,
};

static void give(FmNamedArrays *arrays, const char *name, GArray *array)
{
    const size_t size = (size_t)array->len * g_array_get_element_size(array);
    fm_arrays_give(arrays, name, g_array_free(array, false), size);
}

void fm_previews_save(const FmPool *pool, FmNamedArrays *arrays)
{
    GArray *fields = g_array_new(false, false, sizeof(uint32_t));
    GArray *ranges = g_array_new(false, false, sizeof(FmRange));
    GArray *bytes = g_array_new(false, false, 1);
    for (uint32_t source = 0; source < fm_pool_source_count(pool); source++) {
        const GArray *preview = fm_pool_read_settings(pool, source)->preview;
        for (size_t i = 0; preview && i < preview->len; i++) {
            const FmPiece *piece = &g_array_index(preview, FmPiece, i);
            const FmRect place = piece->place;
            const uint32_t size = (uint32_t)g_bytes_get_size(piece->jpeg);
            const uint32_t own[FIELDS] = {source,      place.x,      place.y,
                                          place.width, place.height, size};
            g_array_append_vals(fields, own, FIELDS);
            g_array_append_vals(ranges, piece->ranges, FM_COLOURS);
            g_array_append_vals(bytes, g_bytes_get_data(piece->jpeg, NULL), size);
        }
    }
    give(arrays, "preview.pieces", fields);
    give(arrays, "preview.ranges", ranges);
    give(arrays, "preview.jpegs", bytes);
}

static bool is_sound_piece(const FmPool *pool, const uint32_t *fields)
{
    if (fields[SOURCE] >= fm_pool_source_count(pool))
        return false;
    const FmSource *source = fm_pool_source(pool, fields[SOURCE]);
    return (uint64_t)fields[LEFT] + fields[WIDTH] <= source->width / FM_PREVIEW_SCALE + 1 &&
           (uint64_t)fields[TOP] + fields[HEIGHT] <= source->height / FM_PREVIEW_SCALE + 1 &&
           (uint64_t)fields[WIDTH] * fields[HEIGHT] <= FM_MAX_PIECE_PIXELS;
}

bool fm_previews_load(FmPool *pool, FmNamedArrays *arrays, GError **error)
{
    if (!fm_arrays_has(arrays, "preview.pieces"))
        return true;
    const size_t count = fm_arrays_size(arrays, "preview.pieces") / sizeof(uint32_t[FIELDS]);
    const size_t size = fm_arrays_size(arrays, "preview.jpegs");
    g_autofree uint32_t *pieces =
        fm_arrays_take(arrays, "preview.pieces", count * FIELDS, sizeof *pieces, error);
    g_autofree FmRange *ranges =
        pieces ? fm_arrays_take(arrays, "preview.ranges", count * FM_COLOURS, sizeof *ranges, error)
               : NULL;
    void *data = ranges ? fm_arrays_take(arrays, "preview.jpegs", size, 1, error) : NULL;
    if (!data)
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    if (!fm_floats_within((const float *)ranges, count * FM_COLOURS * 2, FLT_MAX))
        return fm_arrays_damaged(error, "preview.ranges");

    for (size_t i = 0, used = 0; i < count; i++) {
        const uint32_t *fields = pieces + i * FIELDS;
        if (!is_sound_piece(pool, fields) || fields[BYTES] > size - used)
            return fm_arrays_damaged(error, "preview.pieces");
        FmPiece piece = {.place = {fields[LEFT], fields[TOP], fields[WIDTH], fields[HEIGHT]},
                         .jpeg = g_bytes_new_from_bytes(bytes, used, fields[BYTES])};
        memcpy(piece.ranges, ranges + i * FM_COLOURS, sizeof piece.ranges);
        FmReadSettings *settings =
            &g_array_index(pool->read_settings, FmReadSettings, fields[SOURCE]);
        if (!settings->preview)
            settings->preview = fm_preview_new();
        g_array_append_val(settings->preview, piece);
        used += fields[BYTES];
    }
    return true;
}
