/* Arrays of numbers, each in consecutive rows of a few megabytes, with one hash per row. */
#include "store/sql.h"

#include "base/parallel.h"
#include "base/shared_progress.h"

#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

/* SQLite copies a row as it writes it, and holds at most 10^9 bytes in one. */
enum {
    PART_SIZE = 4 << 20
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_blob, sqlite3_blob_close)

bool fm_store_write_arrays(FmStore *store, const FmNamedArrays *arrays, GError **error)
{
    bool done = fm_sql_run(store, "DELETE FROM arrays", error);
    for (GTreeNode *array = g_tree_node_first((GTree *)arrays); array;
         array = g_tree_node_next(array)) {
        size_t size;
        const char *bytes = g_bytes_get_data(g_tree_node_value(array), &size);
        for (size_t at = 0; done && at < MAX(size, 1); at += PART_SIZE) {
            const size_t length = MIN(size - at, PART_SIZE);
            const char *part = size ? bytes + at : "";
            done = fm_sql_write(store, "INSERT INTO arrays VALUES (NULL, ?, ?, ?)",
                                FM_VALUES(FM_TEXT(g_tree_node_key(array)),
                                          FM_INTEGER(XXH3_64bits(part, length)),
                                          FM_BLOB(part, length)),
                                error);
        }
    }
    return done;
}

typedef struct {
    int64_t id;
    uint64_t hash;
    size_t size;
    const char *name;
    char *bytes; /* where it goes */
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

/* Makes room for each array, and gives its parts their places in it. */
static bool allocate(const FmStore *store, Part *parts, size_t count, FmNamedArrays *arrays,
                     GArray *items, GError **error)
{
    for (size_t first = 0, end = 0; first < count;) {
        size_t size = 0;
        while (end < count && parts[end].name == parts[first].name)
            size += parts[end++].size;
        const char *name = parts[first].name;
        const bool is_items = g_str_equal(name, FM_ITEMS_ARRAY);
        const size_t rows = size / sizeof(FmItem);
        if (fm_arrays_has(arrays, name) ||
            (is_items && (rows == 0 || rows > FM_MAX_ITEMS || size % sizeof(FmItem) != 0)))
            return fm_store_damaged(store, name, error);
        char *bytes =
            is_items ? g_array_set_size(items, (guint)rows)->data : g_try_malloc(size + 1);
        if (!bytes)
            return fm_fail(error, FM_ERROR_LIMIT, "%s: not enough memory to open it", store->name);
        if (is_items)
            fm_arrays_lend(arrays, name, bytes, size);
        else
            fm_arrays_give(arrays, name, bytes, size);
        for (; first < end; bytes += parts[first++].size)
            parts[first].bytes = bytes;
    }
    return true;
}

typedef struct {
    FmStore **stores; /* by worker: the caller's, and others as they are needed */
    const Part *parts;
    GArray *sources, *items;
} Reading;

/* The first task, which may be the longest, is the catalog. Each of the others is a part. The
 * caller's transaction keeps writers out, so all connections see the same file. */
static bool read_task(void *data, size_t task, G_GNUC_UNUSED size_t end, size_t worker,
                      GError **error)
{
    const Reading *reading = data;
    FmStore **store = &reading->stores[worker];
    if (!*store && !(*store = fm_sql_reconnect(reading->stores[0], error)))
        return false;
    if (task == 0)
        return fm_sql_read_catalog(*store, reading->sources, reading->items, error);
    const Part *part = &reading->parts[task - 1];
    /* Only advice: faulting the fresh pages in one by one takes longer than the copying. Huge pages
     * would take twice as long in a virtual machine that hands its free memory back. */
    const size_t head = -(uintptr_t)part->bytes % (size_t)getpagesize();
    if (part->size > head)
        madvise(part->bytes + head, part->size - head, MADV_POPULATE_WRITE);
    g_autoptr(sqlite3_blob) blob = NULL;
    if (sqlite3_blob_open((*store)->db, "main", "arrays", "data", part->id, 0, &blob) !=
            SQLITE_OK ||
        sqlite3_blob_read(blob, part->bytes, (int)part->size, 0) != SQLITE_OK)
        return fm_sql_fail(*store, error);
    return XXH3_64bits(part->bytes, part->size) == part->hash ||
           fm_store_damaged(*store, part->name, error);
}

bool fm_store_read_imagery(FmStore *store, const char *pattern, FmNamedArrays *arrays,
                           GArray *sources, GArray *items, GError **error)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    if (!fm_sql_read(
            store, "arrays",
            "SELECT id, hash, length(data), name FROM arrays WHERE name GLOB ? ORDER BY id",
            FM_VALUES(FM_TEXT(pattern)), list_part, parts, error) ||
        !allocate(store, (Part *)parts->data, parts->len, arrays, items, error))
        return false;
    g_autofree FmStore **stores = g_new0(FmStore *, fm_parallel_workers());
    stores[0] = store;
    const bool done =
        fm_parallel_try(parts->len + 1, 1, read_task,
                        &(Reading){stores, (Part *)parts->data, sources, items}, NULL, NULL, error);
    for (size_t worker = 1; worker < fm_parallel_workers(); worker++)
        fm_store_free(stores[worker]);
    return done;
}
