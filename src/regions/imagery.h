/* Scenes as the region code sees them: windows of pixels, reduced to a few components. */
#pragma once

#include "image/image.h"
#include "linalg/matrix.h"

enum {
    FM_REGION_COMPONENTS = 16 /* at most */
};

/* Writes a window as one row-major plane per band, from 0 to 255, with NaN in the first plane where
 * there is no data. Any number of threads may read at once. */
typedef bool FmWindowReader(void *data, size_t scene, FmRect window, float *planes, GError **error);

typedef struct {
    uint32_t width, height;
} FmSceneSize;

typedef struct {
    size_t scenes, bands;
    const FmSceneSize *sizes;
    bool georeferenced; /* so that they cannot be camera frames */
    FmWindowReader *read;
    /* Clears the flags of a window's pixels that are not to be cut. May be NULL. */
    bool (*mask)(void *data, size_t scene, FmRect window, bool *wanted, GError **error);
    void *data;
} FmImagery;

/* Row-major planes, brightness first. They are 0 where a pixel is not valid. */
typedef struct {
    size_t width, height, count;
    float *planes; /* owned */
    bool *valid;   /* owned */
} FmComponents;

void fm_components_clear(FmComponents *components);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmComponents, fm_components_clear)

static inline float *fm_components_plane(const FmComponents *components, size_t index)
{
    return components->planes + index * components->width * components->height;
}

typedef struct {
    size_t scene;
    FmRect rect;
} FmWindow;

/* Fits the mix, a matrix of components x bands, to some windows. Up to three bands need none. */
bool fm_imagery_fit_mix(const FmImagery *imagery, const FmWindow *windows, size_t count,
                        FmMatrix *mix, GError **error);

/* On failure too, the caller clears `components`. */
bool fm_imagery_read(const FmImagery *imagery, const FmMatrix *mix, FmWindow window,
                     FmComponents *components, GError **error);
