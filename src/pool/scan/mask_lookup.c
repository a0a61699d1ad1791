#include "pool/scan/mask_lookup.h"

#include "base/file.h"
#include "base/text.h"
#include "pool/scan/folder_walk.h"
#include "raster/raster.h"

#include <limits.h>

/* The last words by which data sets tell an image from its mask, as in 7_sat.jpg and 7_mask.png. */
#define IMAGE_ROLES "sat|rgb|img|image"
#define MASK_ROLES "mask|labels?|lab|l|gt|seg"

struct FmMaskFolder {
    char *path;
    GHashTable *masks;   /* a name without extension -> an array of absolute paths */
    GHashTable *closest; /* one of those paths -> the most folder names that a scene shares */
};

static char *stem_without(const char *roles, const char *path, bool *suffixed)
{
    char *stem = g_path_get_basename(path);
    for (char *dot; fm_format_known(stem) && (dot = strrchr(stem, '.'));)
        *dot = '\0';
    if (suffixed)
        *suffixed = false;
    for (char *end = strchr(stem, '\0'); end > stem;) {
        if (!strchr("_-.", *--end))
            continue;
        if (!fm_text_matches(end + 1, roles))
            break;
        if (suffixed)
            *suffixed |= g_ascii_strcasecmp(end + 1, "mask") == 0;
        *end = '\0';
    }
    return stem;
}

char *fm_mask_folder_stem(const char *path, bool *suffixed)
{
    return stem_without("^(" IMAGE_ROLES "|" MASK_ROLES ")$", path, suffixed);
}

FmMaskFolder *fm_mask_folder_open(const char *path, GError **error)
{
    g_autoptr(GArray) found =
        fm_walk(&(FmWalk){.base = "/"}, (const char *const[]){path, NULL}, error);
    if (!found)
        return NULL;
    FmMaskFolder *folder = g_new(FmMaskFolder, 1);
    folder->path = g_strdup(path);
    folder->closest = g_hash_table_new(NULL, NULL);
    folder->masks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < found->len; i++) {
        FmFile *file = &g_array_index(found, FmFound, i).file;
        if (!fm_format_known(file->path) && !g_array_index(found, FmFound, i).named)
            continue;
        g_autofree char *stem = fm_mask_folder_stem(file->path, NULL);
        GPtrArray *paths = g_hash_table_lookup(folder->masks, stem);
        if (!paths) {
            paths = g_ptr_array_new_with_free_func(g_free);
            g_hash_table_insert(folder->masks, g_steal_pointer(&stem), paths);
        }
        g_ptr_array_add(paths, g_strconcat("/", file->path, NULL));
    }
    return folder;
}

void fm_mask_folder_free(FmMaskFolder *folder)
{
    if (!folder)
        return;
    g_hash_table_unref(folder->masks);
    g_hash_table_unref(folder->closest);
    g_free(folder->path);
    g_free(folder);
}

/* How far two absolute paths' file names agree, up to the extension. */
static size_t shared_start(const char *scene, const char *mask)
{
    const char *ours = strrchr(scene, '/'), *theirs = strrchr(mask, '/');
    size_t length = 0;
    while (strchr(ours + length, '.') && ours[length] == theirs[length])
        length++;
    return length;
}

/* `called_so` is set if any other name in the mask's path calls it a mask. */
static size_t common_folders(const char *scene, const char *mask, bool *called_so)
{
    g_auto(GStrv) ours = g_strsplit(scene, "/", -1);
    g_auto(GStrv) theirs = g_strsplit(mask, "/", -1);
    size_t common = 0;
    for (char **name = theirs; *name; name++) {
        if (g_strv_contains((const char *const *)ours, *name))
            common += name[1] != NULL;
        else if (called_so)
            *called_so |= g_regex_match_simple("mask|label|truth|annot", *name,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    }
    return common;
}

/* Common folders count first. Calling itself a mask breaks a tie, and then the closer name. */
static size_t kinship(const char *scene, const char *mask, size_t *folders)
{
    bool called_so = false;
    *folders = common_folders(scene, mask, &called_so);
    return (2 * *folders + called_so) * PATH_MAX + shared_start(scene, mask);
}

const char *fm_mask_folder_find(const FmMaskFolder *folder, const char *scene, GError **error)
{
    g_autofree char *stem = fm_mask_folder_stem(scene, NULL);
    /* A scene a_L is no mask of a, but perhaps the left of a pair: its mask has that word too. */
    g_autofree char *name = stem_without("^(" IMAGE_ROLES ")$", scene, NULL);
    g_autofree char *scene_path = fm_path_absolute(scene);
    const GPtrArray *paths = g_hash_table_lookup(folder->masks, stem);
    const char *best = NULL, *tie = NULL, *taken = NULL;
    size_t best_kinship = 0;
    for (size_t i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        size_t folders;
        const size_t common = kinship(scene_path, path, &folders);
        if (strcmp(path, scene_path) == 0 || !g_str_has_prefix(strrchr(path, '/') + 1, name) ||
            common < best_kinship)
            continue;
        if (folders < GPOINTER_TO_SIZE(g_hash_table_lookup(folder->closest, path))) {
            taken = path;
            continue;
        }
        tie = common == best_kinship ? best : NULL;
        best = path;
        best_kinship = common;
    }
    if (!best && taken)
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: there is no mask for it, as %s lies closer to another scene of that name; "
                    "put one in a subfolder that is named as this scene's folder is",
                    scene, taken);
    else if (!best)
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: there is no mask for it under %s; name one %s.png", scene, folder->path,
                    name);
    else if (tie)
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: both %s and %s could be its mask; remove one", scene, tie, best);
    return tie ? NULL : best;
}

void fm_mask_folder_add_scene(FmMaskFolder *folder, const char *scene)
{
    const char *mask = fm_mask_folder_find(folder, scene, NULL);
    g_autofree char *scene_path = fm_path_absolute(scene);
    if (mask)
        g_hash_table_insert(folder->closest, (void *)mask,
                            GSIZE_TO_POINTER(common_folders(scene_path, mask, NULL)));
}
