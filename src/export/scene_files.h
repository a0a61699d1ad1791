/* The scenes of an export that makes a file for each. */
#pragma once

#include "export/export_job.h"

typedef struct {
    size_t source;
    /* Its path without the extension, and without the steps that lead up and out. No two are the
     * same, even where letter case does not count. */
    char *stem;
} FmScene;

/* A new GArray of FmScene: those that have one of the job's items or, without a split, all. */
GArray *fm_scenes_list(const FmExportJob *job, bool georeferenced_only);

/* The job's folder, `folder`, the stem and `extension`. Makes the folders on the way. */
char *fm_scene_path(const FmExportJob *job, const FmScene *scene, const char *folder,
                    const char *extension, GError **error);
