/* The scenes of an export that makes one file per scene. */
#pragma once

#include "classmap/class_map.h"
#include "export/export_job.h"

typedef struct {
    size_t source;
    const uint32_t *ids; /* the job's items in it */
    size_t count;
    /* Its path without the extension, and without the steps that lead up and out. No two are the
     * same, even where letter case does not count. */
    char *stem;
} FmScene;

/* A new GArray of FmScene: those that have one of the job's items or, without --split, all. */
GArray *fm_scenes_list(const FmExportJob *job, bool georeferenced_only);

/* The map of the job's items alone. */
FmMapRows fm_scene_class_map(const FmExportJob *job, const FmScene *scene, FmReader *reader);

/* Writes the scene's own values into images/. */
bool fm_scene_write_image(const FmExportJob *job, const FmScene *scene, FmReader *reader,
                          GError **error);

/* The job's folder, `folder`, the stem and `extension`. Makes the folders on the way. */
char *fm_scene_path(const FmExportJob *job, const FmScene *scene, const char *folder,
                    const char *extension, GError **error);
