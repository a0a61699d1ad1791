/* A session's method and extractor, to and from the keys and values that the store keeps. */
#include "session/session_private.h"

enum {
    FEATURES,
    LEARNER,
    SELECTOR,
    PAPER,
    SIGMA,
    ALPHA,
    SEED,
    KEYS
};

static const char *const keys[KEYS] = {"features", "learner", "selector", "paper",
                                       "sigma",    "alpha",   "seed"};

bool fm_settings_write(FmStore *store, const FmMethod *method, const char *extractor,
                       GError **error)
{
    char sigma[G_ASCII_DTOSTR_BUF_SIZE];
    char alpha[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, method->seed);
    const char *const values[KEYS] = {
        [FEATURES] = extractor,
        [LEARNER] = method->learner,
        [SELECTOR] = method->selector,
        [PAPER] = method->paper ? "1" : "0",
        [SIGMA] = g_ascii_dtostr(sigma, sizeof sigma, method->sigma),
        [ALPHA] = g_ascii_dtostr(alpha, sizeof alpha, method->alpha),
        [SEED] = seed,
    };
    for (size_t i = 0; i < KEYS; i++)
        if (!fm_store_write_setting(store, keys[i], values[i], error))
            return false;
    return true;
}

bool fm_settings_read(FmStore *store, FmMethod *method, const char **extractor, GError **error)
{
    const char *values[KEYS];
    for (size_t i = 0; i < KEYS; i++) {
        if (!fm_store_read_setting(store, keys[i], &values[i], error))
            return false;
        if (!values[i])
            return fm_store_damaged(store, "settings", error);
    }
    *extractor = values[FEATURES];
    *method = (FmMethod){
        .learner = values[LEARNER],
        .selector = values[SELECTOR],
        .paper = strcmp(values[PAPER], "0") != 0,
        .sigma = g_ascii_strtod(values[SIGMA], NULL),
        .alpha = g_ascii_strtod(values[ALPHA], NULL),
        .seed = g_ascii_strtoull(values[SEED], NULL, 10),
    };
    return fm_method_resolve(method, NULL) || fm_store_damaged(store, "settings", error);
}
