/* JSON, which SQLite parses. In JSON Lines, each line is an object whose keys are the headings. */
#include "import/readers.h"

#include <sqlite3.h>

GPtrArray *fm_json_select(const char *sql, const char *name, const char *json, const char *end,
                          GError **error)
{
    /* Both are kept for the next line. The database stays empty. */
    static sqlite3 *db;
    static sqlite3_stmt *rows;
    if (g_strcmp0(sqlite3_sql(rows), sql) != 0) {
        sqlite3_finalize(g_steal_pointer(&rows));
        if (db || sqlite3_open(":memory:", &db) == SQLITE_OK)
            sqlite3_prepare_v2(db, sql, -1, &rows, NULL);
    }
    if (rows)
        sqlite3_bind_text64(rows, 1, json, (size_t)(end - json), SQLITE_STATIC, SQLITE_UTF8);
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    while (rows && sqlite3_step(rows) == SQLITE_ROW)
        for (int column = 0; column < sqlite3_column_count(rows); column++) {
            const char *text = (const char *)sqlite3_column_text(rows, column);
            g_ptr_array_add(cells, g_strdup(text ? text : ""));
        }
    if (sqlite3_errcode(db) != SQLITE_DONE) {
        fm_fail(error, FM_ERROR_INPUT, "%s: %s", name, sqlite3_errmsg(db));
        g_clear_pointer(&cells, g_ptr_array_unref);
    }
    sqlite3_reset(rows);
    return cells;
}

/* Lines mostly have the keys of the one before, and then its headings serve. */
typedef struct {
    GStrv keys;
    FmHeadings columns;
} Previous;

static bool read_line(FmRowCollector *collector, Previous *previous, GError **classless,
                      GError **error)
{
    const FmLines *line = &collector->lines;
    g_autoptr(GPtrArray) members =
        fm_json_select("SELECT key, value FROM json_each(?1)", "", line->start, line->next, NULL);
    const size_t count = members ? members->len / 2 : 0;
    g_autofree const char **keys = g_new0(const char *, count + 1),
                          **values = g_new(const char *, count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = members->pdata[2 * i];
        values[i] = members->pdata[2 * i + 1];
    }
    if (!previous->keys || !g_strv_equal(keys, (const char *const *)previous->keys)) {
        g_strfreev(previous->keys);
        *previous = (Previous){g_strdupv((GStrv)keys),
                               fm_headings_find(keys, count, &collector->options->fields)};
    }
    const FmHeadings columns = previous->columns;
    if (!members || columns.repeated)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s, line %zu: this is not an object like {\"id\": 7, \"class\": \"grass\"}",
                       collector->path, line->number);
    /* R leaves out the key of a missing value, so it is enough that some line has a class. */
    if (fm_headings_has(&columns, FM_CELL_CLASS))
        collector->columns = columns;
    else if (!*classless &&
             !fm_headings_refuse(keys, count, &collector->options->fields, classless))
        g_prefix_error(classless, "%s, line %zu: ", collector->path, line->number);
    const FmEntry entry = fm_headings_entry(&columns, values, count, line->number);
    return fm_collector_add(collector, &entry, NULL, error);
}

bool fm_read_jsonl(FmRowCollector *collector, GError **error)
{
    g_autoptr(GError) classless = NULL;
    Previous previous = {0};
    bool sound = true;
    for (FmLines *lines = &collector->lines; sound && fm_lines_next(lines);) {
        const char *at = lines->start;
        while (at < lines->next && g_ascii_isspace(*at))
            at++;
        sound = at == lines->next || read_line(collector, &previous, &classless, error);
    }
    g_strfreev(previous.keys);
    return sound && (!classless || collector->columns.name[FM_CELL_CLASS] ||
                     fm_fail(error, FM_ERROR_INPUT, "%s", classless->message));
}
