#include "export/item_row.h"

#include "base/text.h"
#include "pool/item_geometry.h"

#include <math.h>
#include <time.h>

enum {
    CONFIDENCE_DECIMALS = 4,
    CONFIDENCE_ONE = 10000,
};

static const struct {
    const char *name;
    FmFieldType type;
} columns[FM_COLUMNS] = {
    [FM_COLUMN_ID] = {"id", FM_FIELD_INTEGER},
    [FM_COLUMN_ITEM] = {"item", FM_FIELD_TEXT},
    [FM_COLUMN_CLASS] = {"class", FM_FIELD_TEXT},
    [FM_COLUMN_ORIGIN] = {"origin", FM_FIELD_TEXT},
    [FM_COLUMN_CONFIDENCE] = {"confidence", FM_FIELD_REAL},
    [FM_COLUMN_CLASS_ID] = {"class_id", FM_FIELD_INTEGER},
    [FM_COLUMN_ANNOTATOR] = {"annotator", FM_FIELD_TEXT},
    [FM_COLUMN_TIME] = {"time", FM_FIELD_TEXT},
    [FM_COLUMN_X] = {"x", FM_FIELD_INTEGER},
    [FM_COLUMN_Y] = {"y", FM_FIELD_INTEGER},
    [FM_COLUMN_WIDTH] = {"width", FM_FIELD_INTEGER},
    [FM_COLUMN_HEIGHT] = {"height", FM_FIELD_INTEGER},
    [FM_COLUMN_MAP_X] = {"map_x", FM_FIELD_REAL},
    [FM_COLUMN_MAP_Y] = {"map_y", FM_FIELD_REAL},
    [FM_COLUMN_CRS] = {"crs", FM_FIELD_TEXT},
    [FM_COLUMN_SCENE] = {"scene", FM_FIELD_TEXT},
    [FM_COLUMN_PIXELS] = {"pixels", FM_FIELD_LARGE_INTEGER},
    [FM_COLUMN_AREA] = {"area", FM_FIELD_REAL},
    [FM_COLUMN_SPLIT] = {"split", FM_FIELD_TEXT},
};

static const char *const origin_names[] = {
    [FM_ORIGIN_NONE] = "none",           [FM_ORIGIN_HUMAN] = "human",
    [FM_ORIGIN_PREDICTED] = "predicted", [FM_ORIGIN_UNUSABLE] = "unusable",
    [FM_ORIGIN_MIXED] = "mixed",
};

const char *fm_export_column_name(FmExportColumn column)
{
    return columns[column].name;
}

FmFieldType fm_export_column_type(FmExportColumn column)
{
    return columns[column].type;
}

static const FmColumnSet size_columns = 1U << FM_COLUMN_PIXELS | 1U << FM_COLUMN_AREA;

FmColumnSet fm_item_columns(const FmExportJob *job)
{
    return ((1U << FM_COLUMN_SCENE) - 1) | (job->square_metres ? size_columns : 0) |
           (job->splits ? 1U << FM_COLUMN_SPLIT : 0);
}

FmColumnSet fm_area_columns(const FmExportJob *job)
{
    return 1U << FM_COLUMN_CLASS | 1U << FM_COLUMN_ORIGIN | 1U << FM_COLUMN_CONFIDENCE |
           1U << FM_COLUMN_CLASS_ID | 1U << FM_COLUMN_SCENE | size_columns |
           (job->splits ? 1U << FM_COLUMN_SPLIT : 0);
}

static int64_t confidence_units(float confidence)
{
    return llround(fmin(fmax(confidence, 0), 1) * CONFIDENCE_ONE);
}

double fm_confidence_round(float confidence)
{
    return (double)confidence_units(confidence) / CONFIDENCE_ONE;
}

static void set_fixed(FmItemRow *row, FmExportColumn column, int64_t units, int decimals)
{
    row->cells[column] = fm_number_fixed(&row->numbers[column], units, decimals);
}

static void set_integer(FmItemRow *row, FmExportColumn column, int64_t value)
{
    set_fixed(row, column, value, 0);
}

static void set_real(FmItemRow *row, FmExportColumn column, double value)
{
    row->cells[column] = fm_number_real(&row->numbers[column], value);
}

static void set_time(FmItemRow *row, int64_t milliseconds)
{
    const time_t seconds = (time_t)(milliseconds / 1000);
    struct tm utc;
    if (milliseconds < 0 || !gmtime_r(&seconds, &utc))
        return;
    const size_t length = strftime(row->time, sizeof row->time, "%Y-%m-%dT%H:%M:%S", &utc);
    snprintf(row->time + length, sizeof row->time - length, ".%03dZ", (int)(milliseconds % 1000));
    row->cells[FM_COLUMN_TIME] = row->time;
}

