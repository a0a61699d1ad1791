/* One folder a class, such as 03_grass, with a PNG an item: upright, in 8 bits, as it is shown. */
#include "base/limits.h"
#include "export/formats.h"
#include "export/png_file.h"

enum {
    MAX_NAME_BYTES = 200, /* file systems take 255 */
    BLOCK_ITEMS = 64,
};

/* Keeps to what is one folder's name on any system. The id in front keeps it unique. */
static void append_folder(const FmJob *job, int32_t class_id, GString *out)
{
    g_string_append_printf(out, "%0*d_", fm_job_last_class(job) < 100 ? 2 : 3, class_id);
    const size_t start = out->len;
    g_autofree char *name = g_utf8_make_valid(fm_ledger_class(job->ledger, class_id)->name, -1);
    for (const char *at = name; *at && out->len - start < MAX_NAME_BYTES;
         at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool unsafe = g_unichar_iscntrl(c) || strchr("/\\:*?\"<>|", *at) ||
                            (c == '.' && (at[1] == '.' || !at[1]));
        g_string_append_unichar(out, unsafe ? '_' : c);
    }
}

void fm_folders_append_file(const FmJob *job, uint32_t id, GString *out)
{
    append_folder(job, job->verdicts[id].class_id, out);
    g_string_append_printf(out, "/%06u.png", id);
}

static bool write_items(void *data, size_t begin, size_t end, FmReader *reader, GError **error)
{
    const FmJob *job = data;
    g_autoptr(GString) path = g_string_new(NULL);
    for (size_t i = begin; i < end; i++) {
        const uint32_t id = job->ids[i];
        const FmRect rect = fm_pool_item_rect(job->pool, id);
        const bool grey =
            fm_pool_source(job->pool, fm_pool_item(job->pool, id)->source)->bands == 1;
        g_string_append_c(g_string_assign(path, job->path), '/');
        fm_folders_append_file(job, id, path);
        g_auto(FmPicture) picture = {0};
        if (!fm_reader_picture(reader, id, rect, rect.width, rect.height, &picture, error) ||
            !fm_png_write_picture(path->str, grey ? FM_PNG_GREY : FM_PNG_RGB, &picture, error))
            return false;
    }
    return true;
}

/* torchvision refuses an empty folder, so a class without items gets none; but that shifts the
 * numbers that loaders give to the later ones. */
static void report_gap(const FmJob *job, const bool *present)
{
    int32_t gap = 0;
    while (gap < FM_MAX_CLASSES && present[gap])
        gap++;
    if (gap < FM_MAX_CLASSES && memchr(present + gap, true, (size_t)(FM_MAX_CLASSES - gap)))
        fm_report_note(job->reporter,
                       "No item%s%s has the class id %d, so a loader that counts folders gives the "
                       "later classes lower numbers; take the ids from the folders' names",
                       job->sides ? " in " : "",
                       job->sides ? fm_side_name(job->sides[job->ids[0]]) : "", gap);
}

bool fm_folders_write(const FmJob *job, GError **error)
{
    bool present[FM_MAX_CLASSES] = {0};
    g_autoptr(GString) path = g_string_new(NULL);
    for (size_t i = 0; i < job->count; i++) {
        const int32_t class_id = job->verdicts[job->ids[i]].class_id;
        if (present[class_id])
            continue;
        present[class_id] = true;
        g_string_append_c(g_string_assign(path, job->path), '/');
        fm_folders_append_file(job, job->ids[i], path);
        if (!fm_job_make_parents(job, path->str, error))
            return false;
    }
    report_gap(job, present);
    return fm_job_run(job, job->count, BLOCK_ITEMS, write_items, (void *)job, error);
}
