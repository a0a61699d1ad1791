/* Format 2, and the migration to it from format 1. fieldmark(5) explains each table. */
#include "store/sql.h"

/* The tables that format 1 lacks, or has in another form. */
#define NEW_TABLES                                                                         \
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;\n"   \
    "CREATE TABLE history (\n"                                                             \
    "  id INTEGER NOT NULL, parent INTEGER NOT NULL, target INTEGER NOT NULL,\n"           \
    "  step INTEGER NOT NULL, depth INTEGER NOT NULL, time INTEGER NOT NULL,\n"            \
    "  pixels INTEGER NOT NULL, copy INTEGER NOT NULL, kind TEXT NOT NULL, reason TEXT,\n" \
    "  who TEXT NOT NULL, class TEXT, name TEXT);\n"

/* The views are for other programs. They say in SQL what session/labels/log_replay.c works out. */
#define VIEWS                                                                                 \
    "CREATE VIEW standing AS\n"                                                               \
    "  SELECT * FROM events WHERE kind NOT IN ('undo', 'redo') AND step NOT IN (\n"           \
    "    SELECT target FROM (SELECT target, kind, max(id) FROM events\n"                      \
    "                        WHERE kind IN ('undo', 'redo') GROUP BY target)\n"               \
    "    WHERE kind = 'undo');\n"                                                             \
    "CREATE VIEW classes AS\n"                                                                \
    "  SELECT class AS id,\n"                                                                 \
    "    coalesce((SELECT name FROM standing WHERE kind = 'rename' AND class = added.class\n" \
    "              ORDER BY id DESC), name) AS name\n"                                        \
    "  FROM events AS added\n"                                                                \
    "  WHERE kind = 'class'\n"                                                                \
    "    AND class IN (SELECT class FROM standing\n"                                          \
    "                  UNION SELECT target FROM standing WHERE kind = 'merge')\n"             \
    "    AND class NOT IN (SELECT class FROM standing WHERE kind IN ('merge', 'remove'));\n"  \
    "CREATE VIEW labels AS\n"                                                                 \
    "  WITH RECURSIVE heirs (class, heir, name) AS (\n"                                       \
    "    SELECT id, id, name FROM classes\n"                                                  \
    "    UNION SELECT standing.class, heir, heirs.name\n"                                     \
    "    FROM standing JOIN heirs ON kind = 'merge' AND target = heirs.class),\n"             \
    "  answers AS (\n"                                                                        \
    "    SELECT item, class, who, time, row_number() OVER (\n"                                \
    "      PARTITION BY item ORDER BY iif(reason = 'second', -id, id) DESC) AS place\n"       \
    "    FROM standing WHERE kind IN ('label', 'unusable', 'mixed', 'clear', 'reset'))\n"     \
    "  SELECT item, heir AS class_id, name AS class, who, time\n"                             \
    "  FROM answers JOIN heirs USING (class) WHERE place = 1;\n"

const char fm_sql_schema[] =
    "CREATE TABLE sources (\n"
    "  id INTEGER PRIMARY KEY, width INTEGER NOT NULL, height INTEGER NOT NULL,\n"
    "  bands INTEGER NOT NULL, images INTEGER NOT NULL, patch INTEGER NOT NULL,\n"
    "  stride INTEGER NOT NULL, transform BLOB, crs TEXT);\n"

    "CREATE TABLE files (\n"
    "  id INTEGER PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources,\n"
    "  size INTEGER NOT NULL, stamp INTEGER NOT NULL, hash INTEGER NOT NULL,\n"
    "  path TEXT NOT NULL);\n"

    "CREATE TABLE items (\n"
    "  id INTEGER PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources,\n"
    "  image INTEGER NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL, hash INTEGER NOT NULL);\n"

    "CREATE TABLE arrays (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, hash INTEGER NOT NULL, data BLOB NOT NULL);\n"

    "CREATE TABLE events (\n"
    "  id INTEGER PRIMARY KEY, step INTEGER NOT NULL, time INTEGER NOT NULL, kind TEXT NOT NULL,\n"
    "  who TEXT NOT NULL, logged_by TEXT NOT NULL, reason TEXT, item INTEGER REFERENCES items,\n"
    "  class INTEGER, target INTEGER, name TEXT, predicted INTEGER, confidence REAL);\n"

    "CREATE TABLE changes (step INTEGER PRIMARY KEY, predictions INTEGER NOT NULL);\n"

    NEW_TABLES VIEWS;

static bool read_format(sqlite3_stmt *row, void *format)
{
    *(int *)format = sqlite3_column_int(row, 0);
    return true;
}

bool fm_sql_format(FmStore *store, int *format, GError **error)
{
    return fm_sql_query(store, "PRAGMA user_version", "header", read_format, format, error);
}

bool fm_store_migrate(FmStore *store, GError **error)
{
    int format = 0;
    if (!fm_sql_format(store, &format, error))
        return false;
    if (format != 1)
        return true;
    static const char *const keys[] = {"features", "learner", "selector", "paper",
                                       "sigma",    "alpha",   "seed"}; /* format 1's columns */
    const char *values[G_N_ELEMENTS(keys)];
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!fm_store_read_setting(store, keys[i], &values[i], error))
            return false;
    bool done = fm_sql_run(store,
                           "DROP VIEW IF EXISTS labels; DROP VIEW IF EXISTS classes;"
                           "DROP VIEW IF EXISTS standing; DROP TABLE settings;" NEW_TABLES VIEWS
                           "PRAGMA user_version = 2",
                           error);
    for (size_t i = 0; done && i < G_N_ELEMENTS(keys); i++)
        done = fm_store_write_setting(store, keys[i], values[i], error);
    return done;
}
