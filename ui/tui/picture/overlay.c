#include "tui/picture/overlay.h"

#include <math.h>

enum {
    LEVELS = 256,
    OPAQUE = 255,
    NODATA_COLOUR = 0x1c1c1c,
    STRIKE_COLOUR = 0xe0483c,
    THIN_LINE_WIDTH = 200, /* pixels; a narrower picture is a thumbnail */
    NARROWEST_RANGE = 24,  /* levels; stretching fewer shows only noise */
    CLIPPED_SHARE = 200,   /* one value in so many is clipped at each end */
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

/* A layer, and its sample under each column and each row of a picture. */
typedef struct {
    const uint32_t *values;
    long width, height;
    long *columns, *rows;
} Layer;

static long *samples_under(size_t pixels, long samples)
{
    long *under = g_new(long, pixels);
    for (size_t i = 0; i < pixels; i++)
        under[i] = (long)((2 * i + 1) * (size_t)samples / (2 * pixels));
    return under;
}

static bool is_marked(const Layer *layer, long column, long row)
{
    return layer->values[row * layer->width + column] & TUI_LAYER_MARKED;
}

/* The ground turns grey under a tint, so that green grass does not change its class's colour. */
static void tint(FmPicture *picture, const Layer *layer)
{
    uint8_t *pixel = picture->rgba;
    for (size_t y = 0; y < picture->height; y++) {
        const uint32_t *row = layer->values + layer->rows[y] * layer->width;
        for (size_t x = 0; x < picture->width; x++, pixel += 4) {
            const uint32_t colour = row[layer->columns[x]];
            if (colour > TUI_LAYER_MARKED) {
                memset(pixel, (3 * pixel[0] + 6 * pixel[1] + pixel[2]) / 10, 3);
                blend(pixel, colour, colour >> 24);
            }
        }
    }
}

/* Paints the unmarked pixels within `reach` of a sample. */
static void surround(FmPicture *picture, const Layer *layer, TuiPoint sample, TuiSize reach,
                     uint32_t colour)
{
    const long width = (long)picture->width, height = (long)picture->height;
    const long left = (sample.x * width + layer->width / 2) / layer->width;
    const long right = ((sample.x + 1) * width + layer->width / 2) / layer->width;
    const long top = (sample.y * height + layer->height / 2) / layer->height;
    const long bottom = ((sample.y + 1) * height + layer->height / 2) / layer->height;
    for (long y = MAX(top - reach.height, 0); y < MIN(bottom + reach.height, height); y++)
        for (long x = MAX(left - reach.width, 0); x < MIN(right + reach.width, width); x++)
            if (!is_marked(layer, layer->columns[x], layer->rows[y]))
                blend(picture->rgba + 4 * (y * width + x), colour, OPAQUE);
}

/* A line just outside the marked area, which hides none of it. */
static void trace(FmPicture *picture, const Layer *layer, TuiSize thickness, uint32_t colour)
{
    for (int y = 0; y < layer->height; y++)
        for (int x = 0; x < layer->width; x++)
            if (is_marked(layer, x, y) &&
                !(is_marked(layer, MAX(x - 1, 0), y) && is_marked(layer, x, MAX(y - 1, 0)) &&
                  is_marked(layer, MIN(x + 1, layer->width - 1), y) &&
                  is_marked(layer, x, MIN(y + 1, layer->height - 1))))
                surround(picture, layer, (TuiPoint){x, y}, thickness, colour);
}

/* Symbols have two colours per cell, which is too few for a fine line. So there the line is one
 * sample broad. */
static void draw_layer(FmPicture *picture, GBytes *request)
{
    const TuiPictureSpec *spec = tui_request_spec(request);
    g_autofree uint32_t *values = tui_request_layer(request);
    g_autofree long *columns = samples_under(picture->width, spec->layer.width);
    g_autofree long *rows = samples_under(picture->height, spec->layer.height);
    const Layer layer = {values, spec->layer.width, spec->layer.height, columns, rows};
    tint(picture, &layer);
    if (tui_mode_has_pixels(spec->mode)) {
        const int thickness = picture->width < THIN_LINE_WIDTH ? 1 : 2;
        trace(picture, &layer, (TuiSize){thickness + 1, thickness + 1}, 0);
        trace(picture, &layer, (TuiSize){thickness, thickness}, TUI_MARK_COLOUR);
    } else if (!tui_spec_is_scene(spec)) {
        const TuiSize sample = {(int)picture->width / spec->layer.width,
                                (int)picture->height / spec->layer.height};
        trace(picture, &layer, sample, TUI_MARK_COLOUR);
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
    flatten(picture);
    if (spec->layer.width > 0)
        draw_layer(picture, request);
    if (tui_spec_is_scene(spec) && tui_mode_has_pixels(spec->mode) &&
        !(spec->effects & TUI_PICTURE_TRACED))
        outline(picture, spec);
    if (spec->effects & TUI_PICTURE_STRUCK)
        strike(picture);
}
