#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    HASH_CHUNK = 1 << 16
};

/* Never waits for a pipe or a device: a session may name any path. */
static int open_regular(const char *path, size_t *size, GError **error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    if (descriptor < 0) {
        fm_error_set_from_errno(error, path);
        return -1;
    }
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT, "%s: not a regular file", path);
        close(descriptor);
        return -1;
    }
    *size = (size_t)status.st_size;
    return descriptor;
}

static GBytes *read_bytes(int descriptor, size_t size)
{
    g_autofree uint8_t *data = g_malloc(size + 1);
    size_t done = 0;
    for (ssize_t got = 1; done < size && got > 0; done += (size_t)got) {
        got = TEMP_FAILURE_RETRY(read(descriptor, data + done, size - done));
        if (got < 0)
            return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&data), done);
}

static GBytes *map_bytes(int descriptor)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(descriptor, false, NULL);
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

static GBytes *load(const char *path, bool whole, GError **error)
{
    size_t size;
    const int descriptor = open_regular(path, &size, error);
    if (descriptor < 0)
        return NULL;
    GBytes *bytes = whole && size >= FM_HEAD_SIZE ? map_bytes(descriptor)
                                                  : read_bytes(descriptor, MIN(size, FM_HEAD_SIZE));
    if (!bytes)
        fm_error_set_from_errno(error, path);
    close(descriptor);
    return bytes;
}

GBytes *fm_file_head(const char *path, GError **error)
{
    return load(path, false, error);
}

GBytes *fm_file_bytes(const char *path, GError **error)
{
    return load(path, true, error);
}

static bool hash_bytes(const char *path, uint64_t *hash, GError **error)
{
    size_t size;
    const int descriptor = open_regular(path, &size, error);
    if (descriptor < 0)
        return false;

    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset(state);
    uint8_t chunk[HASH_CHUNK];
    ssize_t got = 1;
    for (size_t done = 0; done < size && got > 0; done += (size_t)got) {
        got = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk));
        if (got > 0)
            XXH3_64bits_update(state, chunk, (size_t)got);
    }
    if (got < 0)
        fm_error_set_from_errno(error, path);
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    close(descriptor);
    return got >= 0;
}

size_t fm_file_stat(const char *path, struct stat *status)
{
    if (stat(path, status) == 0)
        return strlen(path);
    if (errno != ENOTDIR)
        return 0;
    g_autofree char *holder = g_path_get_dirname(path);
    return fm_file_stat(holder, status);
}

uint64_t fm_member_hash(const char *rest)
{
    return *rest ? XXH3_64bits(rest, strlen(rest)) : 0;
}

bool fm_file_hash(const char *path, uint64_t *hash, GError **error)
{
    struct stat status;
    const size_t length = fm_file_stat(path, &status);
    if (length == 0 || !path[length])
        return hash_bytes(path, hash, error);

    /* An archive is read once for all its members, and is known by its stamp. */
    static GMutex lock;
    static GHashTable *hashes;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!hashes)
        hashes = g_hash_table_new(g_int64_hash, g_int64_equal);
    FmFile file = {0};
    fm_file_stamp(&file, &status);
    const uint64_t *known = g_hash_table_lookup(hashes, &file.stamp);
    g_autofree char *holder = g_strndup(path, length);
    if (!known && !hash_bytes(holder, &file.hash, error))
        return false;
    if (!known) {
        uint64_t *pair = g_memdup2((uint64_t[]){file.stamp, file.hash}, 2 * sizeof *pair);
        g_hash_table_insert(hashes, pair, pair + 1);
    }
    *hash = (known ? *known : file.hash) ^ fm_member_hash(path + length);
    return true;
}

/* The modification time alone is not enough: tiles from one archive share it, and their size. */
void fm_file_stamp(FmFile *file, const struct stat *status)
{
    const int64_t facts[] = {(int64_t)status->st_ino, status->st_mtim.tv_sec,
                             status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
                             status->st_ctim.tv_nsec};
    file->size = (uint64_t)status->st_size;
    file->stamp = XXH3_64bits(facts, sizeof facts);
}

char *fm_path_absolute(const char *path)
{
    g_autofree char *trimmed = g_strdup(path);
    for (size_t length = strlen(trimmed); length > 1 && trimmed[length - 1] == '/'; length--)
        trimmed[length - 1] = '\0';
    g_autofree char *folder = g_path_get_dirname(trimmed);
    g_autofree char *name = g_path_get_basename(trimmed);
    g_autofree char *real = realpath(folder, NULL);
    return real ? g_canonicalize_filename(name, real) : g_canonicalize_filename(trimmed, NULL);
}

char *fm_path_relative(const char *folder, const char *path)
{
    GString *relative = g_string_new(NULL);
    size_t shared = strlen(folder);
    shared -= shared > 0 && folder[shared - 1] == '/';
    while (shared > 0 && (strncmp(folder, path, shared) != 0 || path[shared] != '/')) {
        g_string_append(relative, "../");
        while (shared > 0 && folder[--shared] != '/')
            continue;
    }
    return g_string_free(g_string_append(relative, path + shared + 1), false);
}

bool fm_path_ends_in(const char *name, const char *endings)
{
    const size_t name_length = strlen(name);
    while (*endings) {
        const size_t length = strcspn(endings, " ");
        if (length <= name_length &&
            g_ascii_strncasecmp(name + name_length - length, endings, length) == 0)
            return true;
        endings += length + (endings[length] == ' ');
    }
    return false;
}
