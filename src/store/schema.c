/* Format 1. fieldmark(5) explains each table. */
#include "store/sql.h"

const char fm_sql_schema[] =
    "CREATE TABLE settings (\n"
    "  features TEXT NOT NULL, learner TEXT NOT NULL, selector TEXT NOT NULL,\n"
    "  paper INTEGER NOT NULL, sigma REAL NOT NULL, alpha REAL NOT NULL, seed INTEGER NOT NULL);\n"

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

    /* The views are for other programs. They say in SQL what session/ledger.c works out. */
    "CREATE VIEW standing AS\n"
    "  SELECT * FROM events\n"
    "  WHERE kind != 'undo' AND step NOT IN (SELECT target FROM events WHERE kind = 'undo');\n"

    "CREATE VIEW classes AS\n"
    "  SELECT class AS id,\n"
    "    coalesce((SELECT name FROM standing WHERE kind = 'rename' AND class = added.class\n"
    "              ORDER BY id DESC), name) AS name\n"
    "  FROM events AS added\n"
    "  WHERE kind = 'class'\n"
    "    AND class IN (SELECT class FROM standing\n"
    "                  UNION SELECT target FROM standing WHERE kind = 'merge')\n"
    "    AND class NOT IN (SELECT class FROM standing WHERE kind IN ('merge', 'remove'));\n"

    "CREATE VIEW labels AS\n"
    "  WITH RECURSIVE heirs (class, heir, name) AS (\n"
    "    SELECT id, id, name FROM classes\n"
    "    UNION SELECT standing.class, heir, heirs.name\n"
    "    FROM standing JOIN heirs ON kind = 'merge' AND target = heirs.class),\n"
    "  answers AS (\n"
    "    SELECT item, class, who, time, row_number() OVER (\n"
    "      PARTITION BY item ORDER BY iif(reason = 'second', -id, id) DESC) AS place\n"
    "    FROM standing WHERE kind IN ('label', 'unusable', 'clear'))\n"
    "  SELECT item, heir AS class_id, name AS class, who, time\n"
    "  FROM answers JOIN heirs USING (class) WHERE place = 1;\n";
