#include "tui/parts/lattice.h"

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

TuiLattice tui_lattice_of(const FmPool *pool, uint32_t item)
{
    TuiLattice lattice = {.pool = pool, .source = tui_source_of(pool, item)};
    const FmSource *source = lattice.source;
    fm_pool_source_items(pool, fm_pool_item(pool, item)->source, &lattice.first, &lattice.end);
    lattice.columns = index_of(source, last_position(source, source->width)) + 1;
    lattice.rows = index_of(source, last_position(source, source->height)) + 1;
    return lattice;
}

TuiPlace tui_lattice_place(const TuiLattice *lattice, uint32_t item)
{
    const FmItem *patch = fm_pool_item(lattice->pool, item);
    return (TuiPlace){index_of(lattice->source, patch->x), index_of(lattice->source, patch->y)};
}

uint32_t tui_lattice_item(const TuiLattice *lattice, TuiPlace place)
{
    if (place.column < 0 || place.column >= lattice->columns || place.row < 0 ||
        place.row >= lattice->rows)
        return FM_NO_ITEM;

    /* Items are in reading order. So the count of empty places bounds where this one can be. */
    const size_t rank = (size_t)place.row * (size_t)lattice->columns + (size_t)place.column;
    const size_t places = (size_t)lattice->rows * (size_t)lattice->columns;
    const size_t empty = places - MIN(places, lattice->end - lattice->first);
    size_t low = lattice->first + rank - MIN(rank, empty);
    size_t high = MIN(lattice->first + rank + 1, lattice->end);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const TuiPlace at = tui_lattice_place(lattice, (uint32_t)middle);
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

int tui_lattice_margin(const TuiLattice *lattice)
{
    return ((int)lattice->source->patch - (int)lattice->source->stride) / 2;
}

TuiPlace tui_lattice_place_at(const TuiLattice *lattice, TuiPoint pixel)
{
    const int margin = tui_lattice_margin(lattice), stride = (int)lattice->source->stride;
    return (TuiPlace){CLAMP((pixel.x - margin) / stride, 0, lattice->columns - 1),
                      CLAMP((pixel.y - margin) / stride, 0, lattice->rows - 1)};
}

uint32_t tui_item_at_pixel(const FmPool *pool, uint32_t item, TuiPoint pixel)
{
    const TuiLattice lattice = tui_lattice_of(pool, item);
    return tui_lattice_item(&lattice, tui_lattice_place_at(&lattice, pixel));
}
