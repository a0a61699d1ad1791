/* The log of events, the records from other logs, and the changes measured beside them. */
#include "base/limits.h"
#include "store/sql.h"

enum {
    /* Normalising may turn a character into three, each of up to four bytes. */
    MOST_NAME_BYTES = FM_MAX_NAME_LENGTH * 3 * 4,
    MOST_PART_BYTES = 1 << 22,
    MOST_LOST_EVENTS = 1 << 22, /* a wider gap is a damaged number */
};

static const char *const kinds[FM_EVENT_KINDS] = {
    [FM_EVENT_LABEL] = "label",       [FM_EVENT_SKIP] = "skip",
    [FM_EVENT_UNUSABLE] = "unusable", [FM_EVENT_CLEAR] = "clear",
    [FM_EVENT_ASK] = "ask",           [FM_EVENT_UNDO] = "undo",
    [FM_EVENT_CLASS_ADD] = "class",   [FM_EVENT_CLASS_RENAME] = "rename",
    [FM_EVENT_CLASS_MERGE] = "merge", [FM_EVENT_CLASS_REMOVE] = "remove",
    [FM_EVENT_IMAGERY] = "imagery",   [FM_EVENT_STRIKE] = "strike",
    [FM_EVENT_RESET] = "reset",       [FM_EVENT_REDO] = "redo",
    [FM_EVENT_EXCHANGE] = "exchange", [FM_EVENT_CLASS_COLOUR] = "colour",
    [FM_EVENT_MIXED] = "mixed",       [FM_EVENT_PART] = "part",
    [FM_EVENT_SAMPLE] = "sample",
};

static const char *const reasons[FM_REASONS] = {
    [FM_REASON_QUERY] = "query",   [FM_REASON_REVIEW] = "review", [FM_REASON_AUDIT] = "audit",
    [FM_REASON_SECOND] = "second", [FM_REASON_IMPORT] = "import", [FM_REASON_STROKE] = "stroke",
};

const char *fm_event_kind_name(FmEventKind kind)
{
    return kinds[kind];
}

#define COLUMNS                                                                            \
    "id, step, time, kind, who, logged_by, reason, item, class, target, name, predicted, " \
    "confidence"

enum {
    ID,
    STEP,
    TIME,
    KIND,
    WHO,
    BY,
    REASON,
    ITEM,
    CLASS,
    TARGET,
    NAME,
    PREDICTED,
    CONFIDENCE
};

static void bind_text(sqlite3_stmt *insert, int column, const char *text)
{
    sqlite3_bind_text(insert, column + 1, text, -1, SQLITE_STATIC);
}

/* A negative number stands for NULL, here and in read_optional. */
static void bind_optional(sqlite3_stmt *insert, int column, int64_t value)
{
    if (value >= 0)
        sqlite3_bind_int64(insert, column + 1, value);
}

static void bind_event(sqlite3_stmt *insert, size_t id, const FmEvent *event)
{
    fm_sql_bind_integers(insert, (int64_t[]){(int64_t)id, event->group, event->time}, KIND);
    bind_text(insert, KIND, kinds[event->kind]);
    bind_text(insert, WHO, event->who);
    bind_text(insert, BY, event->by);
    bind_text(insert, REASON, reasons[event->reason]);
    bind_optional(insert, ITEM, event->item == FM_NO_ITEM ? -1 : (int64_t)event->item);
    bind_optional(insert, CLASS, event->class_id);
    bind_optional(insert, TARGET, event->target);
    bind_text(insert, NAME, event->name);
    bind_optional(insert, PREDICTED, event->predicted);
    if (event->predicted >= 0)
        sqlite3_bind_double(insert, CONFIDENCE + 1, event->confidence);
}

bool fm_store_append_events(FmStore *store, size_t known, const FmEvent *events, size_t count,
                            GError **error)
{
    g_autoptr(sqlite3_stmt) insert = fm_sql_prepare(
        store, "INSERT INTO events (" COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        error);
    if (!insert)
        return false;
    for (size_t i = 0; i < count; i++) {
        bind_event(insert, known + i + 1, &events[i]);
        if (!fm_sql_write(store, insert, error))
            return false;
    }
    return true;
}

/* The place of a column's text in `words`, or `count`. */
static size_t read_word(sqlite3_stmt *row, int column, const char *const *words, size_t count)
{
    const char *text = fm_sql_text(row, column);
    size_t i = 0;
    while (i < count && g_strcmp0(words[i], text) != 0)
        i++;
    return i;
}

static int64_t read_optional(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL
               ? -1
               : MAX(sqlite3_column_int64(row, column), -1);
}

/* NULL if it is NULL, not UTF-8 or too long. */
static const char *read_text(sqlite3_stmt *row, int column, size_t most_bytes)
{
    const char *text = fm_sql_text(row, column);
    return text && strlen(text) <= most_bytes && g_utf8_validate(text, -1, NULL)
               ? g_intern_string(text)
               : NULL;
}

static const char *read_name(sqlite3_stmt *row, int column)
{
    return read_text(row, column, MOST_NAME_BYTES);
}

/* The column `name`, which for a part holds its pixels. */
static const char *read_name_or_pixels(sqlite3_stmt *row, int column, int kind_column)
{
    const bool is_part = g_strcmp0(fm_sql_text(row, kind_column), kinds[FM_EVENT_PART]) == 0;
    return read_text(row, column, is_part ? MOST_PART_BYTES : MOST_NAME_BYTES);
}

typedef struct {
    GArray *events;
    int64_t last_id, lost;
} Reader;

