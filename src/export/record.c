#include "export/record.h"

#include "base/text.h"
#include "pool/map.h"

#include <math.h>
#include <time.h>

static const struct {
    const char *name;
    FmFieldType type;
    bool is_plain; /* text of our own, which never needs escaping */
} columns[FM_COLUMNS] = {
    [FM_COLUMN_ID] = {"id", FM_FIELD_INTEGER, false},
    [FM_COLUMN_ITEM] = {"item", FM_FIELD_TEXT, false},
    [FM_COLUMN_CLASS] = {"class", FM_FIELD_TEXT, false},
    [FM_COLUMN_ORIGIN] = {"origin", FM_FIELD_TEXT, true},
    [FM_COLUMN_CONFIDENCE] = {"confidence", FM_FIELD_REAL, false},
    [FM_COLUMN_CLASS_ID] = {"class_id", FM_FIELD_INTEGER, false},
    [FM_COLUMN_ANNOTATOR] = {"annotator", FM_FIELD_TEXT, false},
    [FM_COLUMN_TIME] = {"time", FM_FIELD_TEXT, true},
    [FM_COLUMN_X] = {"x", FM_FIELD_INTEGER, false},
    [FM_COLUMN_Y] = {"y", FM_FIELD_INTEGER, false},
    [FM_COLUMN_WIDTH] = {"width", FM_FIELD_INTEGER, false},
    [FM_COLUMN_HEIGHT] = {"height", FM_FIELD_INTEGER, false},
    [FM_COLUMN_MAP_X] = {"map_x", FM_FIELD_REAL, false},
    [FM_COLUMN_MAP_Y] = {"map_y", FM_FIELD_REAL, false},
    [FM_COLUMN_CRS] = {"crs", FM_FIELD_TEXT, false},
    [FM_COLUMN_SPLIT] = {"split", FM_FIELD_TEXT, true},
};

static const char *const origin_names[] = {
    [FM_ORIGIN_NONE] = "none",
    [FM_ORIGIN_HUMAN] = "human",
    [FM_ORIGIN_PREDICTED] = "predicted",
    [FM_ORIGIN_UNUSABLE] = "unusable",
};

const char *fm_column_name(FmColumn column)
{
    return columns[column].name;
}

FmFieldType fm_column_type(FmColumn column)
{
    return columns[column].type;
}

size_t fm_column_count(const FmJob *job)
{
    return job->sides ? FM_COLUMNS : FM_COLUMN_SPLIT;
}

uint32_t fm_confidence_round(float confidence)
{
    return (uint32_t)lround(fmin(fmax(confidence, 0), 1) * FM_CONFIDENCE_ONE);
}

/* By hand, since printf would take most of an export's time. Returns the first digit. */
static char *set_integer(FmRecord *record, FmColumn column, uint32_t value)
{
    char *at = record->digits[column] + sizeof record->digits[column];
    *--at = '\0';
    do
        *--at = (char)('0' + value % 10);
    while (value /= 10);
    record->cells[column] = at;
    return at;
}

static void set_confidence(FmRecord *record, float confidence)
{
    const uint32_t units = fm_confidence_round(confidence);
    char *text = set_integer(record, FM_COLUMN_CONFIDENCE, 10 * FM_CONFIDENCE_ONE + units);
    text[0] = text[1]; /* "109250" becomes "0.9250" */
    text[1] = '.';
}

static void set_time(FmRecord *record, int64_t milliseconds)
{
    const time_t seconds = (time_t)(milliseconds / 1000);
    struct tm utc;
    if (milliseconds < 0 || !gmtime_r(&seconds, &utc))
        return;
    char *text = record->digits[FM_COLUMN_TIME];
    const size_t room = sizeof record->digits[FM_COLUMN_TIME];
    const size_t length = strftime(text, room, "%Y-%m-%dT%H:%M:%S", &utc);
    snprintf(text + length, room - length, ".%03dZ", (int)(milliseconds % 1000));
    record->cells[FM_COLUMN_TIME] = text;
}

