/* An item's row, the same in every format that has rows. */
#pragma once

#include "base/json.h"
#include "export/decimal.h"
#include "export/job.h"
#include "gdal/maps.h"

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
    FM_COLUMN_SPLIT, /* only with a split */
    FM_COLUMNS,
} FmColumn;

const char *fm_column_name(FmColumn column);
FmFieldType fm_column_type(FmColumn column);
size_t fm_column_count(const FmJob *job);

/* A confidence as it is written: to four decimals. */
double fm_confidence_round(float confidence);

/* Start with `g_auto(FmRecord) record = {0};`, and fill it any number of times, on one thread. */
typedef struct {
    const char *cells[FM_COLUMNS]; /* as text; NULL where there is no value */
    size_t count;

    FmDecimal numbers[FM_COLUMNS];
    char time[sizeof "+10000-01-01T00:00:00.000Z"];
    GString *item;
    const FmGeo *geo; /* the one that `crs` names */
    char *crs;
    FmJson *json;
} FmRecord;

void fm_record_fill(FmRecord *record, const FmJob *job, uint32_t id);
void fm_record_clear(FmRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmRecord, fm_record_clear)

/* Neither ends the line. */
void fm_record_append_csv(const FmRecord *record, GString *out);
void fm_record_append_json(FmRecord *record, GString *out);
