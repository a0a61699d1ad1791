/* What lies at a place: the scenes in a part of the map, and the items in a part of a scene. */
#pragma once

#include "pool/pool.h"

/* The georeferenced sources that have one coordinate system. */
typedef struct {
    const char *crs; /* the pool's string: WKT, or empty */
    GArray *tree;
} FmSpatialIndex;

/* A new GArray of FmSpatialIndex, one for each system in the pool, in the order of the sources. */
GArray *fm_spatial_indexes_new(const FmPool *pool);

/* Fills `sources`, a GArray of size_t, with those whose box on the map meets `box`. */
void fm_spatial_index_sources_in(const FmSpatialIndex *spatial, FmBox box, GArray *sources);

/* Among the items [low, high) of one scene, the first whose top left corner is not before `corner`
 * in reading order. */
size_t fm_spatial_index_seek(const FmPool *pool, size_t low, size_t high, FmPoint corner);

/* Fills `ids`, a GArray of uint32_t, with the items of a scene that hold a point of `box`, which is
 * in pixels. An item holds its left and top edges, but not the other two. */
void fm_spatial_index_items_in(const FmPool *pool, size_t source, FmBox box, GArray *ids);
