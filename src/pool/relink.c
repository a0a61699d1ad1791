/* Checking that a pool's files are what they were, and finding those that have moved. */
#include "base/parallel.h"
#include "base/text.h"
#include "pool/file.h"
#include "pool/sweep.h"
#include "pool/walk.h"

enum {
    CHECK_BLOCK = 256,
    HASH_BLOCK = 4,
};

typedef struct {
    const FmPool *pool;
    GPtrArray *files;
    bool *failed; /* for each file */
    FmJob job;
} Work;

static GPtrArray *all_files(const FmPool *pool)
{
    GPtrArray *files = g_ptr_array_sized_new(pool->sources->len);
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        const FmSource *source = fm_pool_source(pool, i);
        for (size_t j = 0; j < source->file_count; j++)
            g_ptr_array_add(files, &source->files[j]);
    }
    return files;
}

static bool check_file(const FmPool *pool, const FmFile *file, GError **error)
{
    g_autofree char *path = fm_pool_file_path(pool, file);
    return fm_file_check(file, path, error);
}

static void check_files(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Work *work = data;
    for (size_t i = begin; i < end; i++)
        work->failed[i] = !check_file(work->pool, work->files->pdata[i], NULL);
}

/* The files that are missing or changed, in the pool's order. */
static GPtrArray *find_lost(const FmPool *pool)
{
    g_autoptr(GPtrArray) files = all_files(pool);
    g_autofree bool *failed = g_new(bool, files->len);
    fm_parallel_for(files->len, CHECK_BLOCK, check_files,
                    &(Work){.pool = pool, .files = files, .failed = failed});
    GPtrArray *lost = g_ptr_array_new();
    for (size_t i = 0; i < files->len; i++)
        if (failed[i])
            g_ptr_array_add(lost, files->pdata[i]);
    return lost;
}

bool fm_pool_verify(const FmPool *pool, GError **error)
{
    g_autoptr(GPtrArray) lost = find_lost(pool);
    return lost->len == 0 || check_file(pool, lost->pdata[0], error);
}

/* The endings of the lost files' names, so that a format without a known ending is found too. */
static char *endings_of(GPtrArray *lost)
{
    GString *endings = g_string_new(NULL);
    for (size_t i = 0; i < lost->len; i++) {
        g_autofree char *name = g_path_get_basename(((const FmFile *)lost->pdata[i])->path);
        const char *dot = strrchr(name, '.'), *space = strrchr(name, ' ');
        const char *ending = dot && (!space || dot > space) ? dot : space ? space + 1 : name;
        if (*ending && !fm_format_known(name) && !fm_path_ends_in(name, endings->str))
            g_string_append_printf(endings, "%s ", ending);
    }
    return g_string_free(endings, FALSE);
}

static void hash_files(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Work *work = data;
    for (size_t i = begin; i < end; i++) {
        FmFile *file = work->files->pdata[i];
        g_autofree char *path = fm_pool_file_path(work->pool, file);
        work->failed[i] = !fm_file_hash(path, &file->hash, NULL);
    }
    fm_job_advance(&work->job, end - begin);
}

/* Adds a file to the queue under `key`, which lives as long as the table. */
static void enqueue(GHashTable *table, void *key, FmFile *file)
{
    GQueue *queue = g_hash_table_lookup(table, key);
    if (!queue)
        g_hash_table_insert(table, key, queue = g_queue_new());
    g_queue_push_tail(queue, file);
}

/* The files that were found and have the size of a lost one, as a queue for each content. */
static GHashTable *index_by_content(const FmPool *pool, GArray *found, GPtrArray *lost,
                                    const FmReporter *reporter)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < lost->len; i++)
        g_hash_table_add(sizes, &((FmFile *)lost->pdata[i])->size);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (size_t i = 0; i < found->len; i++)
        if (g_hash_table_contains(sizes, &g_array_index(found, FmFound, i).file.size))
            g_ptr_array_add(files, &g_array_index(found, FmFound, i).file);

    g_autofree bool *failed = g_new(bool, files->len);
    Work work = {pool, files, failed, {.reporter = reporter, .stage = "reading"}};
    work.job.total = files->len;
    fm_parallel_for(files->len, HASH_BLOCK, hash_files, &work);

    GHashTable *index =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < files->len; i++)
        if (!failed[i])
            enqueue(index, &((FmFile *)files->pdata[i])->hash, files->pdata[i]);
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
    GList *best = copies->head;
    size_t best_length = 0;
    for (GList *link = copies->head; link; link = link->next) {
        const size_t length = common_ending(((const FmFile *)link->data)->path, lost->path);
        if (length > best_length) {
            best = link;
            best_length = length;
        }
    }
    const FmFile *file = best->data;
    if (copies->length > 1)
        g_queue_delete_link(copies, best);
    return file;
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

/* After a copy that kept no times, this saves hashing every file on every command. */
static void refresh_times(const FmPool *pool)
{
    g_autoptr(GPtrArray) files = all_files(pool);
    for (size_t i = 0; i < files->len; i++) {
        g_autofree char *path = fm_pool_file_path(pool, files->pdata[i]);
        struct stat status;
        if (stat(path, &status) == 0)
            fm_file_stamp(files->pdata[i], &status);
    }
}

bool fm_pool_relink(FmPool *pool, const char *folder, size_t *relinked, const FmReporter *reporter,
                    GError **error)
{
    g_autoptr(GPtrArray) lost = find_lost(pool);
    g_autofree char *endings = endings_of(lost);
    g_autoptr(GArray) found = fm_walk(&(FmWalk){pool->base, NULL, endings, reporter},
                                      (const char *const[]){folder, NULL}, error);
    if (!found)
        return false;
    g_autoptr(GHashTable) index = index_by_content(pool, found, lost, reporter);
    if (!check_all_found(pool, lost, index, folder, error))
        return false;

    for (size_t i = 0; i < lost->len; i++) {
        FmFile *file = lost->pdata[i];
        char *path = g_strdup(take_best(g_hash_table_lookup(index, &file->hash), file)->path);
        g_free(file->path);
        file->path = path;
    }
    refresh_times(pool);
    *relinked = lost->len;
    return true;
}
