/* The places of a scene's patches. Some may be empty: fill, or outside a mask. */
#pragma once

#include "pool/pool.h"
#include "tui/term/geometry.h"

typedef struct {
    const FmPool *pool;
    const FmSource *source;
    size_t first, end; /* its items */
    int columns, rows;
} TuiLattice;

typedef struct {
    int column, row;
} TuiPlace;

const FmSource *tui_source_of(const FmPool *pool, uint32_t item);
bool tui_item_has_scene(const FmPool *pool, uint32_t item);

/* Of the scene that the item was cut from. */
TuiLattice tui_lattice_of(const FmPool *pool, uint32_t item);

TuiPlace tui_lattice_place(const TuiLattice *lattice, uint32_t item);

/* FM_NO_ITEM for a place that is empty or outside. */
uint32_t tui_lattice_item(const TuiLattice *lattice, TuiPlace place);

/* A place owns a square of the stride's size in the middle of its patch. This is how far in. */
int tui_lattice_margin(const TuiLattice *lattice);

/* The place that owns a pixel of the scene, or is nearest to it. */
TuiPlace tui_lattice_place_at(const TuiLattice *lattice, TuiPoint pixel);

/* The item there, in the scene that `item` was cut from; or FM_NO_ITEM. */
uint32_t tui_item_at_pixel(const FmPool *pool, uint32_t item, TuiPoint pixel);
