/* The places of a scene's patches. Some may be empty: fill, or outside a mask. */
#pragma once

#include "pool/pool.h"

typedef struct {
    const FmPool *pool;
    const FmSource *source;
    size_t first, end; /* its items */
    int columns, rows;
} TuiLattice;

typedef struct {
    int column, row;
} TuiPlace;

bool tui_item_has_scene(const FmPool *pool, uint32_t item);

/* Of the scene that the item was cut from. */
TuiLattice tui_lattice_of(const FmPool *pool, uint32_t item);

TuiPlace tui_lattice_place(const TuiLattice *lattice, uint32_t item);

/* FM_NO_ITEM for a place that is empty or outside. */
uint32_t tui_lattice_item(const TuiLattice *lattice, TuiPlace place);
