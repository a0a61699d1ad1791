/* What the store's files share. Nothing outside store/ includes this. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

enum {
    FM_APPLICATION_ID = 0x466d726b, /* "Fmrk" */
    FM_FORMAT = 2,
};

struct FmStore {
    sqlite3 *db;
    char *name;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

extern const char fm_sql_schema[];

/* The file's format now. Another process may migrate it between two transactions. */
bool fm_sql_format(FmStore *store, int *format, GError **error);

/* Sets *error from SQLite's last error, and is false. */
bool fm_sql_fail(const FmStore *store, GError **error);

bool fm_sql_run(FmStore *store, const char *sql, GError **error);
sqlite3_stmt *fm_sql_prepare(FmStore *store, const char *sql, GError **error);

/* Runs a bound statement that gives no rows, and clears it for its next use. */
bool fm_sql_write(FmStore *store, sqlite3_stmt *statement, GError **error);

/* Hands each row of a bound statement to `read`, which is false for one that makes no sense. */
typedef bool FmRowReader(sqlite3_stmt *row, void *data);
bool fm_sql_read(FmStore *store, sqlite3_stmt *statement, const char *table, FmRowReader *read,
                 void *data, GError **error);

/* The same for a statement without parameters. */
bool fm_sql_query(FmStore *store, const char *sql, const char *table, FmRowReader *read, void *data,
                  GError **error);

/* Binds `count` integers, from the first parameter on. */
void fm_sql_bind_integers(sqlite3_stmt *statement, const int64_t *values, size_t count);

/* A column's text, or NULL. */
static inline const char *fm_sql_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}
