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
    sqlite3_stmt *statement; /* the latest, which a loop is likely to run again */
};

extern const char fm_sql_schema[];

/* Another connection to the same file, for another thread. */
FmStore *fm_sql_reconnect(const FmStore *store, GError **error);

/* Sets *error from SQLite's last error, and is false. */
bool fm_sql_fail(const FmStore *store, GError **error);

/* A statement's parameters are a list of these. A NULL pointer is bound as NULL. */
typedef struct {
    int type;        /* SQLITE_INTEGER, say; 0 ends the list */
    int64_t integer; /* or a blob's size */
    double real;
    const void *bytes;
} FmSqlValue;

#define FM_VALUES(...) ((const FmSqlValue[]){__VA_ARGS__, {0}})
#define FM_INTEGER(number) ((FmSqlValue){SQLITE_INTEGER, .integer = (int64_t)(number)})
#define FM_REAL(number) ((FmSqlValue){SQLITE_FLOAT, .real = (number)})
#define FM_TEXT(text) ((FmSqlValue){SQLITE_TEXT, .bytes = (text)})
#define FM_BLOB(data, size) ((FmSqlValue){SQLITE_BLOB, (int64_t)(size), .bytes = (data)})

/* Runs any number of statements that have no parameters. */
bool fm_sql_run(FmStore *store, const char *sql, GError **error);

/* Runs one statement that gives no rows. */
bool fm_sql_write(FmStore *store, const char *sql, const FmSqlValue *values, GError **error);

/* Hands each row of a query to `read`, which is false for one that makes no sense: then the error
 * names `table`. `values` may be NULL. */
typedef bool FmRowReader(sqlite3_stmt *row, void *data);
bool fm_sql_read(FmStore *store, const char *table, const char *sql, const FmSqlValue *values,
                 FmRowReader *read, void *data, GError **error);

/* The file's format now. Another process may migrate it between two transactions. */
bool fm_sql_format(FmStore *store, int *format, GError **error);

/* The part of fm_store_read_imagery that is in tables. It reads `items` only if that is empty. */
bool fm_sql_read_catalog(FmStore *store, GArray *sources, GArray *items, GError **error);

/* A column's text, or NULL. */
static inline const char *fm_sql_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}
