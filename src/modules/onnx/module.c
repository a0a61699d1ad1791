/* The ONNX module's entry points: opening, describing and running a model.
 *
 * Shapes in a model file are often missing or wrong, so a model is described by running it on a
 * test picture. */
#include "base/module_loader.h"
#include "modules/onnx/module_private.h"

#include <math.h>

enum {
    USUAL_SIDE = 224, /* a multiple of the usual strides: 14, 16 and 32 */
    MIDDLE_LAYERS = 4,
};

struct FmNetwork {
    char *path;
    OrtSession *session;
    FmInputFormat input;
    FmNetworkInfo info;
    GPtrArray *outputs; /* the name of each layer */
    FmOutputFormat formats[FM_NETWORK_MAX_LAYERS];
};

/* A tensor that could be a layer. */
typedef struct {
    const char *name;
    FmOutputFormat format;
    guint index; /* among the tensors that were probed */
} Candidate;

static GPtrArray *run_session(const FmNetwork *network, FmNetworkPicture picture,
                              const GPtrArray *outputs, GError **error)
{
    OrtValue *input = fm_onnx_input_tensor(&network->input, picture, error);
    return input ? fm_ort_run(network->session, input, outputs, error) : NULL;
}

/* Those of the named outputs that can be used, as a new GArray of Candidate. */
static GArray *probe(const FmNetwork *network, const GPtrArray *names, size_t side, GError **error)
{
    const FmInputFormat *input = &network->input;
    const FmNetworkPicture blank = {input->width ? input->width : side,
                                    input->height ? input->height : side, NULL};
    g_autoptr(GPtrArray) values = run_session(network, blank, names, error);
    if (!values)
        return NULL;
    GArray *candidates = g_array_new(false, false, sizeof(Candidate));
    for (guint i = 0; i < names->len; i++) {
        Candidate candidate = {.name = names->pdata[i], .index = i};
        if (fm_onnx_output_format(values->pdata[i], input, blank, &candidate.format))
            g_array_append_val(candidates, candidate);
    }
    return candidates;
}

static void add_layer(FmNetwork *network, const Candidate *candidate)
{
    FmNetworkInfo *info = &network->info;
    if (info->layers == FM_NETWORK_MAX_LAYERS ||
        g_ptr_array_find_with_equal_func(network->outputs, candidate->name, g_str_equal, NULL))
        return;
    g_ptr_array_add(network->outputs, g_strdup(candidate->name));
    network->formats[info->layers] = candidate->format;
    info->channels[info->layers++] = candidate->format.channels;
    info->maps += candidate->format.is_map;
    info->stride = MAX(info->stride, candidate->format.stride);
}

/* The model has to be loaded again to get more outputs. */
static bool expose(FmNetwork *network, GBytes *model, const GPtrArray *names, GError **error)
{
    g_autoptr(GBytes) extended = fm_onnx_add_outputs(model, names);
    fm_ort->ReleaseSession(network->session);
    network->session = fm_ort_open(extended, error);
    return network->session;
}

/* The feature map whose depth is nearest to `share` of the deepest one's. Of several at one depth
 * it is the last, which has been through the activation. */
static const Candidate *map_at(const GArray *candidates, const GArray *cuts, double share)
{
    const Candidate *best = NULL;
    double target = 0, least = INFINITY;
    for (guint i = candidates->len; i-- > 0;) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!candidate->format.is_map)
            continue;
        const double depth = (double)g_array_index(cuts, FmCut, candidate->index).depth;
        if (!best)
            target = share * depth;
        if (fabs(depth - target) < least) {
            least = fabs(depth - target);
            best = candidate;
        }
    }
    return best;
}

/* Adds the feature maps at even steps of depth. */
static bool add_middle_layers(FmNetwork *network, GBytes *model, GError **error)
{
    g_autofree char *input = fm_ort_input_name(network->session);
    g_autoptr(GArray) cuts = fm_onnx_find_cuts(model, input);
    if (cuts->len == 0)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < cuts->len; i++)
        g_ptr_array_add(names, g_array_index(cuts, FmCut, i).name);
    g_autoptr(GArray) candidates =
        expose(network, model, names, error) ? probe(network, names, USUAL_SIDE, error) : NULL;
    if (!candidates)
        return false;
    for (size_t step = 1; step <= MIDDLE_LAYERS; step++) {
        const Candidate *map = map_at(candidates, cuts, (double)step / MIDDLE_LAYERS);
        if (map)
            add_layer(network, map);
    }
    /* Each output keeps the runtime from fusing the nodes around it, so the others go. */
    return expose(network, model, network->outputs, error);
}

