/* JSON, which SQLite parses. In JSON Lines, each line is an object whose keys are the headings. */
#include "import/readers.h"

#include <sqlite3.h>

static void append_column(GPtrArray *texts, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    g_ptr_array_add(texts, g_strdup(text ? text : ""));
}

static bool read_line(FmRowCollector *collector, const char *name, const FmLines *lines,
                      sqlite3_stmt *members, const FmFieldChoice *choice, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    sqlite3_bind_text64(members, 1, lines->start, lines->size, SQLITE_STATIC, SQLITE_UTF8);
    while (sqlite3_step(members) == SQLITE_ROW) {
        append_column(keys, members, 0);
        append_column(values, members, 1);
    }
    const FmHeadings columns =
        fm_headings_find((const char *const *)keys->pdata, keys->len, choice);
    if (sqlite3_reset(members) != SQLITE_OK || columns.repeated)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s, line %zu: this is not an object like {\"id\": 7, \"class\": \"grass\"}",
                       name, lines->number);
    if (!fm_headings_has(&columns, FM_CELL_CLASS)) {
        fm_headings_refuse((const char *const *)keys->pdata, keys->len, choice, error);
        g_prefix_error(error, "%s, line %zu: ", name, lines->number);
        return false;
    }
    const FmEntry entry =
        fm_headings_entry(&columns, (const char *const *)values->pdata, values->len, lines->number);
    return fm_collector_add(collector, &entry, error);
}

static bool is_empty(const FmLines *lines)
{
    for (size_t i = 0; i < lines->size; i++)
        if (!g_ascii_isspace(lines->start[i]))
            return false;
    return true;
}

bool fm_read_jsonl(FmRowCollector *collector, const char *name, FmLines lines,
                   const FmFieldChoice *choice, GError **error)
{
    static const char sql[] = "SELECT key, atom FROM json_each(?)";
    sqlite3 *db = NULL;
    sqlite3_stmt *members = NULL;
    bool read = (sqlite3_open(":memory:", &db) == SQLITE_OK &&
                 sqlite3_prepare_v2(db, sql, -1, &members, NULL) == SQLITE_OK) ||
                fm_fail(error, FM_ERROR_IO, "%s: %s", name, sqlite3_errmsg(db));
    while (read && fm_lines_next(&lines))
        read = is_empty(&lines) || read_line(collector, name, &lines, members, choice, error);
    sqlite3_finalize(members);
    sqlite3_close(db);
    return read;
}

bool fm_json_select(const char *sql, const char *name, FmLines text, FmJsonRow *take, void *data,
                    GError **error)
{
    sqlite3 *db = NULL;
    sqlite3_stmt *rows = NULL;
    bool taken = true;
    if (sqlite3_open(":memory:", &db) == SQLITE_OK &&
        sqlite3_prepare_v2(db, sql, -1, &rows, NULL) == SQLITE_OK)
        sqlite3_bind_text64(rows, 1, text.next, (size_t)(text.end - text.next), SQLITE_STATIC,
                            SQLITE_UTF8);
    while (taken && rows && sqlite3_step(rows) == SQLITE_ROW) {
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
        for (int column = 0; column < sqlite3_column_count(rows); column++)
            append_column(cells, rows, column);
        taken = take(data, (const char *const *)cells->pdata, error);
    }
    taken = taken && (sqlite3_errcode(db) == SQLITE_DONE ||
                      fm_fail(error, FM_ERROR_INPUT, "%s: %s", name, sqlite3_errmsg(db)));
    sqlite3_finalize(rows);
    sqlite3_close(db);
    return taken;
}
