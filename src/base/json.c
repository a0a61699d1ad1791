#include "base/json.h"

#include <sqlite3.h>

struct FmJson {
    sqlite3 *db;
    sqlite3_stmt *quote;
};

FmJson *fm_json_new(void)
{
    FmJson *json = g_new0(FmJson, 1);
    if (sqlite3_open(":memory:", &json->db) != SQLITE_OK ||
        sqlite3_prepare_v2(json->db, "SELECT json_quote(?)", -1, &json->quote, NULL) != SQLITE_OK)
        g_error("%s", sqlite3_errmsg(json->db)); /* out of memory, as in g_malloc */
    return json;
}

void fm_json_free(FmJson *json)
{
    if (!json)
        return;
    sqlite3_finalize(json->quote);
    sqlite3_close(json->db);
    g_free(json);
}

void fm_json_append_string(FmJson *json, GString *out, const char *text)
{
    sqlite3_bind_text(json->quote, 1, text ? g_utf8_make_valid(text, -1) : NULL, -1, g_free);
    sqlite3_step(json->quote);
    g_string_append(out, (const char *)sqlite3_column_text(json->quote, 0));
    sqlite3_reset(json->quote);
}
