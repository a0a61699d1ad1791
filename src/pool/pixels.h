/* A pool's pixels, in three forms: patches for features, pictures for eyes, images for export. */
#pragma once

#include "pool/pool.h"

/* One plane a band, row-major, under the pool's one stretch: 0 to 255, and 8-bit imagery as it is.
 * Fill is NaN in every plane. Where there are colours, red, green and blue are the first three
 * planes. */
typedef struct {
    size_t width, height, bands;
    float *planes;
} FmPatch;

/* `index` is the patch's place in the list that was asked for. The patch lives during the call,
 * which may change its values. */
typedef void FmPatchVisitor(void *data, size_t index, const FmPatch *patch, size_t worker);

/* Visits `count` items, whose `ids` ascend, in parallel (see fm_parallel_for) and in bounded
 * memory. Progress is reported under the name `stage`. */
bool fm_pool_stream(const FmPool *pool, const uint32_t *ids, size_t count, FmPatchVisitor *visit,
                    void *data, const FmReporter *reporter, const char *stage, GError **error);

/* Red, green, blue and alpha bytes, row-major. Alpha is 0 on fill and outside the source. */
typedef struct {
    size_t width, height;
    uint8_t *rgba; /* owned */
} FmPicture;

void fm_picture_clear(FmPicture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmPicture, fm_picture_clear)

typedef enum {
    FM_SAMPLE_U8,
    FM_SAMPLE_U16,
    FM_SAMPLE_I16,
    FM_SAMPLE_F32,
} FmSample;

/* A source's own values: upright, unstretched, with the bands of a pixel side by side. */
typedef struct {
    size_t width, height, bands;
    FmSample sample;
    void *data;     /* owned */
    uint8_t *valid; /* owned; a byte a pixel, 0 on fill; NULL if there is none */
} FmImage;

size_t fm_sample_size(FmSample sample);
FmSample fm_pool_source_sample(const FmPool *pool, size_t source);
void fm_image_clear(FmImage *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmImage, fm_image_clear)

/* Reads single items and windows for one thread at a time, and keeps the sources that it used last
 * open or decoded, up to about `cache_bytes`. A source whose content has changed is an error. */
typedef struct FmReader FmReader;

FmReader *fm_reader_new(const FmPool *pool, size_t cache_bytes);
void fm_reader_free(FmReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmReader, fm_reader_free)

bool fm_reader_image(FmReader *reader, size_t id, FmImage *image, GError **error);

/* The same for any window inside the image that item `id` is part of. */
bool fm_reader_window(FmReader *reader, size_t id, FmRect window, FmImage *image, GError **error);

/* A window of the image that item `id` is part of, as it is shown, at `width` by `height` pixels.
 * The window lies inside the image; fm_pool_item_rect gives the item itself. A large window at a
 * fifth of its size or less may come from a lossy preview. */
bool fm_reader_picture(FmReader *reader, size_t id, FmRect window, size_t width, size_t height,
                       FmPicture *picture, GError **error);
