/* NumPy arrays: images.npy with the sources' own values, and labels.npy and ids.npy beside it. */
#include "export/formats.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 128, /* a multiple of 64, as the format asks, with room for any shape here */
    PREFIX_BYTES = 10,  /* of those: the magic string, the version and the length of the rest */
    BLOCK_BYTES = 1 << 20,
};

static const char *const sample_names[] = {
    [FM_SAMPLE_U8] = "|u1",
    [FM_SAMPLE_U16] = "<u2",
    [FM_SAMPLE_I16] = "<i2",
    [FM_SAMPLE_F32] = "<f4",
};

typedef struct {
    const FmJob *job;
    const char *path;
    FmImage form;      /* the shape and the sample of every image; no data */
    atomic_bool mixed; /* an image has another sample, so all must be floats */
    int descriptor;
} Images;

static bool write_header(FILE *file, const char *path, const char *type, const char *shape,
                         GError **error)
{
    g_autofree char *fields =
        g_strdup_printf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", type, shape);
    const int length = HEADER_BYTES - PREFIX_BYTES;
    return (fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, fields) > 0 &&
            fflush(file) == 0) ||
           fm_fail_errno(error, path);
}

static bool write_column(const FmJob *job, const char *name, const int64_t *values, GError **error)
{
    g_autofree char *path = g_build_filename(job->path, name, NULL);
    g_autofree char *shape = g_strdup_printf("%zu,", job->count);
    FILE *file = fm_file_create(path, error);
    return file &&
           fm_file_close(file, path,
                         write_header(file, path, "<i8", shape, error) &&
                             fm_file_write(file, path, values, job->count * sizeof *values, error),
                         error);
}

static size_t image_bytes(const FmImage *form)
{
    return form->width * form->height * form->bands * fm_sample_size(form->sample);
}

static float value_at(const FmImage *image, size_t index)
{
    switch (image->sample) {
    case FM_SAMPLE_U8:
        return ((const uint8_t *)image->data)[index];
    case FM_SAMPLE_U16:
        return ((const uint16_t *)image->data)[index];
    case FM_SAMPLE_I16:
        return ((const int16_t *)image->data)[index];
    default:
        return ((const float *)image->data)[index];
    }
}

/* A grey image among coloured ones is repeated in each band. */
static void copy_image(const FmImage *image, const FmImage *form, char *out)
{
    if (image->bands == form->bands && image->sample == form->sample) {
        memcpy(out, image->data, image_bytes(form));
        return;
    }
    const size_t size = fm_sample_size(form->sample);
    for (size_t i = 0; i < form->width * form->height * form->bands; i++) {
        const size_t from = image->bands == form->bands ? i : i / form->bands;
        const float value = value_at(image, from);
        const void *own = (const char *)image->data + from * fm_sample_size(image->sample);
        memcpy(out + i * size, image->sample == form->sample ? own : &value, size);
    }
}

static bool write_at(const Images *images, const char *bytes, size_t size, size_t offset,
                     GError **error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t part =
            pwrite(images->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (part < 0)
            return fm_fail_errno(error, images->path);
        done += (size_t)part;
    }
    return true;
}

static bool refuse_shape(const FmJob *job, uint32_t id, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    fm_pool_append_name(job->pool, job->ids[0], names);
    g_string_append(names, " and ");
    fm_pool_append_name(job->pool, id, names);
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s differ in size or bands, and an array has one shape; use --format folders",
                   names->str);
}

static bool write_block(void *data, size_t begin, size_t end, FmReader *reader, GError **error)
{
    Images *images = data;
    const FmImage *form = &images->form;
    const size_t size = image_bytes(form);
    g_autofree char *block = g_malloc_n(end - begin, size);
    for (size_t i = begin; i < end; i++) {
        g_auto(FmImage) image = {0};
        if (images->mixed)
            return true;
        if (!fm_reader_image(reader, images->job->ids[i], &image, error))
            return false;
        if (image.width != form->width || image.height != form->height ||
            (image.bands != form->bands && image.bands != 1))
            return refuse_shape(images->job, images->job->ids[i], error);
        if (image.sample != form->sample && form->sample != FM_SAMPLE_F32) {
            images->mixed = true;
            return true;
        }
        copy_image(&image, form, block + (i - begin) * size);
    }
    return write_at(images, block, (end - begin) * size, HEADER_BYTES + begin * size, error);
}

static bool write_images(Images *images, GError **error)
{
    const FmImage *form = &images->form;
    g_autoptr(GString) shape = g_string_new(NULL);
    g_string_printf(shape, "%zu, %zu, %zu", images->job->count, form->height, form->width);
    if (form->bands > 1)
        g_string_append_printf(shape, ", %zu", form->bands);
    FILE *file = fm_file_create(images->path, error);
    if (!file)
        return false;
    images->descriptor = fileno(file);
    images->mixed = false;
    const size_t block = MAX(BLOCK_BYTES / image_bytes(form), 1);
    const bool written =
        write_header(file, images->path, sample_names[form->sample], shape->str, error) &&
        fm_job_run(images->job, images->job->count, block, write_block, images, error);
    return fm_file_close(file, images->path, written, error);
}

/* That of the first image, with the most bands that any has. */
static bool find_form(const FmJob *job, FmImage *form, GError **error)
{
    g_autoptr(FmReader) reader = fm_reader_new(job->pool, 0);
    g_auto(FmImage) first = {0};
    if (!fm_reader_image(reader, job->ids[0], &first, error))
        return false;
    *form = (FmImage){
        .width = first.width, .height = first.height, .bands = first.bands, .sample = first.sample};
    for (size_t i = 0; i < job->count; i++) {
        const FmItem *item = fm_pool_item(job->pool, job->ids[i]);
        form->bands = MAX(form->bands, fm_pool_source(job->pool, item->source)->bands);
    }
    return true;
}

bool fm_npy_write(const FmJob *job, GError **error)
{
    g_autofree char *path = g_build_filename(job->path, "images.npy", NULL);
    Images images = {.job = job, .path = path};
    if (!find_form(job, &images.form, error) || !write_images(&images, error))
        return false;
    if (images.mixed) {
        images.form.sample = FM_SAMPLE_F32;
        if (!write_images(&images, error))
            return false;
    }

    g_autofree int64_t *ids = g_new(int64_t, job->count);
    g_autofree int64_t *labels = g_new(int64_t, job->count);
    for (size_t i = 0; i < job->count; i++) {
        ids[i] = job->ids[i];
        labels[i] = job->verdicts[job->ids[i]].class_id;
    }
    return write_column(job, "labels.npy", labels, error) &&
           write_column(job, "ids.npy", ids, error);
}
