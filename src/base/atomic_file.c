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

/* The start of the name of every draft folder of `target`; a process id follows. */
static char *folder_prefix(const char *target)
{
    g_autofree char *name = g_path_get_basename(target);
    return g_strdup_printf(".fieldmark-draft-%08x-", g_str_hash(name));
}

static char *own_folder(const char *target)
{
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *prefix = folder_prefix(target);
    return g_strdup_printf("%s/%s%d", parent, prefix, (int)getpid());
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* A living process holds a lock on its draft folder. */
static void sweep(const char *target)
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

bool fm_atomic_file_begin(FmAtomicFile *draft, const char *target, GError **error)
{
    g_autofree char *place = without_final_slashes(target);
    g_autofree char *folder = own_folder(place);
    sweep(place);
    if (mkdir(folder, 0700) != 0)
        return fm_fail(error, FM_ERROR_IO, "%s: cannot write in its folder: %s", target,
                       g_strerror(errno));

    g_autofree char *name = g_path_get_basename(place);
    draft->path = g_build_filename(folder, name, NULL);
    draft->lock = open_folder(folder);
    draft->folder = g_steal_pointer(&folder);
    draft->target = g_steal_pointer(&place);
    if (draft->lock >= 0)
        flock(draft->lock, LOCK_EX | LOCK_NB);
    return true;
}

/* For a folder of many files, one sync of the file system is far quicker than one a file. */
static bool sync_path(const char *path, int (*sync)(int))
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool synced = sync(file) == 0 || errno == EINVAL;
    close(file);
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

static bool move_and_replace(const FmAtomicFile *draft)
{
    if (rename(draft->path, draft->target) == 0 || /* or else a folder is in the way */
        renameat2(AT_FDCWD, draft->path, AT_FDCWD, draft->target, RENAME_EXCHANGE) == 0)
        return true;
    g_autofree char *aside = g_strconcat(draft->path, "~", NULL); /* NFS cannot exchange */
    if (rename(draft->target, aside) != 0)
        return false;
    if (rename(draft->path, draft->target) == 0)
        return true;
    rename(aside, draft->target);
    return false;
}

bool fm_atomic_file_publish(FmAtomicFile *draft, bool replace, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(draft->target);
    if (!sync_path(draft->path, g_file_test(draft->path, G_FILE_TEST_IS_DIR) ? syncfs : fsync) ||
        !(replace ? move_and_replace(draft) : move_without_replacing(draft->path, draft->target)) ||
        !sync_path(parent, fsync))
        return fm_fail_errno(error, draft->target);
    return true;
}

void fm_atomic_file_clear(FmAtomicFile *draft)
{
    if (!draft->folder)
        return;
    remove_tree(draft->folder);
    if (draft->lock >= 0)
        close(draft->lock);
    g_free(draft->path);
    g_free(draft->target);
    g_free(draft->folder);
    *draft = (FmAtomicFile){0};
}

/* Renamed first, so that threads that are still writing can neither find it nor publish it. Each
 * may yet finish the one file that it was creating, behind the back of a pass. */
void fm_atomic_file_abandon(const char *target)
{
    g_autofree char *place = without_final_slashes(target);
    g_autofree char *folder = own_folder(place);
    g_autofree char *doomed = g_strconcat(folder, "~", NULL);
    if (rename(folder, doomed) != 0)
        return;
    for (size_t pass = 0; pass <= fm_parallel_workers() && access(doomed, F_OK) == 0; pass++)
        remove_tree(doomed);
}