static void set_final_label(FmItemRow *row, const FmLabelState *labels, const FmFinalLabel *final)
{
    row->cells[FM_COLUMN_ORIGIN] = origin_names[final->origin];
    if (final->class_id != FM_NO_CLASS) {
        row->cells[FM_COLUMN_CLASS] = fm_labels_class(labels, final->class_id)->name;
        set_integer(row, FM_COLUMN_CLASS_ID, final->class_id);
        set_fixed(row, FM_COLUMN_CONFIDENCE, confidence_units(final->confidence),
                  CONFIDENCE_DECIMALS);
    }
    if (final->who) {
        row->cells[FM_COLUMN_ANNOTATOR] = final->who;
        set_time(row, final->time);
    }
}

static void set_centre(FmItemRow *row, const FmGeo *geo, FmRect rect)
{
    const FmPoint centre = fm_geo_locate(geo, fm_rect_centre(rect));
    if (!isfinite(centre.x) || !isfinite(centre.y))
        return;
    set_real(row, FM_COLUMN_MAP_X, centre.x);
    set_real(row, FM_COLUMN_MAP_Y, centre.y);
    if (row->geo != geo) {
        row->geo = geo;
        g_free(row->crs);
        row->crs = fm_geo_crs_name(geo);
    }
    row->cells[FM_COLUMN_CRS] = row->crs;
}

static void set_size(FmItemRow *row, size_t pixels, double square_metres)
{
    set_integer(row, FM_COLUMN_PIXELS, (int64_t)pixels);
    if (isfinite(square_metres))
        set_real(row, FM_COLUMN_AREA, square_metres);
}

void fm_item_row_fill(FmItemRow *row, const FmExportJob *job, uint32_t id)
{
    memset(row->cells, 0, sizeof row->cells);
    row->item = row->item ? g_string_truncate(row->item, 0) : g_string_new(NULL);
    fm_pool_append_name(job->pool, id, row->item);
    row->cells[FM_COLUMN_ITEM] = row->item->str;
    set_integer(row, FM_COLUMN_ID, id);
    set_final_label(row, job->labels, &job->finals[id]);

    const FmRect rect = fm_pool_item_box(job->pool, id);
    set_integer(row, FM_COLUMN_X, rect.x);
    set_integer(row, FM_COLUMN_Y, rect.y);
    set_integer(row, FM_COLUMN_WIDTH, rect.width);
    set_integer(row, FM_COLUMN_HEIGHT, rect.height);
    const FmGeo *geo = fm_geo_of_item(job->pool, id);
    const bool is_region = job->square_metres != NULL;
    if (geo)
        set_centre(row, geo, is_region ? fm_pool_item_pixel(job->pool, id) : rect);
    if (is_region)
        set_size(row, fm_pool_item_area(job->pool, id), job->square_metres[id]);
    if (job->splits)
        row->cells[FM_COLUMN_SPLIT] = fm_split_name(job->splits[id]);
}

void fm_item_row_fill_area(FmItemRow *row, const FmExportJob *job, const FmSource *scene,
                           const FmArea *area, int32_t class_id, FmSplit split)
{
    memset(row->cells, 0, sizeof row->cells);
    set_final_label(
        row, job->labels,
        &(FmFinalLabel){.origin = area->is_human ? FM_ORIGIN_HUMAN : FM_ORIGIN_PREDICTED,
                        .class_id = class_id,
                        .confidence = (float)area->confidence});
    set_size(row, area->pixels, area->square_metres);
    row->cells[FM_COLUMN_SCENE] = scene->files[0].path;
    row->cells[FM_COLUMN_SPLIT] = fm_split_name(split);
}

void fm_item_row_clear(FmItemRow *row)
{
    if (row->item)
        g_string_free(row->item, true);
    g_free(row->crs);
    *row = (FmItemRow){0};
}

void fm_cells_append_csv(const char *const *cells, FmColumnSet set, GString *out)
{
    for (size_t column = 0; column < FM_COLUMNS; column++) {
        if (!(set >> column & 1))
            continue;
        const char *cell = cells[column];
        if (column > 0)
            g_string_append_c(out, ',');
        if (cell && columns[column].type == FM_FIELD_TEXT)
            fm_text_append_cell(out, cell);
        else if (cell)
            g_string_append(out, cell);
    }
}

void fm_cells_append_json(const char *const *cells, FmColumnSet set, GString *out)
{
    for (size_t column = 0; column < FM_COLUMNS; column++) {
        if (!(set >> column & 1))
            continue;
        const char *cell = cells[column];
        g_string_append(out, set & ((1U << column) - 1) ? ",\"" : "{\"");
        g_string_append(out, columns[column].name);
        g_string_append(out, "\":");
        if (cell && columns[column].type == FM_FIELD_TEXT)
            fm_text_append_json(out, cell);
        else
            g_string_append(out, cell ? cell : "null");
    }
    g_string_append_c(out, '}');
}
