/* The interface of src/modules/onnx, which has all that needs ONNX Runtime. */
#pragma once

#include "base/error.h"

enum {
    /* data/model may have built the module from another release. Count any change to this file. */
    FM_ONNX_INTERFACE = 1,
    FM_NETWORK_MAX_FILE_GIB = 1,
    FM_NETWORK_MAX_MEMORY_GIB = 4, /* for the tensors of all the networks in a process */
    FM_NETWORK_MAX_SIDE = 2048,    /* of a picture, in pixels */
    FM_NETWORK_MAX_LAYERS = 8,
    FM_NETWORK_MAX_CHANNELS = 8192, /* in one layer */
};

typedef struct FmNetwork FmNetwork;

/* What a network takes and gives. */
typedef struct {
    size_t bands;
    /* Both 0 if the size is open. Sides should then be multiples of `stride`, which is the pixels
     * per cell of the coarsest feature map. */
    size_t width, height, stride;
    size_t layers, maps; /* the first `maps` layers are feature maps, and the others vectors */
    size_t channels[FM_NETWORK_MAX_LAYERS];
} FmNetworkInfo;

/* One layer's response to a picture: a grid of cells that covers it, or one cell for a vector. */
typedef struct {
    size_t rows, columns, channels;
    float *values; /* rows x columns x channels, all finite; from g_malloc */
} FmFeatureMap;

typedef struct {
    size_t width, height;
    const float *planes; /* bands x height x width, from 0 for black to 1 for white */
} FmNetworkPicture;

typedef struct {
    int interface;
    /* `model` is the content of an ONNX file, which need not be trusted; `path` is for messages. */
    FmNetwork *(*open)(GBytes *model, const char *path, FmNetworkInfo *info, GError **error);
    /* Sets one map per layer, whose values the caller frees; on failure there are none to free. It
     * works on the calling thread, and any number of threads may call it at once. */
    bool (*run)(const FmNetwork *network, FmNetworkPicture picture, FmFeatureMap *maps,
                GError **error);
    void (*close)(FmNetwork *network);
} FmOnnx;
