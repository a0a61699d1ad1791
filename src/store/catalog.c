/* The tables of sources, their files, and the items. */
#include "store/sql.h"

bool fm_store_write_catalog(FmStore *store, const FmPool *pool, size_t first_item, GError **error)
{
    bool done = fm_sql_run(store, "DELETE FROM files; DELETE FROM sources", error);
    for (size_t id = 0; done && id < fm_pool_source_count(pool); id++) {
        const FmSource *s = fm_pool_source(pool, id);
        done = fm_sql_write(
            store, "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            FM_VALUES(FM_INTEGER(id), FM_INTEGER(s->width), FM_INTEGER(s->height),
                      FM_INTEGER(s->bands), FM_INTEGER(s->rows), FM_INTEGER(s->patch),
                      FM_INTEGER(s->stride),
                      FM_BLOB(s->geo ? s->geo->transform : NULL, sizeof s->geo->transform),
                      FM_TEXT(s->geo ? s->geo->crs : NULL)),
            error);
    }
    for (size_t id = 0; id < fm_pool_source_count(pool); id++) {
        const FmSource *source = fm_pool_source(pool, id);
        for (const FmFile *file = source->files; done && file < source->files + source->file_count;
             file++)
            done = fm_sql_write(store, "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)",
                                FM_VALUES(FM_INTEGER(id), FM_INTEGER(file->size),
                                          FM_INTEGER(file->stamp), FM_INTEGER(file->hash),
                                          FM_TEXT(file->path)),
                                error);
    }
    for (size_t id = first_item; done && id < fm_pool_size(pool); id++) {
        const FmItem *item = fm_pool_item(pool, id);
        done = fm_sql_write(store, "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)",
                            FM_VALUES(FM_INTEGER(id), FM_INTEGER(item->source),
                                      FM_INTEGER(item->row), FM_INTEGER(item->x),
                                      FM_INTEGER(item->y), FM_INTEGER(item->hash)),
                            error);
    }
    return done;
}

/* Reads the row's first `count` columns. */
static bool read_numbers(sqlite3_stmt *row, uint32_t *numbers, int count)
{
    for (int column = 0; column < count; column++) {
        const int64_t value = sqlite3_column_int64(row, column);
        if (value < 0 || value > UINT32_MAX)
            return false;
        numbers[column] = (uint32_t)value;
    }
    return true;
}

static bool read_source(sqlite3_stmt *row, void *data)
{
    GArray *sources = data;
    uint32_t n[7];
    if (!read_numbers(row, n, G_N_ELEMENTS(n)) || n[0] != sources->len)
        return false;
    FmSource source = {
        .width = n[1],
        .height = n[2],
        .bands = n[3],
        .rows = n[4],
        .patch = n[5],
        .stride = n[6],
    };
    const void *transform = sqlite3_column_blob(row, 7);
    if (transform) {
        if (sqlite3_column_bytes(row, 7) != sizeof source.geo->transform || !fm_sql_text(row, 8))
            return false;
        source.geo = g_new(FmGeo, 1);
        memcpy(source.geo->transform, transform, sizeof source.geo->transform);
        source.geo->crs = g_strdup(fm_sql_text(row, 8));
    }
    g_array_append_val(sources, source);
    return true;
}

static bool read_file(sqlite3_stmt *row, void *data)
{
    GArray *sources = data;
    uint32_t id;
    if (!read_numbers(row, &id, 1) || id >= sources->len || !fm_sql_text(row, 4))
        return false;
    FmSource *source = &g_array_index(sources, FmSource, id);
    source->files = g_renew(FmFile, source->files, source->file_count + 1);
    source->files[source->file_count++] = (FmFile){
        .size = (uint64_t)sqlite3_column_int64(row, 1),
        .stamp = (uint64_t)sqlite3_column_int64(row, 2),
        .hash = (uint64_t)sqlite3_column_int64(row, 3),
        .path = g_strdup(fm_sql_text(row, 4)),
    };
    return true;
}

/* An SQL function that appends an item, and is true if its row makes no sense. Handing a million
 * rows to it takes half as long as stepping through them. */
static void take_item(sqlite3_context *context, int count, sqlite3_value **row)
{
    GArray *items = sqlite3_user_data(context);
    uint64_t n[6] = {0};
    for (int column = 0; column < count; column++)
        n[column] = (uint64_t)sqlite3_value_int64(row[column]);
    if (n[0] != items->len || (n[1] | n[2] | n[3] | n[4]) > UINT32_MAX) {
        sqlite3_result_int(context, true);
        return;
    }
    const FmItem item = {.source = (uint32_t)n[1],
                         .row = (uint32_t)n[2],
                         .x = (uint32_t)n[3],
                         .y = (uint32_t)n[4],
                         .hash = n[5]};
    g_array_append_val(items, item);
}

bool fm_sql_read_catalog(FmStore *store, GArray *sources, GArray *items, GError **error)
{
    if (sqlite3_create_function(store->db, "take_item", 6, SQLITE_UTF8 | SQLITE_DIRECTONLY, items,
                                take_item, NULL, NULL) != SQLITE_OK)
        return fm_sql_fail(store, error);
    return fm_sql_read(store, "sources", "SELECT * FROM sources ORDER BY id", NULL, read_source,
                       sources, error) &&
           fm_sql_read(store, "files",
                       "SELECT source, size, stamp, hash, path FROM files ORDER BY id", NULL,
                       read_file, sources, error) &&
           (items->len > 0 ||
            fm_sql_read(
                store, "items",
                "SELECT id FROM items NOT INDEXED WHERE take_item(id, source, image, x, y, hash)",
                NULL, NULL, NULL, error));
}
