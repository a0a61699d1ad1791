/* The first component is the mean of the bands. Those of three bands are opponent colours. More
 * bands give the principal components of what the mean leaves, partly whitened, since a faint
 * contrast between bands often tells more about the ground than brightness does. */
#include "regions/imagery.h"

#include "base/parallel.h"
#include "linalg/eigen.h"
#include "linalg/vector.h"

#include <math.h>

enum {
    STRIP_VALUES = 1 << 22, /* read at once, however many bands there are */
};

static const float WHITENING = 0.25F;    /* the power of a variance that divides its component */
static const float CONTRAST_GAIN = 1.5F; /* of the other components, against brightness */
static const float BLACK_LEVEL = 4; /* added before the root, which would magnify noise near 0 */

void fm_components_clear(FmComponents *components)
{
    g_free(components->planes);
    g_free(components->valid);
    *components = (FmComponents){0};
}

/* A square root, which like L* spreads out the dark tones. It keeps the range near 0 to 255. */
FM_VECTORIZED static void compand(float *values, const bool *valid, size_t count)
{
    const float black = sqrtf(BLACK_LEVEL);
    const float gain = UINT8_MAX / (sqrtf(UINT8_MAX + BLACK_LEVEL) - black);
    for (size_t i = 0; i < count; i++) {
        const float value = values[i] > 0 ? MIN(values[i], UINT8_MAX) : 0;
        values[i] =
            (float)((const uint8_t *)valid)[i] * gain * (sqrtf(value + BLACK_LEVEL) - black);
    }
}

bool fm_imagery_read(const FmImagery *imagery, const FmMatrix *mix, FmWindow window,
                     FmComponents *components, GError **error)
{
    const size_t width = window.rect.width, height = window.rect.height, area = width * height;
    *components =
        (FmComponents){width, height, mix->rows, g_new0(float, mix->rows *area), g_new(bool, area)};
    const size_t rows = CLAMP(STRIP_VALUES / (width * imagery->bands), 1, height);
    g_autofree float *bands = g_new(float, rows *width * imagery->bands);
    for (size_t top = 0; top < height; top += rows) {
        const FmRect strip = {window.rect.x, window.rect.y + (uint32_t)top, window.rect.width,
                              (uint32_t)MIN(rows, height - top)};
        if (!imagery->read(imagery->data, window.scene, strip, bands, error))
            return false;
        for (size_t y = 0; y < strip.height; y++) {
            const size_t start = (top + y) * width;
            for (size_t x = 0; x < width; x++)
                components->valid[start + x] = !isnan(bands[y * width + x]);
            for (size_t band = 0; band < imagery->bands; band++) {
                float *row = bands + (band * strip.height + y) * width;
                compand(row, components->valid + start, width);
                for (size_t c = 0; c < mix->rows; c++)
                    fm_add_scaled(fm_components_plane(components, c) + start, row,
                                  fm_matrix_row(mix, c)[band], width);
            }
        }
    }
    return true;
}

/* Appends valid pixels from the middle row of a window, each less its mean. */
static bool sample_spectra(const FmImagery *imagery, FmWindow window, FmMatrix *spectra,
                           GError **error)
{
    const FmRect rect = window.rect, line = {rect.x, rect.y + rect.height / 2, rect.width, 1};
    g_autofree float *bands = g_new(float, rect.width * imagery->bands);
    if (!imagery->read(imagery->data, window.scene, line, bands, error))
        return false;
    g_auto(FmMatrix) spectrum = fm_matrix_new(1, imagery->bands);
    for (size_t x = 0; x < rect.width; x++) {
        if (isnan(bands[x]))
            continue;
        for (size_t band = 0; band < imagery->bands; band++) {
            spectrum.data[band] = bands[band * rect.width + x];
            compand(&spectrum.data[band], &(bool){true}, 1);
        }
        fm_centre(spectrum.data, imagery->bands);
        fm_matrix_append(spectra, &spectrum);
    }
    return true;
}

bool fm_imagery_fit_mix(const FmImagery *imagery, const FmWindow *windows, size_t count,
                        FmMatrix *mix, GError **error)
{
    static const float opponents[2][3] = {{1, -1, 0}, {0.5F, 0.5F, -1}};
    const size_t bands = imagery->bands;
    *mix = fm_matrix_new(MIN(bands, FM_REGION_COMPONENTS), bands);
    for (size_t band = 0; band < bands; band++)
        mix->data[band] = 1 / (float)bands;
    if (bands == 3)
        fm_add_scaled(fm_matrix_row(mix, 1), (const float *)opponents, CONTRAST_GAIN, 2 * bands);
    if (bands == 1 || bands == 3)
        return true;

    g_auto(FmMatrix) spectra = {.columns = bands};
    for (size_t i = 0; i < count; i++)
        if (!sample_spectra(imagery, windows[i], &spectra, error))
            return false;
    if (spectra.rows == 0)
        return true;
    g_free(fm_matrix_centre(&spectra));
    g_auto(FmMatrix) moments = fm_matrix_moments(&spectra);
    g_auto(FmEigen) axes = fm_eigen_solve(&moments, NULL, mix->rows - 1);
    for (size_t c = 1; c < mix->rows; c++) {
        const float gain = powf((axes.values[0] + 1) / (axes.values[c - 1] + 1), WHITENING);
        fm_add_scaled(fm_matrix_row(mix, c), fm_matrix_row(&axes.vectors, c - 1),
                      CONTRAST_GAIN * gain / sqrtf((float)bands), bands);
    }
    return true;
}
