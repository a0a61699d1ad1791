/* The cells that a label file may have, and their headings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    FM_CELL_ID,
    FM_CELL_ITEM,
    FM_CELL_CLASS,
    FM_CELL_ORIGIN,
    FM_CELL_ANNOTATOR,
    FM_CELL_TIME,
    FM_CELL_CLASS_ID,
    FM_CELL_CONFIDENCE,
    FM_CELLS,
} FmCell;

/* Where a file has each cell. */
typedef struct {
    size_t index[FM_CELLS]; /* SIZE_MAX if it has none */
    const char *repeated;   /* a heading that it has twice, or NULL */
} FmHeadings;

/* Headings are matched in any letter case, and may be the usual others: label, file, path. */
FmHeadings fm_headings_find(const char *const *headings, size_t count);

static inline bool fm_headings_has(const FmHeadings *columns, FmCell cell)
{
    return columns->index[cell] != SIZE_MAX;
}

static inline bool fm_headings_names_items(const FmHeadings *columns)
{
    return fm_headings_has(columns, FM_CELL_ID) || fm_headings_has(columns, FM_CELL_ITEM);
}

/* A row or a feature. */
typedef struct {
    const char *cells[FM_CELLS]; /* empty where there is none */
    size_t number;               /* of its line or feature, from 1 */
} FmEntry;

/* Borrows the cells, of which there may be fewer than headings. */
FmEntry fm_headings_entry(const FmHeadings *columns, const char *const *cells, size_t count,
                          size_t number);
