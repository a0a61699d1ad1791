#include "cli/setup_options.h"

#include "learn/method_table.h"

enum {
    LARGEST_PATCH = 65535
};

/* The distinct learners, or selectors, in the order of the table. */
static const char *method_name(size_t index, bool learner)
{
    size_t count;
    const FmPair *pairs = fm_table_pairs(&count);
    for (const FmPair *pair = pairs; pair < pairs + count; pair++) {
        const char *name = learner ? pair->learner_name : pair->selector_name;
        const FmPair *first = learner ? fm_table_find(name, NULL) : fm_table_find(NULL, name);
        if (pair == first && index-- == 0)
            return name;
    }
    return NULL;
}

static const char *learner_name(size_t index)
{
    return method_name(index, true);
}

static const char *selector_name(size_t index)
{
    return method_name(index, false);
}

void cli_add_imagery_options(CliParser *parser, FmScanOptions *scan)
{
    CLI_ADD_OPTIONS(
        parser,
        {"patch", "N", "Cut each image into patches of N by N pixels", .u32 = &scan->patch,
         .least = 2, .most = LARGEST_PATCH},
        {"stride", "N", "Start a patch every N pixels (default: side by side)",
         .u32 = &scan->stride, .least = 1, .most = LARGEST_PATCH},
        {"mask", "PATH", "Keep to the area that an image or vector file marks",
         .text = &scan->mask},
        {"embeddings", "X.npy", "Use vectors from your own network as the features",
         .text = &scan->embeddings},
        {"model", "PATH|none", "An ONNX network to add to the features", .text = &scan->model});
}

CliOption cli_sigma_option(FmMethod *method)
{
    return (CliOption){
        "sigma",
        "X",
        "Use the dense Gaussian graph of this width",
        .real = &method->sigma,
        .low = 0.001,
        .high = 1000,
    };
}

CliOption cli_alpha_option(FmMethod *method)
{
    return (CliOption){
        "alpha",
        "X",
        "How far a label spreads, between 0 and 1",
        .real = &method->alpha,
        .low = 0.001,
        .high = 0.9999,
    };
}

void cli_add_setup_options(CliParser *parser, FmSetup *setup)
{
    FmMethod *method = &setup->method;
    CLI_ADD_OPTIONS(parser,
                    {"regions", "auto|N|none", "Cut scenes into regions about N pixels across",
                     .text = &setup->scan.regions});
    cli_add_imagery_options(parser, &setup->scan);
    CLI_ADD_OPTIONS(
        parser,
        {"bands", "R,G,B", "The bands to show, by name or from 1 (features use all)",
         .text = &setup->scan.bands},
        {"nodata", "VALUE", "The pixel value that stands for no data", .text = &setup->scan.nodata},
        {"features", "NAME", "The features (default: chosen from the data)",
         .text = &setup->features.extractor, .choice = fm_features_name},
        {"seed", "N", "Seed every random choice (default: 0)", .u64 = &method->seed,
         .most = INT64_MAX},
        {"preset", "paper", "The method of Gu, Jin and Chiu, exactly", .flag = &method->paper},
        {"learner", "L", "The learner (default: the first)", .text = &method->learner,
         .choice = learner_name},
        {"selector", "S", "The selector (default: the learner's own)", .text = &method->selector,
         .choice = selector_name},
        cli_sigma_option(method), cli_alpha_option(method));
}

bool cli_setup_resolve(FmSetup *setup, GError **error)
{
    setup->features.paper = setup->method.paper;
    setup->features.embeddings = setup->scan.embeddings;
    const char *model = setup->scan.model;
    setup->features.model = g_strcmp0(model, FM_NO_MODEL) == 0 ? NULL : model;
    setup->features.default_model =
        !model && !setup->features.extractor && !setup->scan.embeddings && !setup->method.paper;
    setup->features.seed = setup->method.seed;
    return fm_method_resolve(&setup->method, error) && fm_features_check(&setup->features, error);
}