static bool read_event(sqlite3_stmt *row, void *data)
{
    Reader *reader = data;
    const int64_t item = read_optional(row, ITEM);
    const int64_t class_id = read_optional(row, CLASS);
    const int64_t predicted = read_optional(row, PREDICTED);
    const FmEvent event = {
        .group = sqlite3_column_int64(row, STEP),
        .time = sqlite3_column_int64(row, TIME),
        .target = read_optional(row, TARGET),
        .who = read_name(row, WHO),
        .by = read_name(row, BY),
        .name = read_name_or_pixels(row, NAME, KIND),
        .item = (uint32_t)item,
        .class_id = (int32_t)class_id,
        .predicted = (int32_t)predicted,
        .confidence = (float)sqlite3_column_double(row, CONFIDENCE),
        .kind = (FmEventKind)read_word(row, KIND, kinds, FM_EVENT_KINDS),
        .reason = (FmReason)read_word(row, REASON, reasons, FM_REASONS),
    };
    const int64_t id = sqlite3_column_int64(row, ID);
    if (id <= reader->last_id || id - reader->last_id > MOST_LOST_EVENTS - reader->lost)
        return false;
    for (; ++reader->last_id < id; reader->lost++) {
        FmEvent lost = fm_event_lost(0, g_intern_static_string(""));
        lost.group = reader->last_id >= event.group ? event.group : 0; /* undo spans the gap */
        g_array_append_val(reader->events, lost);
    }
    g_array_append_val(reader->events, event);
    return event.kind < FM_EVENT_LOST && event.reason < FM_REASONS && event.who && event.by &&
           item < FM_MAX_ITEMS && class_id < FM_MAX_CLASSES && predicted < FM_MAX_CLASSES &&
           event.time >= -FM_LAST_TIME && event.time <= FM_LAST_TIME;
}

bool fm_store_read_events(FmStore *store, size_t known, GArray *events, GError **error)
{
    g_autoptr(sqlite3_stmt) select =
        fm_sql_prepare(store, "SELECT " COLUMNS " FROM events WHERE id > ? ORDER BY id", error);
    if (!select)
        return false;
    Reader reader = {events, (int64_t)known, 0};
    sqlite3_bind_int64(select, 1, reader.last_id);
    return fm_sql_read(store, select, "events", read_event, &reader, error);
}

bool fm_store_append_records(FmStore *store, const GArray *records, GError **error)
{
    g_autoptr(sqlite3_stmt) insert = fm_sql_prepare(
        store, "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", error);
    if (!insert)
        return false;
    for (size_t i = 0; i < records->len; i++) {
        const FmLogRecord *r = &g_array_index(records, FmLogRecord, i);
        const int64_t numbers[] = {r->id,    r->parent, r->target,          r->step,
                                   r->depth, r->time,   (int64_t)r->pixels, r->copy};
        const char *const texts[] = {kinds[r->kind], reasons[r->reason], r->who, r->class_name,
                                     r->name};
        fm_sql_bind_integers(insert, numbers, G_N_ELEMENTS(numbers));
        for (size_t k = 0; k < G_N_ELEMENTS(texts); k++)
            bind_text(insert, (int)(G_N_ELEMENTS(numbers) + k), texts[k]);
        if (!fm_sql_write(store, insert, error))
            return false;
    }
    return true;
}

static bool read_record(sqlite3_stmt *row, void *records)
{
    const FmLogRecord record = {
        .id = sqlite3_column_int64(row, 0),
        .parent = sqlite3_column_int64(row, 1),
        .target = sqlite3_column_int64(row, 2),
        .step = sqlite3_column_int64(row, 3),
        .depth = sqlite3_column_int64(row, 4),
        .time = sqlite3_column_int64(row, 5),
        .pixels = (uint64_t)sqlite3_column_int64(row, 6),
        .copy = (uint32_t)sqlite3_column_int64(row, 7),
        .kind = (FmEventKind)read_word(row, 8, kinds, FM_EVENT_KINDS),
        .reason = (FmReason)read_word(row, 9, reasons, FM_REASONS),
        .who = read_name(row, 10),
        .class_name = read_name(row, 11),
        .name = read_name_or_pixels(row, 12, 8),
    };
    g_array_append_val(records, record);
    return record.id > 0 && record.depth <= UINT32_MAX && record.kind < FM_EVENT_LOST &&
           record.reason < FM_REASONS && record.who && record.time >= -FM_LAST_TIME &&
           record.time <= FM_LAST_TIME;
}

bool fm_store_read_records(FmStore *store, GArray *records, GError **error)
{
    int format = 0;
    return fm_sql_format(store, &format, error) &&
           (format == 1 ||
            fm_sql_query(store, "SELECT * FROM history", "history", read_record, records, error));
}

bool fm_store_write_change(FmStore *store, FmChange change, GError **error)
{
    g_autoptr(sqlite3_stmt) insert =
        fm_sql_prepare(store, "INSERT OR REPLACE INTO changes VALUES (?, ?)", error);
    if (!insert)
        return false;
    fm_sql_bind_integers(insert, (int64_t[]){change.step, (int64_t)change.predictions}, 2);
    return fm_sql_write(store, insert, error);
}

static bool read_change(sqlite3_stmt *row, void *changes)
{
    const FmChange change = {sqlite3_column_int64(row, 0), (size_t)sqlite3_column_int64(row, 1)};
    g_array_append_val(changes, change);
    return change.predictions <= FM_MAX_ITEMS;
}

bool fm_store_read_changes(FmStore *store, GArray *changes, GError **error)
{
    return fm_sql_query(store, "SELECT step, predictions FROM changes ORDER BY step", "changes",
                        read_change, changes, error);
}
