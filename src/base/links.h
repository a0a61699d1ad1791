/* A sparse matrix with the same number of entries in every row: neighbour lists, and rows of Z. */
#pragma once

#include "base/matrix.h"

typedef struct {
    size_t rows, width;
    uint32_t *index; /* rows x width; owned */
    float *value;    /* rows x width; owned */
} FmLinks;

/* Links of zeros. */
FmLinks fm_links_new(size_t rows, size_t width);
void fm_links_clear(FmLinks *links);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmLinks, fm_links_clear)

/* product = links x table. Both are row-major, with `columns` columns. */
void fm_links_multiply(const FmLinks *links, const double *table, size_t columns, double *product);
