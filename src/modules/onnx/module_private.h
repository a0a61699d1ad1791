/* What the files of the ONNX module share. */
#pragma once

#include "base/limits.h"
#include "features/network/onnx_module.h"

#include <onnxruntime_c_api.h>

/* runtime.c: ONNX Runtime's C API, set up to be silent and to keep within its memory. */

enum {
    FM_ORT_MAX_RANK = 4
};

extern const OrtApi *fm_ort;
extern OrtAllocator *fm_ort_allocator;

typedef struct {
    ONNXTensorElementDataType element;
    size_t rank;
    int64_t sizes[FM_ORT_MAX_RANK]; /* -1 where open; not set if the rank is higher */
} FmTensorType;

void fm_ort_start(void);

/* Takes the status. If it is a failure, the error is "what (the runtime's words)". */
bool fm_ort_ok(OrtStatus *status, const char *what, GError **error);

/* For calls that fail only when they are misused. */
void fm_ort_must(OrtStatus *status);

/* The model has passed fm_onnx_check. */
OrtSession *fm_ort_open(GBytes *model, GError **error);

/* Of anything but a tensor, the element is undefined and the rank 0. Takes `info`. */
FmTensorType fm_ort_tensor_type(OrtTypeInfo *info);

/* These are for the caller to free. */
char *fm_ort_input_name(const OrtSession *session);
GPtrArray *fm_ort_output_names(const OrtSession *session);
char *fm_ort_metadata(const OrtSession *session, const char *key); /* NULL if there is none */

/* Runs a model of one input, which it takes. Returns an OrtValue per name in `outputs`. */
GPtrArray *fm_ort_run(OrtSession *session, OrtValue *input, const GPtrArray *outputs,
                      GError **error);

/* external_data_check.c: refuses a malformed file, and a model that would read other files or loop.
 */
bool fm_onnx_check(GBytes *model, GError **error);

/* cuts.c */

typedef struct {
    char *name;
    size_t depth; /* the convolutions and matrix products that come before it */
} FmCut;

/* A new GArray of FmCut, from the tensor `input` onwards. */
GArray *fm_onnx_find_cuts(GBytes *model, const char *input);

/* A copy of the model that also has these tensors, by name, as outputs. */
GBytes *fm_onnx_add_outputs(GBytes *model, const GPtrArray *names);

/* input.c */

typedef struct {
    size_t batch, bands, width, height; /* the last two are 0 if they are open */
    bool channels_last, bytes;
    float mean[FM_MAX_BANDS], deviation[FM_MAX_BANDS]; /* by which floats are standardised */
} FmInputFormat;

bool fm_onnx_input_format(const OrtSession *session, FmInputFormat *input, GError **error);

/* The picture as the first of a batch. The rest is zeros, and so is a picture without planes. */
OrtValue *fm_onnx_input_tensor(const FmInputFormat *input, FmNetworkPicture picture,
                               GError **error);

/* output.c */

typedef struct {
    size_t channels;
    bool is_map, channels_last;
    size_t leading_tokens; /* class and register tokens, which come before those of the grid */
    size_t stride;         /* pixels per cell; 1 for a vector */
} FmOutputFormat;

/* False if the response to `picture` is not a vector, a grid of tokens or a feature map. */
bool fm_onnx_output_format(const OrtValue *value, const FmInputFormat *input,
                           FmNetworkPicture picture, FmOutputFormat *format);

/* False, with nothing to free, if `value` is not of the format or not finite. */
bool fm_onnx_output_map(OrtValue *value, const FmOutputFormat *format, const FmInputFormat *input,
                        FmNetworkPicture picture, FmFeatureMap *map);
