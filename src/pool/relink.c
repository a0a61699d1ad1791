/* Finding a pool's files by their bytes, their names or their pixels, after they have moved. */
#include "base/shared_progress.h"
#include "pool/scan/folder_walk.h"
#include "pool/source_files.h"
#include "pool/source_matching.h"

enum {
    /* Lost and found files are both in the order of their paths, so the right copy is near the
     * front, and thousands of blank tiles need not all be compared with each other. */
    COPIES_COMPARED = 64
};

typedef struct {
    const FmPool *pool;
    GArray *found;
    GHashTable *sizes;
} Search;

/* Hashes the files that are as large as a lost one. The others, and any that cannot be read, keep a
 * hash of 0. */
static bool hash_candidate(void *data, size_t index, G_GNUC_UNUSED size_t end,
                           G_GNUC_UNUSED size_t worker, G_GNUC_UNUSED GError **error)
{
    const Search *search = data;
    FmFile *file = &g_array_index(search->found, FmFound, index).file;
    g_autofree char *path = fm_pool_file_path(search->pool, file);
    if (g_hash_table_contains(search->sizes, &file->size))
        fm_file_hash(path, &file->hash, NULL);
    return true;
}

/* An image that was converted has another extension. */
static size_t name_key(const FmFile *file)
{
    g_autofree char *name = g_path_get_basename(file->path);
    char *dot = strrchr(name, '.');
    if (dot && fm_format_known(name))
        *dot = '\0';
    return g_str_hash(name);
}

static size_t content_key(const FmFile *file)
{
    return file->hash;
}

