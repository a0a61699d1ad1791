/* Checking that a pool's sources are what they were: by the stamps of their files, else by their
 * bytes, else by their pixels. */
#include "pool/pool_private.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/shared_progress.h"
#include "base/text.h"
#include "pool/source_matching.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    STAMP_BLOCK = 1024,
    RECHECK_TIME = 5 * G_TIME_SPAN_MILLISECOND,
    SOURCES_NAMED = 10,
};

typedef struct {
    FmPool *pool;
    bool *doubtful; /* per source */
    GArray *queue;  /* the indices of those sources */
    atomic_bool restamped;
    FmSharedProgress progress;
} Check;

/* Sets `now` to what is at `path`. */
static bool examine(const FmFile *file, const char *path, FmFile *now, GError **error)
{
    struct stat status;
    *now = *file;
    if (!fm_file_stat(path, &status)) {
        if (errno != ENOENT)
            return fm_fail_errno(error, path);
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: this source is missing; if it was moved, run "
                       "`fieldmark relink SESSION FOLDER`",
                       path);
    }
    fm_file_stamp(now, &status);
    if (now->size == file->size && now->stamp != file->stamp &&
        !fm_file_hash(path, &now->hash, error))
        return false;
    return (now->size == file->size && now->hash == file->hash) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: this source has changed since it was added; put the original back, or find "
                   "it with `fieldmark relink SESSION FOLDER`",
                   path);
}

bool fm_verify_file(const FmFile *file, const char *path, GError **error)
{
    return examine(file, path, &(FmFile){0}, error);
}

static int open_folder(const FmPool *pool, const char *path, size_t length)
{
    g_autofree char *relative = g_strndup(path, length);
    g_autofree char *folder = fm_pool_file_path(pool, &(FmFile){.path = relative});
    return open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Compares stamps. Most of the cost would be in following paths, so neighbours share a folder. */
static void compare_stamps(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Check *check = data;
    const char *previous = NULL;
    size_t previous_length = 0;
    int folder = -1;
    for (size_t i = begin; i < end; i++) {
        const FmSource *source = fm_pool_source(check->pool, i);
        for (const FmFile *file = source->files; file < source->files + source->file_count;
             file++) {
            const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
            const size_t length = (size_t)(name - file->path);
            if (!previous || length != previous_length ||
                memcmp(file->path, previous, length) != 0) {
                if (folder >= 0)
                    close(folder);
                folder = open_folder(check->pool, file->path, length);
                previous = file->path;
                previous_length = length;
            }
            struct stat status;
            FmFile now = {0};
            /* A member of a file is in no folder. */
            g_autofree char *member = folder < 0 ? fm_pool_file_path(check->pool, file) : NULL;
            if (member ? fm_file_stat(member, &status) > 0 : fstatat(folder, name, &status, 0) == 0)
                fm_file_stamp(&now, &status);
            check->doubtful[i] |= !now.size || now.size != file->size || now.stamp != file->stamp;
        }
    }
    if (folder >= 0)
        close(folder);
}

/* Whether every file has the bytes that it had. `now` gets their sizes and stamps. */
static bool has_same_bytes(const FmPool *pool, size_t index, FmFile *now)
{
    const FmSource *source = fm_pool_source(pool, index);
    bool same = true;
    for (size_t i = 0; i < source->file_count; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &source->files[i]);
        same &= examine(&source->files[i], path, &now[i], NULL);
    }
    if (!same || source->file_count == fm_pool_read_settings(pool, index)->band_files)
        return same;
    /* It is not enough that a VRT's tiles exist: the VRT must find them. */
    g_autoptr(FmRaster) raster = fm_source_open(pool, index, NULL);
    return raster != NULL;
}

/* Sets the lost flags of a source's items. With `restamp`, which needs the pool to itself, a source
 * that is whole takes the stamps and the place on the map that its files have now. */
static void check_source(FmPool *pool, size_t index, bool restamp)
{
    FmSource *source = &g_array_index(pool->sources, FmSource, index);
    FmReadSettings *settings = &g_array_index(pool->read_settings, FmReadSettings, index);
    size_t first, end;
    fm_pool_source_items(pool, index, &first, &end);
    const uint64_t stamp = fm_source_stamp(pool, index, source->file_count);
    settings->stamp = 0;

    g_autofree FmFile *now = g_new(FmFile, source->file_count);
    g_autofree bool *same = g_new0(bool, end - first);
    const bool same_bytes = has_same_bytes(pool, index, now);
    g_autoptr(FmRaster) raster =
        same_bytes ? NULL : fm_source_open_unchecked(pool, index, FM_NEED_ALL, NULL);
    const size_t intact = same_bytes ? end - first
                          : raster   ? fm_pixels_match_items(pool, index, raster, same)
                                     : 0;
    for (size_t id = first; id < end; id++)
        pool->is_lost[id] = !same_bytes && !same[id - first];
    settings->lost = end - first - intact;
    settings->stamp = stamp;
    if (!restamp || settings->lost > 0)
        return;

    uint32_t kept = 0;
    for (size_t i = 0; i < source->file_count; i++) {
        g_autofree char *path = fm_pool_file_path(pool, &now[i]);
        if (fm_path_ends_in(path, FM_SIDE_FILES) && access(path, F_OK) != 0 &&
            i >= settings->band_files)
            g_free(now[i].path); /* it is gone, and the pixels did not need it */
        else
            source->files[kept++] =
                (FmFile){now[i].path, now[i].size, now[i].stamp, source->files[i].hash};
    }
    if (kept < source->file_count)
        settings->stamp = fm_source_stamp(pool, index, source->file_count = kept);
    if (raster && raster->geo) {
        fm_geo_free(source->geo);
        source->geo = g_steal_pointer(&raster->geo);
    }
}

