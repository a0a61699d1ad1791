/* The places of a scene's patches. Some may be empty: nodata, or outside a mask. */
#pragma once

#include "pool/pool.h"
#include "tui/term/geometry.h"

typedef struct {
    const FmPool *pool;
    const FmSource *source;
    size_t first, end; /* its items */
    int columns, rows;
} TuiSceneGrid;

typedef struct {
    int column, row;
} TuiPlace;

const FmSource *tui_source_of(const FmPool *pool, uint32_t item);
bool tui_item_has_scene(const FmPool *pool, uint32_t item);

/* Of the scene that the item was cut from. */
TuiSceneGrid tui_scene_grid_of(const FmPool *pool, uint32_t item);

TuiPlace tui_scene_grid_place(const TuiSceneGrid *grid, uint32_t item);

/* FM_NO_ITEM for a place that is empty or outside. */
uint32_t tui_scene_grid_item(const TuiSceneGrid *grid, TuiPlace place);

/* A place owns a square of the stride's size in the middle of its patch. This is how far in. */
int tui_scene_grid_margin(const TuiSceneGrid *grid);

/* The place that owns a pixel of the scene, or is nearest to it. */
TuiPlace tui_scene_grid_place_at(const TuiSceneGrid *grid, TuiPoint pixel);

/* The item there, in the scene that `item` was cut from; or FM_NO_ITEM. */
uint32_t tui_item_at_pixel(const FmPool *pool, uint32_t item, TuiPoint pixel);
