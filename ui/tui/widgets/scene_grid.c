#include "tui/widgets/scene_grid.h"

#include "store/event.h"

const FmSource *tui_source_of(const FmPool *pool, uint32_t item)
{
    return fm_pool_source(pool, fm_pool_item(pool, item)->source);
}

bool tui_item_has_scene(const FmPool *pool, uint32_t item)
{
    if (item == FM_NO_ITEM)
        return false;
    const FmSource *source = tui_source_of(pool, item);
    return source->patch > 0 && source->rows == 0 &&
           MAX(source->width, source->height) > source->patch;
}

/* The last row and column are flush with the edge, so they may be less than a stride further. */
static int index_of(const FmSource *source, uint32_t position)
{
    return (int)(((uint64_t)position + source->stride - 1) / source->stride);
}

static uint32_t last_position(const FmSource *source, uint32_t length)
{
    return length - MIN(source->patch, length);
}

TuiSceneGrid tui_scene_grid_of(const FmPool *pool, uint32_t item)
{
    TuiSceneGrid grid = {.pool = pool, .source = tui_source_of(pool, item)};
    const FmSource *source = grid.source;
    fm_pool_source_items(pool, fm_pool_item(pool, item)->source, &grid.first, &grid.end);
    grid.columns = index_of(source, last_position(source, source->width)) + 1;
    grid.rows = index_of(source, last_position(source, source->height)) + 1;
    return grid;
}

TuiPlace tui_scene_grid_place(const TuiSceneGrid *grid, uint32_t item)
{
    const FmItem *patch = fm_pool_item(grid->pool, item);
    return (TuiPlace){index_of(grid->source, patch->x), index_of(grid->source, patch->y)};
}

uint32_t tui_scene_grid_item(const TuiSceneGrid *grid, TuiPlace place)
{
    if (place.column < 0 || place.column >= grid->columns || place.row < 0 ||
        place.row >= grid->rows)
        return FM_NO_ITEM;

    /* Items are in reading order. So the count of empty places bounds where this one can be. */
    const size_t rank = (size_t)place.row * (size_t)grid->columns + (size_t)place.column;
    const size_t places = (size_t)grid->rows * (size_t)grid->columns;
    const size_t empty = places - MIN(places, grid->end - grid->first);
    size_t low = grid->first + rank - MIN(rank, empty);
    size_t high = MIN(grid->first + rank + 1, grid->end);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const TuiPlace at = tui_scene_grid_place(grid, (uint32_t)middle);
        const int order = at.row != place.row ? at.row - place.row : at.column - place.column;
        if (order == 0)
            return (uint32_t)middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return FM_NO_ITEM;
}

int tui_scene_grid_margin(const TuiSceneGrid *grid)
{
    return ((int)grid->source->patch - (int)grid->source->stride) / 2;
}

TuiPlace tui_scene_grid_place_at(const TuiSceneGrid *grid, TuiPoint pixel)
{
    const int margin = tui_scene_grid_margin(grid), stride = (int)grid->source->stride;
    return (TuiPlace){CLAMP((pixel.x - margin) / stride, 0, grid->columns - 1),
                      CLAMP((pixel.y - margin) / stride, 0, grid->rows - 1)};
}

uint32_t tui_item_at_pixel(const FmPool *pool, uint32_t item, TuiPoint pixel)
{
    const TuiSceneGrid grid = tui_scene_grid_of(pool, item);
    return tui_scene_grid_item(&grid, tui_scene_grid_place_at(&grid, pixel));
}
