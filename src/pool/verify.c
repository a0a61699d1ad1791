#include "pool/verify.h"

#include "base/parallel.h"
#include "pool/crew.h"
#include "pool/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    GLANCE_BLOCK = 1024
};

typedef struct {
    const FmPool *pool;
    GPtrArray *files;
    bool *sound; /* for each file */
    FmCrew crew;
} Check;

/* Sets `now` to what is at `path`. */
static bool examine(const FmFile *file, const char *path, FmFile *now, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT && errno != ENOTDIR)
            return fm_fail_errno(error, path);
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: this source is missing; if it was moved, run "
                       "`fieldmark relink SESSION FOLDER`",
                       path);
    }
    *now = *file;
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
static void glance(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Check *check = data;
    const char *previous = NULL;
    size_t previous_length = 0;
    int folder = -1;
    for (size_t i = begin; i < end; i++) {
        const FmFile *file = check->files->pdata[i];
        const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
        const size_t length = (size_t)(name - file->path);
        if (!previous || length != previous_length || memcmp(file->path, previous, length) != 0) {
            if (folder >= 0)
                close(folder);
            folder = open_folder(check->pool, file->path, length);
            previous = file->path;
            previous_length = length;
        }
        struct stat status;
        FmFile now = {0};
        if (folder >= 0 && fstatat(folder, name, &status, 0) == 0)
            fm_file_stamp(&now, &status);
        check->sound[i] = now.size > 0 && now.size == file->size && now.stamp == file->stamp;
    }
    if (folder >= 0)
        close(folder);
}

static void read_through(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Check *check = data;
    for (size_t i = begin; i < end; i++) {
        FmFile *file = check->files->pdata[i], now;
        g_autofree char *path = fm_pool_file_path(check->pool, file);
        check->sound[i] = examine(file, path, &now, NULL);
        if (check->sound[i])
            file->stamp = now.stamp;
    }
    fm_crew_advance(&check->crew, end - begin);
}

/* The files that `test` does not find sound. */
static GPtrArray *sift(const FmPool *pool, GPtrArray *files, FmParallelBody *test, size_t block,
                       const FmReporter *reporter)
{
    g_autofree bool *sound = g_new(bool, files->len);
    Check check = {
        pool, files, sound, {.reporter = reporter, .stage = "checking", .total = files->len}};
    fm_parallel_for(files->len, block, test, &check);
    GPtrArray *rest = g_ptr_array_new();
    for (size_t i = 0; i < files->len; i++)
        if (!sound[i])
            g_ptr_array_add(rest, files->pdata[i]);
    return rest;
}

GPtrArray *fm_verify_files(FmPool *pool, bool *restamped, const FmReporter *reporter)
{
    g_autoptr(GPtrArray) files = fm_pool_files(pool);
    g_autoptr(GPtrArray) doubtful = sift(pool, files, glance, GLANCE_BLOCK, NULL);
    GPtrArray *lost = sift(pool, doubtful, read_through, 1, reporter);
    *restamped = lost->len < doubtful->len;
    return lost;
}

bool fm_pool_verify(FmPool *pool, bool *restamped, const FmReporter *reporter, GError **error)
{
    g_autoptr(GPtrArray) lost = fm_verify_files(pool, restamped, reporter);
    for (size_t i = 0; i < lost->len; i++) {
        g_autofree char *path = fm_pool_file_path(pool, lost->pdata[i]);
        if (!fm_verify_file(lost->pdata[i], path, error))
            return false;
    }
    return true;
}