size_t fm_verify_source(FmPool *pool, size_t index)
{
    check_source(pool, index, true);
    return fm_pool_read_settings(pool, index)->lost;
}

static void verify_doubtful(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Check *check = data;
    for (size_t i = begin; i < end; i++)
        if (fm_verify_source(check->pool, g_array_index(check->queue, size_t, i)) == 0)
            check->restamped = true;
    fm_shared_progress_advance(&check->progress, end - begin);
}

void fm_verify_list_lost(FmPool *pool)
{
    g_array_set_size(pool->lost, 0);
    for (uint32_t id = 0; id < pool->verified; id++)
        if (pool->is_lost[id])
            g_array_append_val(pool->lost, id);
}

bool fm_pool_verify(FmPool *pool, const FmReporter *reporter)
{
    g_assert(!pool->is_lost);
    pool->verified = fm_pool_size(pool);
    pool->is_lost = g_new0(atomic_bool, pool->verified);
    const size_t count = fm_pool_source_count(pool);
    g_autofree bool *doubtful = g_new0(bool, count);
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(size_t));
    Check check = {.pool = pool, .doubtful = doubtful, .queue = queue};
    fm_parallel_for(count, STAMP_BLOCK, compare_stamps, &check);
    for (size_t i = 0; i < count; i++)
        if (doubtful[i])
            g_array_append_val(queue, i);
    check.progress =
        (FmSharedProgress){.reporter = reporter, .stage = "checking", .total = queue->len};
    fm_parallel_for(queue->len, 1, verify_doubtful, &check);
    fm_verify_list_lost(pool);
    return check.restamped;
}

/* Whether the source had to be checked again, and had or has lost items. */
static bool recheck_source(FmPool *pool, size_t index)
{
    const FmReadSettings *settings = fm_pool_read_settings(pool, index);
    if (settings->stamp == fm_source_stamp(pool, index, fm_pool_source(pool, index)->file_count))
        return false;
    const size_t before = settings->lost;
    check_source(pool, index, false);
    return before + settings->lost > 0;
}

bool fm_pool_recheck(FmPool *pool, size_t id)
{
    if (id < pool->verified && recheck_source(pool, fm_pool_item(pool, id)->source))
        fm_verify_list_lost(pool);
    return !fm_pool_is_lost(pool, id);
}

void fm_pool_recheck_lost(FmPool *pool)
{
    const int64_t deadline = g_get_monotonic_time() + RECHECK_TIME;
    size_t *next = &pool->next_to_recheck;
    bool changed = false;
    while (pool->lost->len > 0 && *next < pool->verified && g_get_monotonic_time() < deadline) {
        const size_t source = fm_pool_item(pool, *next)->source;
        if (!pool->is_lost[(*next)++])
            continue;
        changed |= recheck_source(pool, source);
        fm_pool_source_items(pool, source, &(size_t){0}, next);
    }
    if (*next == pool->verified)
        *next = 0;
    if (changed)
        fm_verify_list_lost(pool);
}

/* The first file of a source with lost items that is not as it was, and what happened to it. */
static char *describe_loss(const FmPool *pool, size_t index)
{
    const FmSource *source = fm_pool_source(pool, index);
    for (const FmFile *file = source->files; file < source->files + source->file_count; file++) {
        g_autofree char *path = fm_pool_file_path(pool, file);
        if (access(path, R_OK) != 0 && errno != ENOTDIR)
            return g_strdup_printf("%s: this source %s", path,
                                   errno == EACCES ? "may not be read" : "is missing");
        if (!fm_verify_file(file, path, NULL))
            return g_strdup_printf("%s: this source has changed", path);
    }
    g_autofree char *path = fm_pool_file_path(pool, source->files);
    return g_strdup_printf("%s: this source does not find the files that it refers to", path);
}

bool fm_source_check_item(const FmPool *pool, size_t id, GError **error)
{
    if (!fm_pool_is_lost(pool, id))
        return true;
    g_autofree char *loss = describe_loss(pool, fm_pool_item(pool, id)->source);
    return fm_fail(error, FM_ERROR_INPUT, "%s", loss);
}

void fm_pool_report_lost(const FmPool *pool, const FmReporter *reporter)
{
    size_t sources = 0;
    for (size_t i = 0; pool->lost->len > 0 && i < fm_pool_source_count(pool); i++) {
        const size_t lost = fm_pool_read_settings(pool, i)->lost;
        if (lost == 0 || sources++ >= SOURCES_NAMED)
            continue;
        g_autofree char *loss = describe_loss(pool, i);
        fm_reporter_note(reporter, "%s (%s item%s)", loss, fm_text_count(lost).text,
                         fm_text_plural(lost));
    }
    if (sources > SOURCES_NAMED)
        fm_reporter_note(reporter, "and %s more", fm_text_count(sources - SOURCES_NAMED).text);
}
