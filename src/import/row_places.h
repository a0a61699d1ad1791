/* What a row of a table labels: an item, by id or by name, or a place, by its coordinates. */
#pragma once

#include "import/column_headings.h"
#include "import/shapes.h"
#include "pool/item_names.h"

typedef struct {
    uint32_t item;   /* or FM_NO_ITEM */
    bool is_bare_id; /* `id` is all that the row has, and it may not be the pool's */
    uint64_t id;
    FmPath path;       /* without an item or an id; it points into `points` */
    uint32_t support;  /* as in FmSite */
    bool is_other_cut; /* the place is an item of another cut */
    FmPoint points[FM_CORNERS + 1];
} FmRowPlace;

bool fm_row_place_find(const FmPool *pool, FmItemNames *names, const FmEntry *entry,
                       FmRowPlace *place, GError **error);

/* The source whose pixels an entry's coordinates count: the one that it names, or the only one. */
bool fm_row_source_find(const FmPool *pool, FmItemNames *names, const FmEntry *entry,
                        size_t *source, GError **error);

/* With a decimal point or comma; NaN if the cell has no number. */
double fm_parse_real(const char *cell);
