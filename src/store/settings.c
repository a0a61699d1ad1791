/* A session's settings: keys and values, both text. */
#include "store/sql.h"

bool fm_store_write_setting(FmStore *store, const char *key, const char *value, GError **error)
{
    g_autoptr(sqlite3_stmt) insert =
        fm_sql_prepare(store, "INSERT OR REPLACE INTO settings VALUES (?, ?)", error);
    if (!insert)
        return false;
    sqlite3_bind_text(insert, 1, key, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 2, value, -1, SQLITE_STATIC);
    return fm_sql_write(store, insert, error);
}

typedef struct {
    const char *key, *value;
} Setting;

/* Format 1 has a single row, with one column per key. */
static bool read_format_1_row(sqlite3_stmt *row, void *data)
{
    Setting *setting = data;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    for (int i = 0; i < sqlite3_column_count(row); i++)
        if (g_strcmp0(sqlite3_column_name(row, i), setting->key) == 0)
            setting->value = g_intern_string(
                sqlite3_column_type(row, i) == SQLITE_FLOAT
                    ? g_ascii_dtostr(number, sizeof number, sqlite3_column_double(row, i))
                    : fm_sql_text(row, i));
    return true;
}

static bool read_row(sqlite3_stmt *row, void *data)
{
    Setting *setting = data;
    if (g_strcmp0(fm_sql_text(row, 0), setting->key) == 0)
        setting->value = g_intern_string(fm_sql_text(row, 1));
    return true;
}

bool fm_store_read_setting(FmStore *store, const char *key, const char **value, GError **error)
{
    int format = 0;
    Setting setting = {key, NULL};
    const bool read = fm_sql_format(store, &format, error) &&
                      fm_sql_query(store, "SELECT * FROM settings", "settings",
                                   format == 1 ? read_format_1_row : read_row, &setting, error);
    *value = setting.value;
    return read;
}
