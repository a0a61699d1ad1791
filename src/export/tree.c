#include "export/tree.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    GString *path;
    size_t inside; /* where the part below the top starts */
    FmTreeVisitor *visit;
    void *data;
} Walk;

static bool is_folder(const char *path, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool walk_below(Walk *walk, GError **error)
{
    struct dirent **entries;
    const int count = scandir(walk->path->str, &entries, NULL, NULL);
    if (count < 0)
        return fm_fail_errno(error, walk->path->str);

    const size_t length = walk->path->len;
    bool going = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (going && !g_str_equal(name, ".") && !g_str_equal(name, "..")) {
            g_string_append(g_string_append_c(walk->path, '/'), name);
            const bool folder = is_folder(walk->path->str, entries[i]);
            going = (!folder || walk_below(walk, error)) &&
                    walk->visit(walk->data, walk->path->str, walk->path->str + walk->inside, folder,
                                error);
            g_string_truncate(walk->path, length);
        }
        free(entries[i]);
    }
    free(entries);
    return going;
}

bool fm_tree_walk(const char *top, FmTreeVisitor *visit, void *data, GError **error)
{
    g_autoptr(GString) path = g_string_new(top);
    Walk walk = {.path = path, .inside = path->len + 1, .visit = visit, .data = data};
    return walk_below(&walk, error);
}
