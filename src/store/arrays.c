/* Arrays of numbers, each in consecutive rows of a few megabytes, with one hash per row. */
#include "store/sql.h"

#include "base/parallel.h"

#include <xxhash.h>

/* SQLite copies a row as it writes it, and holds at most 10^9 bytes in one. */
enum {
    PART_SIZE = 4 << 20
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_blob, sqlite3_blob_close)

typedef struct {
    FmStore *store;
    sqlite3_stmt *insert;
    GError **error;
} Writer;

static bool write_array(void *data, const char *name, const void *bytes, size_t size)
{
    const Writer *writer = data;
    size_t done = 0;
    do {
        const size_t length = MIN(size - done, PART_SIZE);
        const char *part = size ? (const char *)bytes + done : "";
        sqlite3_bind_text(writer->insert, 1, name, -1, SQLITE_STATIC);
        sqlite3_bind_int64(writer->insert, 2, (int64_t)XXH3_64bits(part, length));
        sqlite3_bind_blob64(writer->insert, 3, part, length, SQLITE_STATIC);
        if (!fm_sql_write(writer->store, writer->insert, writer->error))
            return false;
        done += length;
    } while (done < size);
    return true;
}

bool fm_store_write_arrays(FmStore *store, const FmNamedArrays *arrays, GError **error)
{
    if (!fm_sql_run(store, "DELETE FROM arrays", error))
        return false;
    g_autoptr(sqlite3_stmt) insert =
        fm_sql_prepare(store, "INSERT INTO arrays VALUES (NULL, ?, ?, ?)", error);
    return insert && fm_arrays_each(arrays, write_array, &(Writer){store, insert, error});
}

typedef struct {
    int64_t id;
    uint64_t hash;
    size_t size;
    const char *name;
} Part;

static bool list_part(sqlite3_stmt *row, void *parts)
{
    const Part part = {
        .id = sqlite3_column_int64(row, 0),
        .hash = (uint64_t)sqlite3_column_int64(row, 1),
        .size = (size_t)sqlite3_column_int64(row, 2),
        .name = g_intern_string(fm_sql_text(row, 3)),
    };
    g_array_append_val(parts, part);
    return part.name && part.size <= PART_SIZE;
}

static bool read_part(FmStore *store, const Part *part, char *out, GError **error)
{
    g_autoptr(sqlite3_blob) blob = NULL;
    if (sqlite3_blob_open(store->db, "main", "arrays", "data", part->id, 0, &blob) != SQLITE_OK ||
        sqlite3_blob_read(blob, out, (int)part->size, 0) != SQLITE_OK)
        return fm_sql_fail(store, error);
    return XXH3_64bits(out, part->size) == part->hash || fm_store_damaged(store, part->name, error);
}

/* Faulting fresh pages in takes longer than copying to them, and all cores can share it. */
static void touch_pages(void *bytes, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    for (const size_t page = 4096; begin < end; begin += page)
        ((char *)bytes)[begin] = 0;
}

static bool read_array(FmStore *store, const Part *parts, size_t count, FmNamedArrays *arrays,
                       GError **error)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    g_autofree char *bytes = g_try_malloc(size + 1);
    if (!bytes)
        return fm_fail(error, FM_ERROR_LIMIT, "%s: not enough memory to open it", store->name);

    fm_parallel_for(size, PART_SIZE, touch_pages, bytes);
    for (size_t i = 0, done = 0; i < count; done += parts[i++].size)
        if (!read_part(store, &parts[i], bytes + done, error))
            return false;
    fm_arrays_give(arrays, parts->name, g_steal_pointer(&bytes), size);
    return true;
}

bool fm_store_read_arrays(FmStore *store, const char *pattern, FmNamedArrays *arrays,
                          GError **error)
{
    g_autoptr(sqlite3_stmt) select = fm_sql_prepare(
        store, "SELECT id, hash, length(data), name FROM arrays WHERE name GLOB ? ORDER BY id",
        error);
    if (!select)
        return false;
    sqlite3_bind_text(select, 1, pattern, -1, SQLITE_STATIC);
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Part));
    if (!fm_sql_read(store, select, "arrays", list_part, list, error))
        return false;

    const Part *parts = (const Part *)list->data;
    for (size_t first = 0, end = 0; first < list->len; first = end) {
        while (end < list->len && parts[end].name == parts[first].name)
            end++;
        if (!read_array(store, parts + first, end - first, arrays, error))
            return false;
    }
    return true;
}