/* A queue of the files that were found, for each key. */
static GHashTable *index_files(GArray *found, size_t (*key_of)(const FmFile *))
{
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < found->len; i++) {
        FmFile *file = &g_array_index(found, FmFound, i).file;
        GQueue *copies = g_hash_table_lookup(index, GSIZE_TO_POINTER(key_of(file)));
        if (!copies)
            g_hash_table_insert(index, GSIZE_TO_POINTER(key_of(file)), copies = g_queue_new());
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

static size_t common_folders(const char *a, const char *b)
{
    size_t folders = 0;
    for (; *a && *a == *b; a++, b++)
        folders += *a == '/';
    return folders;
}

/* Of identical files, the one nearest to `beside`, which may be empty, and then the one whose path
 * ends most like the lost one's. It is not offered again unless it is the last, so that duplicates
 * keep names of their own. */
static const FmFile *take_best(GQueue *copies, const FmFile *lost, const char *beside)
{
    const GList *link = copies->head;
    guint best = 0;
    size_t best_likeness = 0;
    for (guint i = 0; link && i < COPIES_COMPARED; i++, link = link->next) {
        const char *path = ((const FmFile *)link->data)->path;
        const size_t likeness =
            common_folders(path, beside) * PATH_MAX + common_ending(path, lost->path);
        if (likeness > best_likeness) {
            best = i;
            best_likeness = likeness;
        }
    }
    return copies->length > 1 ? g_queue_pop_nth(copies, best) : g_queue_peek_head(copies);
}

/* Where one of a source's files was found that has no twin, or "". */
static const char *sure_path(const FmSource *source, GHashTable *contents)
{
    for (size_t i = 0; i < source->file_count; i++) {
        GQueue *copies = g_hash_table_lookup(contents, GSIZE_TO_POINTER(source->files[i].hash));
        if (copies && copies->length == 1)
            return ((const FmFile *)g_queue_peek_head(copies))->path;
    }
    return "";
}

/* Gives a source other files, where `copies` has one, and keeps them if that brings back items and
 * most of the source is then intact. Returns how many files were relinked. */
static size_t try_files(FmPool *pool, size_t index, const FmFile *const *copies)
{
    const FmSource *source = fm_pool_source(pool, index);
    const size_t before = fm_pool_source(pool, index)->lost;
    g_autofree FmFile *old = g_new0(FmFile, source->file_count);
    const size_t count = source->file_count; /* it changes only if all is found */
    size_t moved = 0, first, end;
    for (size_t i = 0; i < source->file_count; i++)
        if (copies[i] && strcmp(copies[i]->path, source->files[i].path) != 0) {
            old[i] = source->files[i];
            if (copies[i]->hash == old[i].hash) /* it need not be hashed again */
                source->files[i] = *copies[i];
            source->files[i].path = g_strdup(copies[i]->path);
            moved++;
        }
    if (moved == 0)
        return 0;
    fm_pool_source_items(pool, index, &first, &end);
    const size_t after = fm_verify_source(pool, index);
    const bool better = after < before && 2 * after < end - first;
    for (size_t i = 0; i < count; i++)
        if (old[i].path) {
            g_free(better ? old[i].path : source->files[i].path);
            if (!better)
                source->files[i] = old[i];
        }
    if (!better)
        fm_verify_source(pool, index);
    return better ? moved : 0;
}

/* The lost file as a member of one that was found, whichever part of its path lies inside. */
static const FmFile *find_member(GHashTable *contents, const FmFile *lost, GStringChunk *paths,
                                 FmFile *member)
{
    for (const char *rest = lost->path; (rest = strchr(rest + 1, '/'));) {
        GQueue *holders =
            g_hash_table_lookup(contents, GSIZE_TO_POINTER(lost->hash ^ fm_member_hash(rest)));
        if (!holders)
            continue;
        const FmFile *holder = g_queue_peek_head(holders);
        g_autofree char *path = g_strconcat(holder->path, rest, NULL);
        *member =
            (FmFile){g_string_chunk_insert(paths, path), holder->size, holder->stamp, lost->hash};
        return member;
    }
    return NULL;
}

static size_t relink_by_file(FmPool *pool, size_t index, GHashTable *contents, GHashTable *names)
{
    const FmSource *source = fm_pool_source(pool, index);
    g_autofree const FmFile **chosen = g_new0(const FmFile *, source->file_count);
    g_autofree FmFile *members = g_new(FmFile, source->file_count);
    g_autoptr(GStringChunk) paths = g_string_chunk_new(0);
    const char *beside = sure_path(source, contents);
    for (size_t i = 0; i < source->file_count; i++) {
        const FmFile *file = &source->files[i];
        if (fm_verify_file(pool, file, NULL) ||
            (chosen[i] = find_member(contents, file, paths, &members[i])))
            continue;
        GQueue *copies = g_hash_table_lookup(contents, GSIZE_TO_POINTER(file->hash));
        if (!copies)
            copies = g_hash_table_lookup(names, GSIZE_TO_POINTER(name_key(file)));
        if (copies)
            chosen[i] = take_best(copies, file, beside);
    }
    return try_files(pool, index, chosen);
}

/* Whether a source is one file, but for side files, which come last. */
static bool is_lone(const FmSource *source)
{
    return source->file_count == 1 || fm_is_side_file(source->files[1].path);
}

/* For sources of one file that were saved again, under any name and in any format. */
static size_t relink_by_pixels(FmPool *pool, GArray *found, const FmReporter *reporter)
{
    g_autoptr(FmSourceIndex) index = fm_source_index_new(pool, true);
    g_autoptr(GHashTable) in_use = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t left = 0, relinked = 0;
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        const FmSource *source = fm_pool_source(pool, i);
        if (fm_pool_source_is_whole(pool, i))
            g_hash_table_add(in_use, g_strdup(source->files[0].path));
        else
            left += is_lone(source);
    }
    const FmArrayHint hint = fm_pool_array_hint(pool, pool->patch, FM_ARRAY_RATHER_IMAGE);
    for (size_t i = 0; i < found->len && relinked < left; i++) {
        FmFile *file = &g_array_index(found, FmFound, i).file;
        fm_reporter_progress(reporter, "comparing", i, found->len);
        if (!fm_format_known(file->path) || g_hash_table_contains(in_use, file->path))
            continue;
        g_autoptr(FmRaster) raster = fm_source_open_unchecked(
            pool, &(FmSource){file, .band_files = 1}, hint, FM_NEED_ALL, NULL);
        const size_t source = raster && !(raster->companions && *raster->companions)
                                  ? fm_source_index_find(index, raster, raster->geo)
                                  : SIZE_MAX;
        if (source == SIZE_MAX || !is_lone(fm_pool_source(pool, source)))
            continue;
        g_autofree const FmFile **chosen =
            g_new0(const FmFile *, fm_pool_source(pool, source)->file_count);
        chosen[0] = file;
        relinked += try_files(pool, source, chosen);
    }
    return relinked;
}

bool fm_pool_relink(FmPool *pool, const char *folder, size_t *relinked, const FmReporter *reporter,
                    GError **error)
{
    fm_pool_verify(pool, reporter);
    g_autoptr(GArray) found = fm_walk(&(FmWalk){.base = pool->base, .reporter = reporter},
                                      (const char *const[]){folder, NULL}, error);
    if (!found)
        return false;
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < fm_pool_source_count(pool); i++)
        for (size_t j = 0;
             fm_pool_source(pool, i)->lost > 0 && j < fm_pool_source(pool, i)->file_count; j++)
            g_hash_table_add(sizes, &fm_pool_source(pool, i)->files[j].size);
    fm_parallel_try(found->len, 1, hash_candidate, &(Search){pool, found, sizes}, reporter,
                    "reading", NULL);
    g_autoptr(GHashTable) contents = index_files(found, content_key);
    g_autoptr(GHashTable) names = index_files(found, name_key);

    *relinked = 0;
    for (size_t i = 0; i < fm_pool_source_count(pool); i++)
        if (!fm_pool_source_is_whole(pool, i))
            *relinked += relink_by_file(pool, i, contents, names);
    *relinked += relink_by_pixels(pool, found, reporter);
    fm_verify_list_lost(pool);
    fm_pool_report_lost(pool, reporter);
    return true;
}
