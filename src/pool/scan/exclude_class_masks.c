/* Leaving out the class masks that a data set keeps beside its images. */
#include "pool/scan/mask_lookup.h"
#include "pool/scan/probe.h"

static const char *const mask_folders[] = {"mask",       "masks",       "label", "labels",
                                           "annotation", "annotations", "gt",    NULL};
static const char *const image_folders[] = {"image", "images", "img",    "imgs",
                                            "scene", "scenes", "photos", NULL};

/* What an image and its mask share: the path without the folders above, and with a bare name. */
static char *subject_of(const char *path, bool *is_mask)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_auto(GStrv) names = g_strsplit(lower, "/", -1);
    GString *subject = g_string_new(NULL);
    char **name = names;
    for (*is_mask = false; name[1]; name++) {
        if (g_strv_contains(mask_folders, *name))
            *is_mask = true;
        else if (!g_strv_contains(image_folders, *name))
            g_string_append_c(g_string_append(subject, *name), '/');
    }
    bool suffixed;
    g_autofree char *stem = fm_mask_folder_stem(*name, &suffixed);
    *is_mask |= suffixed;
    return g_string_free(g_string_append(subject, stem), false);
}

void fm_mask_filter_apply(GArray *probes)
{
    g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) masks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < probes->len; i++) {
        FmProbe *probe = fm_probe_at(probes, i);
        if (probe->outcome == FM_PROBE_OTHER)
            continue;
        bool is_mask;
        char *subject = subject_of(probe->source.files[0].path, &is_mask);
        if (is_mask)
            g_hash_table_insert(masks, probe, subject);
        else
            g_hash_table_add(images, subject);
    }
    for (size_t i = 0; i < probes->len; i++) {
        FmProbe *probe = fm_probe_at(probes, i);
        const char *subject = g_hash_table_lookup(masks, probe);
        if (subject && !probe->named && probe->outcome == FM_PROBE_PENDING &&
            g_hash_table_contains(images, subject))
            probe->outcome = FM_PROBE_MASK;
    }
}
