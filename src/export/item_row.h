/* The row of an item or of an area, the same in every format that has rows. */
#pragma once

#include "base/number_format.h"
#include "classmap/polygonize.h"
#include "export/export_job.h"
#include "raster/gdal_types.h"

typedef enum {
    FM_COLUMN_ID,
    FM_COLUMN_ITEM,
    FM_COLUMN_CLASS,
    FM_COLUMN_ORIGIN,
    FM_COLUMN_CONFIDENCE,
    FM_COLUMN_CLASS_ID,
    FM_COLUMN_ANNOTATOR,
    FM_COLUMN_TIME,
    FM_COLUMN_X,
    FM_COLUMN_Y,
    FM_COLUMN_WIDTH,
    FM_COLUMN_HEIGHT,
    FM_COLUMN_MAP_X,
    FM_COLUMN_MAP_Y,
    FM_COLUMN_CRS,
    FM_COLUMN_SCENE,  /* only for areas */
    FM_COLUMN_PIXELS, /* these two for regions and areas */
    FM_COLUMN_AREA,
    FM_COLUMN_SPLIT, /* only with a split */
    FM_COLUMNS,
} FmExportColumn;

const char *fm_export_column_name(FmExportColumn column);
FmFieldType fm_export_column_type(FmExportColumn column);

/* One bit per column. */
typedef uint32_t FmColumnSet;
FmColumnSet fm_item_columns(const FmExportJob *job);
FmColumnSet fm_area_columns(const FmExportJob *job);

/* A confidence as it is written: to four decimals. */
double fm_confidence_round(float confidence);

/* Start with `g_auto(FmItemRow) row = {0};`, and fill it any number of times, on one thread. */
typedef struct {
    const char *cells[FM_COLUMNS]; /* as text; NULL where there is no value */

    FmNumberText numbers[FM_COLUMNS];
    char time[sizeof "+10000-01-01T00:00:00.000Z"];
    GString *item;
    const FmGeo *geo; /* the one that `crs` names */
    char *crs;
} FmItemRow;

void fm_item_row_fill(FmItemRow *row, const FmExportJob *job, uint32_t id);
void fm_item_row_fill_area(FmItemRow *row, const FmExportJob *job, const FmSource *scene,
                           const FmArea *area, int32_t class_id, FmSplit split);
void fm_item_row_clear(FmItemRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmItemRow, fm_item_row_clear)

/* Neither ends the line. */
void fm_cells_append_csv(const char *const *cells, FmColumnSet set, GString *out);
void fm_cells_append_json(const char *const *cells, FmColumnSet set, GString *out);

/* Appends the line of job->ids[index], whose row is filled. */
typedef void FmRowMaker(const FmExportJob *job, size_t index, FmItemRow *row, GString *out);

/* Writes one line per item to the job's text: made on all cores, and written in order. */
bool fm_rows_write(const FmExportJob *job, FmRowMaker *make, GError **error);
