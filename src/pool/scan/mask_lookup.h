/* Masks under a folder, each named as its scene is but for the extension and maybe a suffix. */
#pragma once

#include "base/error.h"

typedef struct FmMaskFolder FmMaskFolder;

/* A file's name without its folder, the extensions of images, and suffixes such as _mask or _rgb.
 * `suffixed`, which may be NULL, tells whether it had _mask. The caller frees the name. */
char *fm_mask_folder_stem(const char *path, bool *suffixed);

FmMaskFolder *fm_mask_folder_open(const char *path, GError **error);
void fm_mask_folder_free(FmMaskFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmMaskFolder, fm_mask_folder_free)

/* Makes a scene known, before any is looked up. Of the scenes that one mask is named after, it
 * belongs to those with most of its folders' names: drive2/7.png is not for drive1/7.jpg too. */
void fm_mask_folder_add_scene(FmMaskFolder *folder, const char *scene);

/* The path of the mask for the scene at `scene` (see fm_pool_file_path); never the scene itself. Of
 * several with its name, it is the one with the most folder names in common. A tie is an error. */
const char *fm_mask_folder_find(const FmMaskFolder *folder, const char *scene, GError **error);
