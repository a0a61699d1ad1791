#include "export/export.h"

#include "base/atomic_file.h"
#include "classmap/ground_area.h"
#include "export/item_filter.h"
#include "export/overwrite.h"
#include "export/split.h"
#include "pool/item_geometry.h"
#include "session/item_matching.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool wants_split(const FmExportOptions *options)
{
    return options->shares[FM_SPLIT_TRAIN] > 0;
}

/* A pipe or a terminal is written to, never replaced. */
static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
}

static const FmExportFormat *check(const FmExportOptions *options, const FmExportInput *input,
                                   GError **error)
{
    const FmExportFormat *format = fm_export_format_choose(options, error);
    if (!format)
        return NULL;
    if (options->polygons &&
        !g_strv_contains((const char *[]){"items", "areas", NULL}, options->polygons)) {
        fm_fail(error, FM_ERROR_USAGE, "--polygons takes items or areas, not '%s'",
                options->polygons);
        return NULL;
    }
    if ((options->polygons && !format->has_polygons) ||
        (options->images && format->write != fm_mask_write)) {
        fm_fail(error, FM_ERROR_USAGE,
                "--polygons is for geojson and gpkg, and --images for mask; the format here is %s",
                format->name);
        return NULL;
    }
    if (!options->output || is_special(options->output)) {
        if (format->layout == FM_LAYOUT_TEXT)
            return format;
        fm_fail(error, FM_ERROR_USAGE, "%s cannot go to a stream; name a %s with -o", format->name,
                format->layout == FM_LAYOUT_FOLDER ? "folder" : "file");
        return NULL;
    }
    const bool as_folder = fm_export_format_makes_folder(format, options->output);
    if (format->layout == FM_LAYOUT_EITHER && !as_folder && wants_split(options)) {
        fm_fail(error, FM_ERROR_USAGE, "%s: --split makes one file per split; name a folder",
                options->output);
        return NULL;
    }
    return fm_overwrite_check(options->output, as_folder, options->force, input, error) ? format
                                                                                        : NULL;
}

bool fm_export_check(const FmExportOptions *options, GError **error)
{
    return check(options, NULL, error) != NULL;
}

static bool write_text(FmExportJob job, const char *path, FmWriter *write, GError **error)
{
    return fm_stream_open(&job.text, path, error) &&
           fm_stream_close(job.text, write(&job, error), error);
}

static bool make_folder(const char *path, GError **error)
{
    return mkdir(path, 0777) == 0 || fm_fail_errno(error, path);
}

static bool write_splits(const FmExportJob *job, const FmExportFormat *format, GError **error)
{
    for (FmSplit split = 0; split < FM_SPLITS; split++) {
        g_autoptr(GArray) ids = fm_item_filter_split(job, split);
        g_autofree char *path = g_build_filename(job->path, fm_split_name(split), NULL);
        FmExportJob part = *job;
        part.ids = (const uint32_t *)ids->data;
        part.count = ids->len;
        part.path = path;
        if (ids->len > 0 && !(make_folder(path, error) && format->write(&part, error)))
            return false;
    }
    return true;
}

static bool write_folder(const FmExportJob *job, const FmExportFormat *format, GError **error)
{
    g_autofree char *classes = g_build_filename(job->path, "classes.csv", NULL);
    g_autofree char *manifest = g_build_filename(job->path, "manifest.csv", NULL);
    return make_folder(job->path, error) &&
           (job->splits ? write_splits(job, format, error) : format->write(job, error)) &&
           write_text(*job, classes, fm_csv_write_classes, error) &&
           write_text(*job, manifest, fm_csv_write, error) && fm_overwrite_mark(job->path, error);
}

static bool write_to_path(const FmExportJob *job, const FmExportFormat *format, GError **error)
{
    if (job->into_folder)
        return write_folder(job, format, error);
    return format->layout == FM_LAYOUT_TEXT ? write_text(*job, job->path, format->write, error)
                                            : format->write(job, error);
}

