/* The one row that says how a session learns. */
#include "store/sql.h"

bool fm_store_write_settings(FmStore *store, const FmMethod *method, const char *feature_kind,
                             GError **error)
{
    g_autoptr(sqlite3_stmt) insert =
        fm_sql_prepare(store, "INSERT INTO settings VALUES (?, ?, ?, ?, ?, ?, ?)", error);
    if (!insert)
        return false;
    sqlite3_bind_text(insert, 1, feature_kind, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 2, method->learner, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 3, method->selector, -1, SQLITE_STATIC);
    sqlite3_bind_int(insert, 4, method->paper);
    sqlite3_bind_double(insert, 5, method->sigma);
    sqlite3_bind_double(insert, 6, method->alpha);
    sqlite3_bind_int64(insert, 7, (int64_t)method->seed);
    return fm_sql_write(store, insert, error);
}

typedef struct {
    const char *feature_kind;
    FmMethod method;
} Settings;

static bool read_row(sqlite3_stmt *row, void *data)
{
    *(Settings *)data = (Settings){
        .feature_kind = g_intern_string(fm_sql_text(row, 0)),
        .method.learner = g_intern_string(fm_sql_text(row, 1)),
        .method.selector = g_intern_string(fm_sql_text(row, 2)),
        .method.paper = sqlite3_column_int(row, 3),
        .method.sigma = sqlite3_column_double(row, 4),
        .method.alpha = sqlite3_column_double(row, 5),
        .method.seed = (uint64_t)sqlite3_column_int64(row, 6),
    };
    return true;
}

bool fm_store_read_settings(FmStore *store, FmMethod *method, const char **feature_kind,
                            GError **error)
{
    Settings settings = {0};
    if (!fm_sql_query(store,
                      "SELECT features, learner, selector, paper, sigma, alpha, seed"
                      " FROM settings LIMIT 1",
                      "settings", read_row, &settings, error))
        return false;
    if (!settings.feature_kind || !fm_method_resolve(&settings.method, NULL))
        return fm_store_damaged(store, "settings", error);
    *method = settings.method;
    *feature_kind = settings.feature_kind;
    return true;
}
