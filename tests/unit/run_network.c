/* run_network MODEL [COUNT WIDTH HEIGHT PLANES MAPS]
 *
 * For test_onnx.py. Prints what the ONNX module finds in a model. Given a file of float planes, it
 * also runs them, prints each layer's grid, and writes the values to the file MAPS. */
#include "features/network/model_file.h"

#include <stdio.h>

static void describe(const FmNetworkInfo *info)
{
    printf("bands %zu, size %zux%zu, stride %zu\n", info->bands, info->width, info->height,
           info->stride);
    for (size_t i = 0; i < info->layers; i++)
        printf("%s %zu\n", i < info->maps ? "map" : "vector", info->channels[i]);
}

static bool run(const FmModelFile *model, char **arguments, GError **error)
{
    g_autofree char *planes = NULL;
    if (!g_file_get_contents(arguments[3], &planes, NULL, error))
        return false;
    FmNetworkPicture picture = {g_ascii_strtoull(arguments[1], NULL, 10),
                                g_ascii_strtoull(arguments[2], NULL, 10),
                                (const float *)(void *)planes};
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t left = g_ascii_strtoull(arguments[0], NULL, 10); left > 0; left--) {
        FmFeatureMap maps[FM_NETWORK_MAX_LAYERS];
        if (!model->onnx->run(model->network, picture, maps, error))
            return false;
        for (const FmFeatureMap *map = maps; map < maps + model->info.layers; map++) {
            printf("grid %zu %zu %zu\n", map->rows, map->columns, map->channels);
            g_string_append_len(out, (const char *)map->values,
                                (gssize)(map->rows * map->columns * map->channels * sizeof(float)));
            g_free(map->values);
        }
        picture.planes += model->info.bands * picture.width * picture.height;
    }
    return g_file_set_contents(arguments[4], out->str, (gssize)out->len, error);
}

int main(int argc, char **argv)
{
    g_assert_true(argc == 2 || argc == 7);
    g_autoptr(GError) error = NULL;
    g_autoptr(FmModelFile) model = fm_model_file_open(argv[1], NULL, &error);
    if (model)
        describe(&model->info);
    if (model && (argc == 2 || run(model, argv + 2, &error)))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