char *fm_export_target(const char *output)
{
    char *real = realpath(output, NULL);
    return real ? real : g_strdup(output);
}

static bool write_whole(FmExportJob job, const FmExportFormat *format, const FmExportInput *input,
                        const FmExportOptions *options, GError **error)
{
    g_autofree char *target = fm_export_target(options->output);
    g_auto(FmAtomicFile) file = {0};
    if (!fm_atomic_file_begin(&file, target, error))
        return false;
    job.path = file.path;
    g_autoptr(GError) cause = NULL;
    if (!write_to_path(&job, format, &cause)) {
        g_autoptr(GString) message = g_string_new(cause->message);
        g_string_replace(message, file.path, options->output, 0);
        return fm_fail(error, cause->code, "%s", message->str);
    }
    /* Something may have come in the way meanwhile. */
    if (!check(options, input, error) ||
        (!job.into_folder && !fm_overwrite_publish_side_files(&file, error)))
        return false;
    if (job.into_folder && !options->force)
        rmdir(target); /* if it is there and still empty */
    const bool replaces_folder = g_file_test(target, G_FILE_TEST_IS_DIR);
    if (!fm_atomic_file_publish(&file, options->force, error))
        return false;
    if (replaces_folder) /* which takes some disks far longer than writing it did */
        fm_reporter_note(job.reporter, "The new export is in place; removing the old one");
    return true;
}

/* Shows no progress, which would be drawn over the text or over a pager. */
static bool write_stream(FmExportJob job, const FmExportFormat *format, FILE *stream,
                         GError **error)
{
    job.reporter = NULL;
    job.text = (FmOutputStream){stream, job.path};
    return format->write(&job, error) && fm_stream_flush(job.text, error);
}

static bool write_job(const FmExportJob *job, const FmExportFormat *format,
                      const FmExportInput *input, const FmExportOptions *options, GError **error)
{
    if (!options->output)
        return write_stream(*job, format, options->stream, error);
    return is_special(options->output) ? write_to_path(job, format, error)
                                       : write_whole(*job, format, input, options, error);
}

bool fm_export_write(const FmExportInput *input, const FmExportOptions *options,
                     const FmReporter *reporter, GError **error)
{
    const FmExportFormat *format = check(options, input, error);
    g_autoptr(GArray) ids =
        format ? fm_item_filter_make(input, options, format, reporter, error) : NULL;
    if (!ids)
        return false;
    g_autofree uint8_t *splits = NULL;
    const bool images = format->write == fm_mask_write && (options->images || wants_split(options));
    bool cuts_scenes = false;
    if (wants_split(options) && !(splits = fm_split_assign(input, options->shares, images, ids,
                                                           &cuts_scenes, reporter, error)))
        return false;

    g_autoptr(GArray) strikes = fm_strikes_on_copies(fm_session_label_state(input->session),
                                                     fm_session_pool(input->session), input->pool);
    g_autofree double *square_metres =
        fm_pool_region_size(input->pool) ? fm_ground_area_of_regions(input->pool) : NULL;
    g_autofree FmFinalLabel *finals = fm_item_filter_finals(input, options);
    const FmExportJob job = {
        .pool = input->pool,
        .labels = fm_session_label_state(input->session),
        .finals = finals,
        .strikes = strikes,
        .splits = splits,
        .ids = (const uint32_t *)ids->data,
        .count = ids->len,
        .whole = &job,
        .path = options->output ? options->output : "standard output",
        .into_folder = options->output && fm_export_format_makes_folder(format, options->output),
        .areas = fm_export_format_makes_areas(format, options, input->pool),
        .images = images,
        .cuts_scenes = cuts_scenes,
        .square_metres = square_metres,
        .append_file = format->append_file,
        .reporter = reporter,
    };
    if (!write_job(&job, format, input, options, error))
        return false;
    fm_item_filter_report(&job, format);
    return true;
}