static bool choose_layers(FmNetwork *network, GBytes *model, GError **error)
{
    g_autoptr(GPtrArray) names = fm_ort_output_names(network->session);
    g_autoptr(GArray) candidates = probe(network, names, USUAL_SIDE, error);
    if (!candidates)
        return false;
    const Candidate *own = (const Candidate *)candidates->data;
    size_t maps = 0;
    for (guint i = 0; i < candidates->len; i++)
        maps += own[i].format.is_map;
    if (maps < 2 && !add_middle_layers(network, model, error))
        return false;
    const bool has_middle_layers = network->info.layers > 0; /* they reach to the last map */
    /* Of more maps than there is room for, evenly spaced ones that end with the last. */
    const size_t step = MAX((maps + FM_NETWORK_MAX_LAYERS - 1) / FM_NETWORK_MAX_LAYERS, 1);
    for (guint i = 0; i < candidates->len; i++)
        if (!has_middle_layers && own[i].format.is_map && --maps % step == 0)
            add_layer(network, &own[i]);
    for (guint i = 0; i < candidates->len; i++)
        if (!own[i].format.is_map)
            add_layer(network, &own[i]);
    return network->info.layers > 0 ||
           fm_fail(error, FM_ERROR_INPUT,
                   "the model gives no features; it needs a float32 output that is a vector, "
                   "a grid of tokens or a feature map, of up to %d channels",
                   FM_NETWORK_MAX_CHANNELS);
}

/* Some models declare an open size, but have position embeddings or a dense layer for only one. */
static bool takes_other_sizes(const FmNetwork *network)
{
    const FmNetworkInfo *info = &network->info;
    const size_t side = MAX(USUAL_SIDE / 2 / info->stride, 2) * info->stride;
    g_autoptr(GArray) candidates = probe(network, network->outputs, side, NULL);
    bool same = candidates && candidates->len == info->layers;
    for (guint i = 0; same && i < candidates->len; i++)
        same = g_array_index(candidates, Candidate, i).format.channels == info->channels[i];
    return same;
}

static void close_network(FmNetwork *network)
{
    fm_ort->ReleaseSession(network->session);
    g_ptr_array_unref(network->outputs);
    g_free(network->path);
    g_free(network);
}

static FmNetwork *open_network(GBytes *model, const char *path, FmNetworkInfo *info, GError **error)
{
    FmNetwork *network = g_new0(FmNetwork, 1);
    network->path = g_strdup(path);
    network->outputs = g_ptr_array_new_with_free_func(g_free);
    network->session = fm_onnx_check(model, error) ? fm_ort_open(model, error) : NULL;
    if (!network->session || !fm_onnx_input_format(network->session, &network->input, error) ||
        !choose_layers(network, model, error)) {
        g_prefix_error(error, "%s: ", path);
        close_network(network);
        return NULL;
    }
    if (network->input.width == 0 && !takes_other_sizes(network))
        network->input.width = network->input.height = USUAL_SIDE;
    *info = network->info;
    info->bands = network->input.bands;
    info->width = network->input.width;
    info->height = network->input.height;
    return network;
}

static bool run_network(const FmNetwork *network, FmNetworkPicture picture, FmFeatureMap *maps,
                        GError **error)
{
    g_autoptr(GPtrArray) values = run_session(network, picture, network->outputs, error);
    if (!values)
        g_prefix_error(error, "%s: ", network->path);
    for (size_t layer = 0; values && layer < values->len; layer++)
        if (!fm_onnx_output_map(values->pdata[layer], &network->formats[layer], &network->input,
                                picture, &maps[layer])) {
            while (layer > 0)
                g_free(maps[--layer].values);
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s: for a picture of %zu by %zu pixels, the model gives numbers that "
                           "are not finite, or an output of another shape",
                           network->path, picture.width, picture.height);
        }
    return values;
}

const void *fm_module_entry(void)
{
    static const FmOnnx table = {FM_ONNX_INTERFACE, open_network, run_network, close_network};
    static gsize started;
    if (g_once_init_enter(&started)) {
        fm_ort_start();
        g_once_init_leave(&started, 1);
    }
    return &table;
}
