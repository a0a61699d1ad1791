#include "export/scene_files.h"

static char *confine(const char *path)
{
    return g_canonicalize_filename(path, "/"); /* nothing is above the root */
}

/* a.jpg becomes a; then a.png beside it stays a.png, and a third is a.png~2. */
static char *claim_stem(GHashTable *taken, const char *path)
{
    g_autofree char *whole = confine(path);
    const char *dot = strrchr(whole, '.');
    char *stem = dot && dot > strrchr(whole, '/') + 1 ? g_strndup(whole, (size_t)(dot - whole))
                                                      : g_strdup(whole);
    for (size_t attempt = 1; !g_hash_table_add(taken, g_ascii_strdown(stem, -1)); attempt++) {
        g_free(stem);
        stem = attempt == 1 ? g_strdup(whole) : g_strdup_printf("%s~%zu", whole, attempt);
    }
    return stem;
}

static void clear_scene(void *scene)
{
    g_free(((FmScene *)scene)->stem);
}

GArray *fm_scenes_list(const FmExportJob *job, bool georeferenced_only)
{
    GArray *scenes = g_array_new(false, false, sizeof(FmScene));
    g_array_set_clear_func(scenes, clear_scene);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t s = 0; s < fm_pool_source_count(job->pool); s++) {
        const FmSource *source = fm_pool_source(job->pool, s);
        size_t first, end;
        fm_pool_source_items(job->pool, s, &first, &end);
        if (source->rows || first == end || (georeferenced_only && !source->geo))
            continue;
        /* Named before it may be passed over, so that it has one name in every split. */
        const size_t start = fm_job_count_below(job, first);
        FmScene scene = {s, job->ids + start, fm_job_count_below(job, end) - start,
                         claim_stem(taken, source->files[0].path)};
        if (scene.count > 0 || !job->splits)
            g_array_append_val(scenes, scene);
        else
            clear_scene(&scene);
    }
    return scenes;
}

static void label_if_written(void *data, const uint32_t *items, size_t count, FmFinalLabel *labels)
{
    const FmExportJob *job = data;
    size_t at = fm_job_count_below(job, items[0]);
    for (size_t i = 0; i < count; i++) {
        while (at < job->count && job->ids[at] < items[i])
            at++;
        const bool written = at < job->count && job->ids[at] == items[i];
        labels[i] = written ? job->finals[items[i]] : (FmFinalLabel){.class_id = FM_NO_CLASS};
    }
}

FmMapRows fm_scene_class_map(const FmExportJob *job, const FmScene *scene, FmReader *reader)
{
    size_t first, end;
    fm_pool_source_items(job->pool, scene->source, &first, &end);
    const bool has_all = scene->count == end - first;
    return (FmMapRows){
        .map = {job->pool, has_all ? job->finals : NULL, has_all ? NULL : label_if_written,
                (void *)job, (const FmObservation *)job->strikes->data, job->strikes->len,
                scene->count ? reader : NULL},
        .source = scene->source,
        /* Progress is counted in rows for one scene, and in scenes for several. */
        .reporter = scene->count == job->count ? job->reporter : NULL,
    };
}

char *fm_scene_path(const FmExportJob *job, const FmScene *scene, const char *folder,
                    const char *extension, GError **error)
{
    g_autofree char *name = g_strconcat(scene->stem, extension, NULL);
    g_autofree char *path = g_build_filename(job->path, folder, name, NULL);
    return fm_job_make_parents(job, path, error) ? g_steal_pointer(&path) : NULL;
}
