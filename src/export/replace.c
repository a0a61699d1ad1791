#include "export/replace.h"

#include "export/job.h"
#include "export/tree.h"
#include "pool/file.h"
#include "session/intake.h"

#include <errno.h>
#include <sys/stat.h>

#define LIST_NAME ".fieldmark-export"

/* A file, whatever name it is reached by. */
typedef struct {
    uint64_t device, inode;
} FileId;

typedef struct {
    const char *path;
    GHashTable *listed; /* the names in its list */
    GArray *files;      /* of FileId: those that would go */
} Target;

static bool append_name(void *data, G_GNUC_UNUSED const char *path, const char *inside,
                        G_GNUC_UNUSED bool is_folder, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(data, inside, (gssize)strlen(inside) + 1);
    return true;
}

bool fm_replace_mark(const char *folder, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    if (!fm_tree_walk(folder, append_name, names, error))
        return false;
    g_autofree char *path = g_build_filename(folder, LIST_NAME, NULL);
    FILE *file = fm_file_create(path, error);
    return file && fm_file_close(file, path,
                                 fm_file_write(file, path, names->str, names->len, error), error);
}

static bool identify(const char *path, FileId *id)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *id = (FileId){status.st_dev, status.st_ino};
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(FileId));
}

static void add_file(Target *target, const char *path)
{
    FileId id;
    if (identify(path, &id))
        g_array_append_val(target->files, id);
}

static bool would_go(const Target *target, const char *path)
{
    FileId id;
    return identify(path, &id) && g_array_binary_search(target->files, &id, compare_ids, NULL);
}

/* What file managers and GIS leave in a folder that they have shown. */
static bool is_clutter(const char *path)
{
    return fm_path_ends_in(path, "/.ds_store /thumbs.db .aux.xml");
}

static bool check_entry(void *data, const char *path, const char *inside, bool is_folder,
                        GError **error)
{
    Target *target = data;
    if (!g_hash_table_contains(target->listed, inside) && !is_clutter(path))
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: it holds %s, which no export wrote, so it is not replaced; choose "
                       "another name",
                       target->path, inside);
    if (!is_folder)
        add_file(target, path);
    return true;
}

static bool check_folder(Target *target, GError **error)
{
    g_autofree char *list_path = g_build_filename(target->path, LIST_NAME, NULL);
    g_autofree char *list = NULL;
    size_t size = 0;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_file_test(list_path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(list_path, &list, &size, NULL))
        g_hash_table_add(listed, strrchr(list_path, '/') + 1);
    for (size_t at = 0; at < size; at += strlen(list + at) + 1)
        g_hash_table_add(listed, list + at);
    target->listed = listed;
    return fm_tree_walk(target->path, check_entry, target, error);
}

static bool spares_sources(const Target *target, const FmPool *pool, GError **error)
{
    for (size_t s = 0; s < fm_pool_source_count(pool); s++) {
        const FmSource *source = fm_pool_source(pool, s);
        for (size_t f = 0; f < source->file_count; f++) {
            const char *name = source->files[f].path;
            g_autofree char *path = fm_pool_file_path(pool, &source->files[f]);
            if (would_go(target, path))
                return fm_fail(error, FM_ERROR_INPUT,
                               "%s: that would replace the source %s; choose another name",
                               target->path, name);
        }
    }
    return true;
}

static bool is_some_session(const char *path)
{
    return !fm_path_ends_in(path, ".gpkg") && fm_intake_is_session(path);
}

static bool spares_input(const Target *target, const FmExportInput *input, GError **error)
{
    g_array_sort(target->files, compare_ids);
    if (would_go(target, input->session_path) || is_some_session(target->path))
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: that would replace a session; choose another name", target->path);
    const FmPool *own = fm_session_pool(input->session);
    return spares_sources(target, own, error) &&
           (input->pool == own || spares_sources(target, input->pool, error));
}

bool fm_replace_check(const char *path, bool with_folder, bool force, const FmExportInput *input,
                      GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fm_fail_errno(error, path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR) != with_folder)
        return fm_fail(error, FM_ERROR_INPUT, "%s: it is %s; choose another name", path,
                       with_folder ? "a file, and this format makes a folder"
                                   : "a folder, and this format makes a file");

    g_autoptr(GArray) files = g_array_new(false, false, sizeof(FileId));
    Target target = {.path = path, .files = files};
    if (!with_folder)
        add_file(&target, path);
    else if (!check_folder(&target, error))
        return false;
    if (with_folder && files->len == 0)
        return true;
    if (!force)
        return fm_fail(error, FM_ERROR_INPUT, "%s: it exists; add --force to replace it", path);
    return !input || spares_input(&target, input, error);
}
