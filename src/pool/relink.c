/* Finding a pool's files by their content, after they have moved. */
#include "base/parallel.h"
#include "base/text.h"
#include "pool/crew.h"
#include "pool/file.h"
#include "pool/internal.h"
#include "pool/verify.h"
#include "pool/walk.h"

enum {
    /* Lost and found files are both in the order of their paths, so the right copy is near the
     * front, and thousands of blank tiles need not all be compared with each other. */
    COPIES_COMPARED = 64
};

typedef struct {
    const FmPool *pool;
    GArray *found;
    bool *hashed; /* for each */
    FmCrew crew;
} Search;

static GArray *find_candidates(const FmPool *pool, GPtrArray *lost, const char *folder,
                               const FmReporter *reporter, GError **error)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < lost->len; i++)
        g_hash_table_add(sizes, &((FmFile *)lost->pdata[i])->size);
    return fm_walk(&(FmWalk){.base = pool->base, .sizes = sizes, .reporter = reporter},
                   (const char *const[]){folder, NULL}, error);
}

static void hash_candidates(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Search *search = data;
    for (size_t i = begin; i < end; i++) {
        FmFile *file = &g_array_index(search->found, FmFound, i).file;
        g_autofree char *path = fm_pool_file_path(search->pool, file);
        search->hashed[i] = fm_file_hash(path, &file->hash, NULL);
    }
    fm_crew_advance(&search->crew, end - begin);
}

/* A queue of the files that were found, for each content. */
static GHashTable *index_by_content(const FmPool *pool, GArray *found, const FmReporter *reporter)
{
    g_autofree bool *hashed = g_new(bool, found->len);
    Search search = {
        pool, found, hashed, {.reporter = reporter, .stage = "reading", .total = found->len}};
    fm_parallel_for(found->len, 1, hash_candidates, &search);

    GHashTable *index =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < found->len; i++) {
        if (!hashed[i])
            continue;
        FmFile *file = &g_array_index(found, FmFound, i).file;
        GQueue *copies = g_hash_table_lookup(index, &file->hash);
        if (!copies)
            g_hash_table_insert(index, &file->hash, copies = g_queue_new());
        g_queue_push_tail(copies, file);
    }
    return index;
}

static size_t common_ending(const char *a, const char *b)
{
    const size_t a_length = strlen(a), b_length = strlen(b);
    size_t length = 0;
    while (length < MIN(a_length, b_length) && a[a_length - 1 - length] == b[b_length - 1 - length])
        length++;
    return length;
}

/* Of identical files, the one whose path ends most like the lost one's. It is not offered again
 * unless it is the last, so that duplicates keep names of their own. */
static const FmFile *take_best(GQueue *copies, const FmFile *lost)
{
    const GList *link = copies->head;
    guint best = 0;
    size_t best_length = 0;
    for (guint i = 0; link && i < COPIES_COMPARED; i++, link = link->next) {
        const size_t length = common_ending(((const FmFile *)link->data)->path, lost->path);
        if (length > best_length) {
            best = i;
            best_length = length;
        }
    }
    return copies->length > 1 ? g_queue_pop_nth(copies, best) : g_queue_peek_head(copies);
}

static bool check_all_found(const FmPool *pool, GPtrArray *lost, GHashTable *index,
                            const char *folder, GError **error)
{
    const FmFile *first = NULL;
    size_t missing = 0;
    for (size_t i = 0; i < lost->len; i++)
        if (!g_hash_table_contains(index, &((FmFile *)lost->pdata[i])->hash) && missing++ == 0)
            first = lost->pdata[i];
    if (!first)
        return true;
    g_autofree char *path = fm_pool_file_path(pool, first);
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s: no file under %s has its content (%s of %s not found); name a folder that "
                   "holds them all",
                   path, folder, fm_text_count(missing).text, fm_text_count(lost->len).text);
}

/* It is not enough to know where a VRT's tiles are: the VRT must find them too. */
static bool check_still_joined(const FmPool *pool, GError **error)
{
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        if (fm_pool_source(pool, i)->file_count == fm_pool_detail(pool, i)->band_files)
            continue;
        g_autoptr(FmRaster) raster = fm_source_open(pool, i, error);
        if (!raster)
            return false;
    }
    return true;
}

bool fm_pool_relink(FmPool *pool, const char *folder, size_t *relinked, const FmReporter *reporter,
                    GError **error)
{
    g_autoptr(GPtrArray) lost = fm_verify_files(pool, &(bool){false}, reporter);
    g_autoptr(GArray) found = find_candidates(pool, lost, folder, reporter, error);
    if (!found)
        return false;
    g_autoptr(GHashTable) index = index_by_content(pool, found, reporter);
    if (!check_all_found(pool, lost, index, folder, error))
        return false;

    for (size_t i = 0; i < lost->len; i++) {
        FmFile *file = lost->pdata[i];
        const FmFile *copy = take_best(g_hash_table_lookup(index, &file->hash), file);
        g_free(file->path);
        file->path = g_strdup(copy->path);
        file->stamp = copy->stamp;
    }
    *relinked = lost->len;
    return lost->len == 0 || check_still_joined(pool, error);
}
