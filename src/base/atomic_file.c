#include "base/atomic_file.h"

#include "base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16
};

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* The start of the name of every temporary folder of `target`; a process id follows. */
static char *folder_prefix(const char *target)
{
    g_autofree char *name = g_path_get_basename(target);
    return g_strdup_printf(".fieldmark-draft-%08x-", g_str_hash(name));
}

static char *temporary_folder(const char *target)
{
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *prefix = folder_prefix(target);
    return g_strdup_printf("%s/%s%d", parent, prefix, (int)getpid());
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* A living process holds a lock on its temporary folder. */
static void remove_stale_folders(const char *target)
{
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *prefix = folder_prefix(target);
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, prefix))
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        const int folder = open_folder(path);
        if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) == 0)
            remove_tree(path);
        if (folder >= 0)
            close(folder);
    }
}

static char *without_final_slashes(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return g_strndup(path, length);
}

bool fm_atomic_file_begin(FmAtomicFile *file, const char *target, GError **error)
{
    g_autofree char *place = without_final_slashes(target);
    g_autofree char *folder = temporary_folder(place);
    remove_stale_folders(place);
    if (mkdir(folder, 0700) != 0)
        return fm_fail(error, FM_ERROR_IO, "%s: cannot write in its folder: %s", target,
                       g_strerror(errno));

    g_autofree char *name = g_path_get_basename(place);
    file->path = g_build_filename(folder, name, NULL);
    file->lock = open_folder(folder);
    file->folder = g_steal_pointer(&folder);
    file->target = g_steal_pointer(&place);
    if (file->lock >= 0)
        flock(file->lock, LOCK_EX | LOCK_NB);
    return true;
}

/* For a folder of many files, one sync of the file system is far quicker than one per file. */
static bool sync_path(const char *path, int (*sync)(int))
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool synced = sync(descriptor) == 0 || errno == EINVAL;
    close(descriptor);
    return synced;
}

static bool move_without_replacing(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL)
        return false;
    struct stat status; /* NFS does not know the flag */
    const bool taken = lstat(to, &status) == 0;
    errno = EEXIST;
    return !taken && rename(from, to) == 0;
}

static bool move_and_replace(const FmAtomicFile *file)
{
    if (rename(file->path, file->target) == 0 || /* or else a folder is in the way */
        renameat2(AT_FDCWD, file->path, AT_FDCWD, file->target, RENAME_EXCHANGE) == 0)
        return true;
    g_autofree char *aside = g_strconcat(file->path, "~", NULL); /* NFS cannot exchange */
    if (rename(file->target, aside) != 0)
        return false;
    if (rename(file->path, file->target) == 0)
        return true;
    rename(aside, file->target);
    return false;
}

bool fm_atomic_file_publish(FmAtomicFile *file, bool replace, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(file->target);
    if (!sync_path(file->path, g_file_test(file->path, G_FILE_TEST_IS_DIR) ? syncfs : fsync) ||
        !(replace ? move_and_replace(file) : move_without_replacing(file->path, file->target)) ||
        !sync_path(parent, fsync))
        return fm_fail_errno(error, file->target);
    return true;
}

void fm_atomic_file_clear(FmAtomicFile *file)
{
    if (!file->folder)
        return;
    remove_tree(file->folder);
    if (file->lock >= 0)
        close(file->lock);
    g_free(file->path);
    g_free(file->target);
    g_free(file->folder);
    *file = (FmAtomicFile){0};
}

/* Renamed first, so that threads that are still writing can neither find it nor publish it. Each
 * may still finish the file that it was creating, so the removal is repeated. */
void fm_atomic_file_abandon(const char *target)
{
    g_autofree char *place = without_final_slashes(target);
    g_autofree char *folder = temporary_folder(place);
    g_autofree char *abandoned = g_strconcat(folder, "~", NULL);
    if (rename(folder, abandoned) != 0)
        return;
    for (size_t pass = 0; pass <= fm_parallel_workers() && access(abandoned, F_OK) == 0; pass++)
        remove_tree(abandoned);
}
