#include "cli/setup_options.h"

#include "cli/command.h"

enum {
    LARGEST_PATCH = 65535
};

void cli_setup_init(CliSetupOptions *options)
{
    *options = (CliSetupOptions){
        .imagery_options =
            {
                cli_text_option("patch", &options->patch, "N",
                                "Cut each image into patches of N by N pixels"),
                cli_text_option("stride", &options->stride, "N",
                                "Start a patch every N pixels (default: side by side)"),
                cli_text_option(
                    "mask", &options->mask, "PATH",
                    "Keep the patches inside the area that an image or vector file marks"),
                cli_text_option("embeddings", &options->embeddings, "X.npy",
                                "Use vectors from your own network as the features"),
            },
        .setup_options =
            {
                cli_text_option("bands", &options->bands, "R,G,B",
                                "The bands to show, from 1 (features use them all)"),
                cli_text_option("nodata", &options->nodata, "VALUE",
                                "The pixel value that stands for no data"),
                cli_text_option("features", &options->features, "KIND",
                                "terrain, glyph, color-lbp or pixels (default: from the data)"),
                cli_text_option("seed", &options->seed, "N",
                                "Seed every random choice (default: 0)"),
                cli_text_option("preset", &options->preset, "paper",
                                "The method of Gu, Jin and Chiu, exactly"),
                cli_text_option("learner", &options->learner, "L",
                                "llgc (default), gfhf, lnp, cd-lnp, mincut or svm"),
                cli_text_option("selector", &options->selector, "S",
                                "minrisk (default), minrisk-paper, margin or random"),
                cli_text_option("sigma", &options->sigma, "X",
                                "Use the dense Gaussian graph of this width"),
                cli_text_option("alpha", &options->alpha, "X",
                                "How far a label spreads, between 0 and 1"),
            },
    };
}

void cli_setup_clear(CliSetupOptions *options)
{
    const GOptionEntry *const tables[] = {options->imagery_options, options->setup_options};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const GOptionEntry *option = tables[i]; option->long_name; option++)
            g_free(*(char **)option->arg_data);
}

static bool read_scan(const CliSetupOptions *options, FmScanOptions *scan, GError **error)
{
    uint64_t patch = 0;
    uint64_t stride = 0;
    if (!cli_parse_count("--patch", options->patch, 2, LARGEST_PATCH, &patch, error) ||
        !cli_parse_count("--stride", options->stride, 1, LARGEST_PATCH, &stride, error))
        return false;
    *scan = (FmScanOptions){
        .patch = (uint32_t)patch,
        .stride = (uint32_t)stride,
        .bands = options->bands,
        .nodata = options->nodata,
        .mask = options->mask,
        .embeddings = options->embeddings,
    };
    return true;
}

static bool read_method(const CliSetupOptions *options, FmMethod *method, GError **error)
{
    if (options->preset && !g_str_equal(options->preset, "paper"))
        return fm_fail(error, FM_ERROR_USAGE, "there is no preset '%s'; the only one is 'paper'",
                       options->preset);
    *method = (FmMethod){
        .learner = options->learner,
        .selector = options->selector,
        .paper = options->preset != NULL,
    };
    return cli_parse_count("--seed", options->seed, 0, INT64_MAX, &method->seed, error) &&
           cli_parse_real("--sigma", options->sigma, 0.001, 1000, &method->sigma, error) &&
           cli_parse_real("--alpha", options->alpha, 0.001, 0.9999, &method->alpha, error) &&
           fm_method_resolve(method, error);
}

bool cli_setup_read(const CliSetupOptions *options, FmSetup *setup, GError **error)
{
    if (!read_scan(options, &setup->scan, error) || !read_method(options, &setup->method, error))
        return false;
    setup->features = (FmFeatureOptions){
        .kind = options->features,
        .paper = setup->method.paper,
        .embeddings = options->embeddings,
        .seed = setup->method.seed,
    };
    return fm_features_check(&setup->features, error);
}
