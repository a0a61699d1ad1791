/* The tables of sources, their files, and the items. */
#include "store/sql.h"

static bool write_files(FmStore *store, sqlite3_stmt *insert, const FmSource *source, int64_t id,
                        GError **error)
{
    for (const FmFile *file = source->files; file < source->files + source->file_count; file++) {
        const int64_t values[] = {id, (int64_t)file->size, (int64_t)file->stamp,
                                  (int64_t)file->hash};
        fm_sql_bind_integers(insert, values, G_N_ELEMENTS(values));
        sqlite3_bind_text(insert, 5, file->path, -1, SQLITE_STATIC);
        if (!fm_sql_write(store, insert, error))
            return false;
    }
    return true;
}

static bool write_source(FmStore *store, sqlite3_stmt *insert, const FmSource *source, int64_t id,
                         GError **error)
{
    const int64_t values[] = {
        id,           source->width, source->height, source->bands,
        source->rows, source->patch, source->stride,
    };
    fm_sql_bind_integers(insert, values, G_N_ELEMENTS(values));
    const FmGeo *geo = source->geo;
    if (geo) {
        sqlite3_bind_blob(insert, 8, geo->transform, sizeof geo->transform, SQLITE_STATIC);
        sqlite3_bind_text(insert, 9, geo->crs, -1, SQLITE_STATIC);
    }
    return fm_sql_write(store, insert, error);
}

static bool write_sources(FmStore *store, const FmPool *pool, GError **error)
{
    g_autoptr(sqlite3_stmt) sources =
        fm_sql_prepare(store, "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", error);
    if (!sources)
        return false;
    g_autoptr(sqlite3_stmt) files =
        fm_sql_prepare(store, "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", error);
    if (!files)
        return false;
    for (size_t id = 0; id < fm_pool_source_count(pool); id++) {
        const FmSource *source = fm_pool_source(pool, id);
        if (!write_source(store, sources, source, (int64_t)id, error) ||
            !write_files(store, files, source, (int64_t)id, error))
            return false;
    }
    return true;
}

bool fm_store_write_catalog(FmStore *store, const FmPool *pool, size_t first_item, GError **error)
{
    if (!fm_sql_run(store, "DELETE FROM files; DELETE FROM sources", error) ||
        !write_sources(store, pool, error))
        return false;

    g_autoptr(sqlite3_stmt) insert =
        fm_sql_prepare(store, "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", error);
    if (!insert)
        return false;
    for (size_t id = first_item; id < fm_pool_size(pool); id++) {
        const FmItem *item = fm_pool_item(pool, id);
        const int64_t values[] = {
            (int64_t)id, item->source, item->row, item->x, item->y, (int64_t)item->hash,
        };
        fm_sql_bind_integers(insert, values, G_N_ELEMENTS(values));
        if (!fm_sql_write(store, insert, error))
            return false;
    }
    return true;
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

static bool refuse(G_GNUC_UNUSED sqlite3_stmt *row, G_GNUC_UNUSED void *data)
{
    return false;
}

static bool read_items(FmStore *store, GArray *items, GError **error)
{
    if (sqlite3_create_function(store->db, "take_item", 6, SQLITE_UTF8 | SQLITE_DIRECTONLY, items,
                                take_item, NULL, NULL) != SQLITE_OK)
        return fm_sql_fail(store, error);
    return fm_sql_query(
        store, "SELECT id FROM items NOT INDEXED WHERE take_item(id, source, image, x, y, hash)",
        "items", refuse, NULL, error);
}

bool fm_store_read_catalog(FmStore *store, GArray *sources, GArray *items, GError **error)
{
    return fm_sql_query(store,
                        "SELECT id, width, height, bands, images, patch, stride, transform, crs"
                        " FROM sources ORDER BY id",
                        "sources", read_source, sources, error) &&
           fm_sql_query(store, "SELECT source, size, stamp, hash, path FROM files ORDER BY id",
                        "files", read_file, sources, error) &&
           read_items(store, items, error);
}
