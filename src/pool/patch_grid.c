#include "pool/patch_grid.h"

#include "base/text.h"
#include "image/image.h"
#include "pool/pool_private.h"

/* The column or row of the patch at `position`. The last may be less than a stride further on. */
static size_t index_of(const FmSource *source, size_t position)
{
    return (position + source->stride - 1) / source->stride;
}

static size_t count_along(const FmSource *source, size_t side)
{
    return source->patch ? index_of(source, side - MIN(source->patch, side)) + 1 : 1;
}

size_t fm_grid_count(const FmSource *source)
{
    return MAX(source->rows, 1) * count_along(source, source->width) *
           count_along(source, source->height);
}

bool fm_grid_check(const FmSource *source, const char *path, GError **error)
{
    if (source->bands > FM_MAX_BANDS)
        return fm_fail(error, FM_ERROR_LIMIT, "%s: %u bands is past the limit of %d", path,
                       source->bands, FM_MAX_BANDS);
    if (!fm_image_check_sides(source->width, source->height, path, error))
        return false;
    const FmRect item = fm_source_item_rect(source, &(FmItem){0});
    if ((size_t)item.width * item.height * source->bands > FM_MAX_ITEM_VALUES)
        return fm_fail(error, FM_ERROR_LIMIT,
                       "%s: %u x %u pixels is too large for one item; cut it with --patch, such as "
                       "--patch 64",
                       path, item.width, item.height);
    if (fm_grid_count(source) > FM_MAX_ITEMS)
        return fm_fail(error, FM_ERROR_LIMIT, "%s: %s items is past the limit of %s; %s", path,
                       fm_text_count(fm_grid_count(source)).text, fm_text_count(FM_MAX_ITEMS).text,
                       source->patch ? "use a larger --patch or --stride" : "use a part of it");
    return true;
}

FmItem *fm_grid_lay(const FmSource *source)
{
    const size_t across = count_along(source, source->width), count = fm_grid_count(source);
    FmItem *items = g_new0(FmItem, count);
    for (size_t i = 0; i < count; i++) {
        if (source->patch) {
            items[i].x = (uint32_t)MIN(i % across * source->stride, source->width - source->patch);
            items[i].y = (uint32_t)MIN(i / across * source->stride, source->height - source->patch);
        } else {
            items[i].row = (uint32_t)i;
        }
    }
    return items;
}

FmPatchGrid fm_grid_of(const FmPool *pool, uint32_t item)
{
    const uint32_t index = fm_pool_item(pool, item)->source;
    const FmSource *source = fm_pool_source(pool, index);
    FmPatchGrid grid = {pool, source, .columns = (int)count_along(source, source->width),
                        .rows = (int)count_along(source, source->height)};
    fm_pool_source_items(pool, index, &grid.first, &grid.end);
    return grid;
}

static FmGridCell cell_of(const FmPatchGrid *grid, uint32_t item)
{
    const FmItem *patch = fm_pool_item(grid->pool, item);
    return (FmGridCell){(int)index_of(grid->source, patch->x),
                        (int)index_of(grid->source, patch->y)};
}

uint32_t fm_grid_item(const FmPatchGrid *grid, FmGridCell cell)
{
    if (cell.column < 0 || cell.column >= grid->columns || cell.row < 0 || cell.row >= grid->rows)
        return FM_NO_ITEM;

    /* Items are in reading order. So the count of empty cells bounds where this one can be. */
    const size_t rank = (size_t)cell.row * (size_t)grid->columns + (size_t)cell.column;
    const size_t cells = (size_t)grid->rows * (size_t)grid->columns;
    const size_t empty = cells - MIN(cells, grid->end - grid->first);
    size_t low = grid->first + rank - MIN(rank, empty);
    size_t high = MIN(grid->first + rank + 1, grid->end);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const FmGridCell at = cell_of(grid, (uint32_t)middle);
        const int order = at.row != cell.row ? at.row - cell.row : at.column - cell.column;
        if (order == 0)
            return (uint32_t)middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return FM_NO_ITEM;
}

FmGridCell fm_grid_cell_at(const FmPatchGrid *grid, int x, int y)
{
    const int stride = (int)grid->source->stride, margin = ((int)grid->source->patch - stride) / 2;
    return (FmGridCell){CLAMP((x - margin) / stride, 0, grid->columns - 1),
                        CLAMP((y - margin) / stride, 0, grid->rows - 1)};
}
