/* bare_network MODEL SIDE PICTURES MEANS
 *
 * Inference alone, on all cores. PICTURES holds colour pictures of SIDE by SIDE as planes of bytes.
 * MEANS gets, per picture and layer, each channel's mean as a float. Prints the seconds it took. */
#include "base/file.h"
#include "base/parallel.h"
#include "features/network/model_file.h"
#include "linalg/matrix.h"
#include "linalg/vector.h"

#include <stdio.h>

typedef struct {
    const FmModelFile *model;
    size_t side;
    const uint8_t *pictures;
    FmMatrix means;
} Job;

static void run_picture(void *data, size_t index, G_GNUC_UNUSED size_t end,
                        G_GNUC_UNUSED size_t worker)
{
    const Job *job = data;
    const size_t size = 3 * job->side * job->side;
    g_autofree float *planes = g_new(float, size);
    for (size_t i = 0; i < size; i++)
        planes[i] = (float)job->pictures[index * size + i] / UINT8_MAX;
    FmFeatureMap maps[FM_NETWORK_MAX_LAYERS];
    g_assert_true(job->model->onnx->run(
        job->model->network, (FmNetworkPicture){job->side, job->side, planes}, maps, NULL));
    float *mean = fm_matrix_row(&job->means, index);
    for (const FmFeatureMap *map = maps; map < maps + job->model->info.layers;
         mean += map++->channels) {
        const size_t cells = map->rows * map->columns;
        for (size_t cell = 0; cell < cells; cell++)
            fm_add_scaled(mean, map->values + cell * map->channels, 1 / (float)cells,
                          map->channels);
        g_free(map->values);
    }
}

int main(int argc, char **argv)
{
    g_assert_true(argc == 5);
    fm_parallel_init();
    const int64_t start = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    g_autoptr(FmModelFile) model = fm_model_file_open(argv[1], NULL, &error);
    g_autoptr(GBytes) pictures = model ? fm_file_bytes(argv[3], &error) : NULL;
    if (!pictures)
        g_error("%s", error->message);
    size_t channels = 0;
    for (size_t layer = 0; layer < model->info.layers; layer++)
        channels += model->info.channels[layer];
    const size_t side = g_ascii_strtoull(argv[2], NULL, 10);
    g_auto(FmMatrix) means =
        fm_matrix_new(g_bytes_get_size(pictures) / (3 * side * side), channels);
    fm_parallel_for(means.rows, 1, run_picture,
                    &(Job){model, side, g_bytes_get_data(pictures, NULL), means});
    printf("%f\n", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    return !g_file_set_contents(argv[4], (const char *)means.data,
                                (gssize)(means.rows * channels * sizeof(float)), NULL);
}
