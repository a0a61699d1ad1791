/* The grid that a scene is cut along: one patch per stride, and the last flush with the edge. */
#pragma once

#include "base/limits.h"
#include "pool/pool.h"

/* The items of any source that is no smaller than its patch, before any is left out. */
size_t fm_grid_count(const FmSource *source);

/* Fails, naming `path`, if the source or its items are past a limit. */
bool fm_grid_check(const FmSource *source, const char *path, GError **error);

/* All of them, in reading order, with only their places set. The caller frees them. */
FmItem *fm_grid_lay(const FmSource *source);

/* The grid of a scene in a pool. A cell is empty if its patch is nodata, or outside the mask. */
typedef struct {
    const FmPool *pool;
    const FmSource *source;
    size_t first, end; /* its items */
    int columns, rows;
} FmPatchGrid;

typedef struct {
    int column, row;
} FmGridCell;

/* Of the scene that a patch was cut from. */
FmPatchGrid fm_grid_of(const FmPool *pool, uint32_t item);

/* FM_NO_ITEM for a cell that is empty or outside the grid. */
uint32_t fm_grid_item(const FmPatchGrid *grid, FmGridCell cell);

/* The cell that holds a pixel of the scene, or is nearest to it. A cell is a square of the stride's
 * size in the middle of its patch. */
FmGridCell fm_grid_cell_at(const FmPatchGrid *grid, int x, int y);