static void set_verdict(FmRecord *record, const FmLedger *ledger, const FmVerdict *verdict)
{
    record->cells[FM_COLUMN_ORIGIN] = origin_names[verdict->origin];
    if (verdict->class_id != FM_NO_CLASS) {
        record->cells[FM_COLUMN_CLASS] = fm_ledger_class(ledger, verdict->class_id)->name;
        set_integer(record, FM_COLUMN_CLASS_ID, (uint32_t)verdict->class_id);
        set_confidence(record, verdict->confidence);
    }
    if (verdict->who) {
        record->cells[FM_COLUMN_ANNOTATOR] = verdict->who;
        set_time(record, verdict->time);
    }
}

static void set_centre(FmRecord *record, const FmGeo *geo, FmRect rect)
{
    const FmPoint centre =
        fm_geo_locate(geo, rect.x + rect.width / 2.0, rect.y + rect.height / 2.0);
    if (!isfinite(centre.x) || !isfinite(centre.y))
        return;
    record->cells[FM_COLUMN_MAP_X] = fm_geo_format(record->digits[FM_COLUMN_MAP_X], centre.x);
    record->cells[FM_COLUMN_MAP_Y] = fm_geo_format(record->digits[FM_COLUMN_MAP_Y], centre.y);
    if (record->geo != geo) {
        record->geo = geo;
        g_free(record->crs);
        record->crs = fm_geo_crs_name(geo);
    }
    record->cells[FM_COLUMN_CRS] = record->crs;
}

void fm_record_fill(FmRecord *record, const FmJob *job, uint32_t id)
{
    memset(record->cells, 0, sizeof record->cells);
    record->count = fm_column_count(job);
    record->item = record->item ? g_string_truncate(record->item, 0) : g_string_new(NULL);
    fm_pool_append_name(job->pool, id, record->item);
    record->cells[FM_COLUMN_ITEM] = record->item->str;
    set_integer(record, FM_COLUMN_ID, id);
    set_verdict(record, job->ledger, &job->verdicts[id]);

    const FmRect rect = fm_pool_item_rect(job->pool, id);
    set_integer(record, FM_COLUMN_X, rect.x);
    set_integer(record, FM_COLUMN_Y, rect.y);
    set_integer(record, FM_COLUMN_WIDTH, rect.width);
    set_integer(record, FM_COLUMN_HEIGHT, rect.height);
    const FmGeo *geo = fm_geo_of_item(job->pool, id);
    if (geo)
        set_centre(record, geo, rect);
    if (job->sides)
        record->cells[FM_COLUMN_SPLIT] = fm_side_name(job->sides[id]);
}

void fm_record_clear(FmRecord *record)
{
    if (record->item)
        g_string_free(record->item, true);
    g_free(record->crs);
    fm_json_free(record->json);
    *record = (FmRecord){0};
}

static bool is_users_text(size_t column)
{
    return columns[column].type == FM_FIELD_TEXT && !columns[column].is_plain;
}

void fm_record_append_csv(const FmRecord *record, GString *out)
{
    for (size_t column = 0; column < record->count; column++) {
        const char *cell = record->cells[column];
        if (column > 0)
            g_string_append_c(out, ',');
        if (cell && is_users_text(column))
            fm_text_append_cell(out, cell);
        else if (cell)
            g_string_append(out, cell);
    }
}

static void append_word(GString *out, const char *word)
{
    g_string_append_c(out, '"');
    g_string_append(out, word);
    g_string_append_c(out, '"');
}

void fm_record_append_json(FmRecord *record, GString *out)
{
    if (!record->json)
        record->json = fm_json_new();
    for (size_t column = 0; column < record->count; column++) {
        const char *cell = record->cells[column];
        g_string_append_c(out, column ? ',' : '{');
        append_word(out, columns[column].name);
        g_string_append_c(out, ':');
        if (cell && is_users_text(column))
            fm_json_append_string(record->json, out, cell);
        else if (cell && columns[column].is_plain)
            append_word(out, cell);
        else
            g_string_append(out, cell ? cell : "null");
    }
    g_string_append_c(out, '}');
}
