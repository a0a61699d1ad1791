/* Reads the input as a tile of stored outlines, and as the pixels of a split region's part. */
#include "regions/outlines.h"
#include "fuzz.h"
#include "session/region_parts.h"

enum {
    WIDTH = FM_TILE_SIDE + 40, /* so there are two tiles */
    HEIGHT = 30,
    PART_PIXELS = 300,
};

/* Checks one end of a run against a read by window. */
static void check_run(void *outlines, uint32_t region, FmRect run)
{
    g_assert_true(run.x + run.width <= WIDTH && run.y < HEIGHT);
    g_assert_cmpuint(region, <, fm_outlines_count(outlines));
    uint32_t found;
    fm_outlines_read(outlines, (FmRect){run.x + run.width - 1, run.y, 1, 1}, &found);
    g_assert_cmpuint(found, ==, region);
}

static void read_tile(GBytes *bytes, size_t tile)
{
    g_autoptr(FmOutlines) outlines = fm_outlines_new(WIDTH, HEIGHT);
    g_autoptr(GError) error = NULL;
    const bool sound = fm_outlines_set(outlines, tile, bytes, &error);
    g_assert_true(sound == !error);
    fm_outlines_each_run(outlines, tile, check_run, outlines);
}

static void read_part(const char *text)
{
    bool mask[PART_PIXELS];
    size_t area = fm_part_decode(text, mask, PART_PIXELS);
    for (size_t i = 0; i < PART_PIXELS; i++)
        area -= mask[i];
    g_assert_cmpuint(area, ==, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    read_tile(bytes, 0);
    read_tile(bytes, 1);
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    read_part(text);
    return 0;
}
