/* NumPy arrays: images.npy with the sources' own values, and labels.npy and ids.npy beside it. */
#include "export/format_table.h"
#include "export/npy_writer.h"

#include <unistd.h>

enum {
    BLOCK_BYTES = 1 << 20,
};

typedef struct {
    const FmExportJob *job;
    FmImage shape; /* the shape and the sample of every image; no data */
    FmOutputStream file;
} Images;

static bool write_column(const FmExportJob *job, const char *name, const int64_t *values,
                         GError **error)
{
    g_autofree char *path = g_build_filename(job->path, name, NULL);
    g_autofree char *shape = g_strdup_printf("%zu,", job->count);
    FmOutputStream file;
    if (!fm_stream_open(&file, path, error))
        return false;
    const bool written = fm_npy_write_header(file, "<i8", shape, error) &&
                         fm_stream_write(file, values, job->count * sizeof *values, error);
    return fm_stream_close(file, written, error);
}

static size_t image_bytes(const FmImage *image)
{
    return image->width * image->height * fm_image_pixel_size(image);
}

/* A grey image among coloured ones is repeated in each band. */
static void copy_image(const FmImage *image, const FmImage *shape, char *out)
{
    const size_t count = image->width * image->height * image->bands;
    const size_t size = fm_sample_size(shape->sample);
    g_autofree float *floats = image->sample != shape->sample ? g_new(float, count) : NULL;
    if (floats)
        fm_image_floats(image, 0, 1, count, floats);
    const char *values = floats ? (const void *)floats : image->data;
    if (image->bands == shape->bands)
        memcpy(out, values, count * size);
    else
        for (size_t i = 0; i < count * shape->bands; i++)
            memcpy(out + i * size, values + i / shape->bands * size, size);
}

static bool write_at(FmOutputStream file, const char *bytes, size_t size, size_t offset,
                     GError **error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t part =
            pwrite(fileno(file.stream), bytes + done, size - done, (off_t)(offset + done));
        if (part < 0)
            return fm_fail_errno(error, file.name);
        done += (size_t)part;
    }
    return true;
}

static bool write_block(void *data, size_t begin, size_t end, FmReader *reader, GError **error)
{
    const Images *images = data;
    const size_t size = image_bytes(&images->shape);
    g_autofree char *block = g_malloc_n(end - begin, size);
    for (size_t i = begin; i < end; i++) {
        g_auto(FmImage) image = {0};
        if (!fm_reader_image(reader, images->job->ids[i], &image, error))
            return false;
        copy_image(&image, &images->shape, block + (i - begin) * size);
    }
    return write_at(images->file, block, (end - begin) * size, FM_NPY_HEADER_BYTES + begin * size,
                    error);
}

static FmImage shape_of(const FmPool *pool, uint32_t id)
{
    const size_t source = fm_pool_item(pool, id)->source;
    const FmRect rect = fm_pool_item_rect(pool, id);
    return (FmImage){
        .width = rect.width,
        .height = rect.height,
        .bands = fm_pool_source_bands(pool, source),
        .sample = fm_pool_source_sample(pool, source),
    };
}

static bool refuse_shape(const FmExportJob *job, uint32_t id, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    fm_pool_append_name(job->pool, job->ids[0], names);
    fm_pool_append_name(job->pool, id, g_string_append(names, " and "));
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s differ in size or bands, and an array has one shape; use --format folders",
                   names->str);
}

/* One that holds every image: floats where the samples differ. */
static bool find_shape(const FmExportJob *job, FmImage *shape, GError **error)
{
    *shape = shape_of(job->pool, job->ids[0]);
    for (size_t i = 1; i < job->count; i++) {
        const FmImage next = shape_of(job->pool, job->ids[i]);
        if (next.width != shape->width || next.height != shape->height ||
            (next.bands != shape->bands && MIN(next.bands, shape->bands) > 1))
            return refuse_shape(job, job->ids[i], error);
        shape->bands = MAX(shape->bands, next.bands);
        if (next.sample != shape->sample)
            shape->sample = FM_SAMPLE_F32;
    }
    return true;
}

static bool write_images(const FmExportJob *job, GError **error)
{
    g_autofree char *path = g_build_filename(job->path, "images.npy", NULL);
    Images images = {.job = job};
    const FmImage *shape = &images.shape;
    if (!find_shape(job->whole, &images.shape, error) || !fm_stream_open(&images.file, path, error))
        return false;

    const size_t block = MAX(BLOCK_BYTES / image_bytes(shape), 1);
    const bool written = fm_npy_write_image_header(images.file, shape, job->count, error) &&
                         fm_job_run(job, job->count, block, write_block, &images, error);
    return fm_stream_close(images.file, written, error);
}

bool fm_npy_write(const FmExportJob *job, GError **error)
{
    g_autofree int64_t *ids = g_new(int64_t, job->count);
    g_autofree int64_t *labels = g_new(int64_t, job->count);
    for (size_t i = 0; i < job->count; i++) {
        ids[i] = job->ids[i];
        labels[i] = job->finals[job->ids[i]].class_id;
    }
    return write_images(job, error) && write_column(job, "labels.npy", labels, error) &&
           write_column(job, "ids.npy", ids, error);
}
