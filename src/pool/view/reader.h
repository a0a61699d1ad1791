/* The inside of a reader, for reader.c and pyramid.c. */
#pragma once

#include "base/lru_cache.h"
#include "pool/view/composite.h"

enum {
    FM_RECENT_PARTS = 8
};

/* A window that was read without decoding its source whole. */
typedef struct {
    uint32_t source;
    FmRect window;
} FmPartialDecode;

struct FmReader {
    const FmPool *pool;
    FmLruCache *rasters, *tiles;
    FmComposite composite;
    size_t file_cost;
    size_t part_count;
    FmPartialDecode parts[FM_RECENT_PARTS]; /* the latest */
};

/* Fills a picture of the window's size with the source as it is shown. Nodata is all zeros. */
bool fm_reader_show(FmReader *reader, uint32_t source, uint32_t row, FmRect window,
                    FmPicture *picture, GError **error);

/* The same for a window of the source's preview. */
bool fm_reader_show_preview(const FmReader *reader, uint32_t source, FmRect window,
                            FmPicture *picture, GError **error);
