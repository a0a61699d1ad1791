/* What lies at a place: the scenes in a part of the map, and the items in a part of a scene. */
#pragma once

#include "pool/map.h"

/* The georeferenced sources that have one coordinate system. */
typedef struct {
    const char *crs; /* the pool's string: WKT, or empty */
    GArray *tree;
} FmAtlas;

/* A new GArray of FmAtlas, one for each system in the pool, in the order of the sources. */
GArray *fm_atlases_make(const FmPool *pool);

/* The atlas that has a source; NULL if the source names no system. */
const FmAtlas *fm_atlases_find(const GArray *atlases, const FmSource *source);

/* Fills `sources`, a GArray of size_t, with those whose box on the map meets `box`. */
void fm_atlas_sources_in(const FmAtlas *atlas, FmBox box, GArray *sources);

/* Among the items [low, high) of one scene, the first whose top left corner is not before `corner`
 * in reading order. */
size_t fm_atlas_seek(const FmPool *pool, size_t low, size_t high, FmPoint corner);

/* Fills `ids`, a GArray of uint32_t, with the items of a scene that hold a point of `box`, which is
 * in pixels. An item holds its left and top edges, but not the other two. */
void fm_atlas_items_in(const FmPool *pool, size_t source, FmBox box, GArray *ids);
