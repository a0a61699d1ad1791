#include "tui/picture/overlay.h"

#include <math.h>

enum {
    LEVELS = 256,
    OPAQUE = 255,
    NODATA_COLOUR = 0x1c1c1c,
    STRIKE_COLOUR = 0xe0483c,
    NARROWEST_RANGE = 24, /* levels; stretching fewer shows only noise */
    CLIPPED_SHARE = 200,  /* one value in so many is clipped at each end */
};

static void blend(uint8_t *pixel, uint32_t colour, uint32_t alpha)
{
    for (int c = 0; c < 3; c++) {
        const uint32_t over = colour >> (16 - 8 * c) & 0xff;
        pixel[c] = (uint8_t)((over * alpha + pixel[c] * (OPAQUE - alpha)) / OPAQUE);
    }
}

static int quantile(const size_t *histogram, size_t rank)
{
    int level = 0;
    for (size_t seen = histogram[0]; seen <= rank && level < LEVELS - 1;)
        seen += histogram[++level];
    return level;
}

/* One curve for all three channels, which keeps the hues: a linear stretch, and then a gamma that
 * lifts a dark median towards the middle. */
static void stretch(FmPicture *picture)
{
    uint8_t *const end = picture->rgba + 4 * picture->width * picture->height;
    size_t histogram[LEVELS] = {0}, count = 0;
    for (const uint8_t *pixel = picture->rgba; pixel < end; pixel += 4)
        for (int c = 0; c < 3 && pixel[3]; c++, count++)
            histogram[pixel[c]]++;

    const int high = MAX(quantile(histogram, count - count / CLIPPED_SHARE - 1), NARROWEST_RANGE);
    const int low = MIN(quantile(histogram, count / CLIPPED_SHARE), high - NARROWEST_RANGE);
    const double median = (double)(quantile(histogram, count / 2) - low) / (high - low);
    const double gamma = log(0.5) / log(CLAMP(median, 0.25, 0.5));
    uint8_t curve[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        const double share = (double)(CLAMP(level, low, high) - low) / (high - low);
        curve[level] = (uint8_t)lround(OPAQUE * pow(share, gamma));
    }
    for (uint8_t *pixel = picture->rgba; pixel < end; pixel += 4)
        for (int c = 0; c < 3; c++)
            pixel[c] = curve[pixel[c]];
}

static void flatten(FmPicture *picture)
{
    uint8_t *const end = picture->rgba + 4 * picture->width * picture->height;
    for (uint8_t *pixel = picture->rgba; pixel < end; pixel += 4) {
        if (pixel[3] != OPAQUE)
            blend(pixel, NODATA_COLOUR, OPAQUE - pixel[3]);
        pixel[3] = OPAQUE;
    }
}

static size_t tile_at(double position, uint32_t pitch, uint32_t count)
{
    return (size_t)CLAMP(position / pitch, 0, count - 1);
}

/* The ground turns grey under a tile, so that green grass does not change its class's colour. */
static void tint(FmPicture *picture, const TuiPictureSpec *spec, const uint32_t *colours)
{
    const TuiTintTiles *tiles = &spec->tiles;
    const double across = spec->window.width / (double)picture->width;
    const double down = spec->window.height / (double)picture->height;
    g_autofree size_t *column = g_new(size_t, picture->width);
    for (size_t x = 0; x < picture->width; x++)
        column[x] = tile_at(spec->window.x + ((double)x + 0.5) * across - tiles->x, tiles->pitch,
                            tiles->columns);

    uint8_t *pixel = picture->rgba;
    for (size_t y = 0; y < picture->height; y++) {
        const size_t row = tile_at(spec->window.y + ((double)y + 0.5) * down - tiles->y,
                                   tiles->pitch, tiles->rows);
        for (size_t x = 0; x < picture->width; x++, pixel += 4) {
            const uint32_t colour = colours[row * tiles->columns + column[x]];
            if (colour) {
                memset(pixel, (3 * pixel[0] + 6 * pixel[1] + pixel[2]) / 10, 3);
                blend(pixel, colour, colour >> 24);
            }
        }
    }
}

/* The ring of pixels at `distance` outside the edges. */
static void ring(FmPicture *picture, TuiEdges edges, long distance, uint32_t colour)
{
    const long width = (long)picture->width, height = (long)picture->height;
    const long left = lround(edges.left) - distance, right = lround(edges.right) + distance - 1;
    const long top = lround(edges.top) - distance, bottom = lround(edges.bottom) + distance - 1;
    for (long y = MAX(top, 0); y <= MIN(bottom, height - 1); y++)
        for (long x = MAX(left, 0); x <= MIN(right, width - 1); x++)
            if (y == top || y == bottom || x == left || x == right)
                blend(picture->rgba + 4 * (y * width + x), colour, OPAQUE);
}

/* Bright between dark, to show on any ground. */
static void outline(FmPicture *picture, const TuiPictureSpec *spec)
{
    const TuiEdges edges =
        tui_spec_mark_edges(spec, (TuiSize){(int)picture->width, (int)picture->height});
    const long thickness = 2 + (long)picture->width / 700;
    for (long distance = 0; distance <= thickness + 1; distance++)
        ring(picture, edges, distance, distance == 0 || distance > thickness ? 0 : TUI_MARK_COLOUR);
}

static void strike(FmPicture *picture)
{
    const double half_thickness = 0.05;
    uint8_t *pixel = picture->rgba;
    for (size_t y = 0; y < picture->height; y++) {
        for (size_t x = 0; x < picture->width; x++, pixel += 4) {
            const double u = fabs(((double)x + 0.5) / (double)picture->width - 0.5);
            const double v = fabs(((double)y + 0.5) / (double)picture->height - 0.5);
            if (fabs(u - v) < half_thickness)
                blend(pixel, STRIKE_COLOUR, OPAQUE);
            else
                blend(pixel, 0, OPAQUE / 2);
        }
    }
}

void tui_overlay_apply(FmPicture *picture, GBytes *request)
{
    const TuiPictureSpec *spec = tui_request_spec(request);
    if (spec->effects & TUI_PICTURE_CONTRAST)
        stretch(picture);
    if (spec->tiles.columns > 0)
        tint(picture, spec, tui_request_colours(request));
    flatten(picture);
    if (tui_spec_is_scene(spec) && tui_mode_has_pixels(spec->mode))
        outline(picture, spec);
    if (spec->effects & TUI_PICTURE_STRUCK)
        strike(picture);
}
