/* One folder per class, such as 03_grass, with one PNG per item: upright, in 8 bits, as it is
 * shown. */
#include "base/limits.h"
#include "base/text.h"
#include "export/format_table.h"
#include "export/png_writer.h"

enum {
    MAX_NAME_BYTES = 200, /* file systems take 255 */
    BLOCK_ITEMS = 64,
};

/* Keeps to what is one folder's name on any system. The id in front keeps it unique. */
static void append_folder(const FmExportJob *job, int32_t class_id, GString *out)
{
    g_string_append_printf(out, "%0*d_", fm_job_last_class(job) < 100 ? 2 : 3, class_id);
    const size_t start = out->len;
    const char *name = fm_labels_class(job->labels, class_id)->name;
    for (const char *at = name; *at && out->len - start < MAX_NAME_BYTES;
         at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool unsafe = g_unichar_iscntrl(c) || strchr("/\\:*?\"<>|", *at) ||
                            (c == '.' && (at[1] == '.' || !at[1]));
        g_string_append_unichar(out, unsafe ? '_' : c);
    }
}

void fm_folders_append_file(const FmExportJob *job, uint32_t id, GString *out)
{
    append_folder(job, job->finals[id].class_id, out);
    g_string_append_printf(out, "/%06u.png", id);
}

static bool write_items(void *data, size_t begin, size_t end, FmReader *reader, GError **error)
{
    const FmExportJob *job = data;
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

/* Returns one more than the highest id. */
static uint32_t find_classes(const FmExportJob *job, bool present[FM_MAX_CLASSES])
{
    uint32_t end = 0;
    for (size_t i = 0; i < job->count; i++) {
        const int32_t class_id = job->finals[job->ids[i]].class_id;
        present[class_id] = true;
        end = MAX(end, (uint32_t)class_id + 1);
    }
    return end;
}

/* Loaders number the folders that they find, and torchvision refuses an empty one. So a class
 * without items gets none, unless another split has it. */
static bool make_class_folders(const FmExportJob *job, GError **error)
{
    bool anywhere[FM_MAX_CLASSES] = {0};
    bool here[FM_MAX_CLASSES] = {0};
    const uint32_t end = find_classes(job->whole, anywhere);
    find_classes(job, here);
    size_t empty = 0;
    g_autoptr(GString) path = g_string_new(NULL);
    for (int32_t id = 0; (uint32_t)id < end; id++) {
        if (!anywhere[id])
            continue;
        empty += !here[id];
        append_folder(job, id, g_string_append_c(g_string_assign(path, job->path), '/'));
        if (!fm_job_make_parents(job, g_string_append_c(path, '/')->str, error))
            return false;
    }

    const bool *gap = memchr(anywhere, false, end);
    if (gap && job->ids[0] == job->whole->ids[0]) /* said for one split only */
        fm_reporter_note(job->reporter,
                         "No item has the class id %td, so a loader gives the later classes lower "
                         "numbers than their ids",
                         gap - anywhere);
    if (empty > 0)
        fm_reporter_note(job->reporter,
                         "Too few labels for every class to be in %s, which has %zu empty folder%s "
                         "to keep the numbering; label more, or give torchvision allow_empty=True",
                         fm_split_name(job->splits[job->ids[0]]), empty, fm_text_plural(empty));
    return true;
}

bool fm_folders_write(const FmExportJob *job, GError **error)
{
    return make_class_folders(job, error) &&
           fm_job_run(job, job->count, BLOCK_ITEMS, write_items, (void *)job, error);
}
