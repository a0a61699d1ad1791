#include "pool/view/composite.h"

#include "image/resample.h"
#include "pool/bands.h"
#include "pool/contrast_stretch.h"
#include "pool/view/reader.h"

static const struct {
    const char *name, *bands[FM_COLOURS];
    bool is_index;
} known[] = {
    {"true colour", {"red", "green", "blue"}, false},
    {"false colour", {"nir", "red", "green"}, false},
    {"short-wave infrared", {"swir1", "nir", "red"}, false},
    {"NDVI", {"nir", "red", "red"}, true},
};

FmComposite fm_pool_composite(const FmPool *pool, uint32_t number)
{
    const FmCalibration *calibration = fm_pool_calibration(pool, 0);
    const uint32_t *shown = fm_pool_read_settings(pool, 0)->shown;
    for (size_t i = 0; number > 0 && i < G_N_ELEMENTS(known); i++) {
        FmComposite composite = {known[i].name, .is_index = known[i].is_index};
        bool whole = true, is_new = composite.is_index;
        for (size_t c = 0; c < FM_COLOURS; c++) {
            composite.bands[c] = fm_pool_find_band(pool, known[i].bands[c]);
            if (composite.bands[c] == FM_NO_BAND && g_str_equal(known[i].bands[c], "nir"))
                composite.bands[c] = fm_pool_find_band(pool, "nir08");
            whole &= composite.bands[c] != FM_NO_BAND;
            is_new |= composite.bands[c] != calibration[shown[c]].band;
        }
        if (whole && is_new && --number == 0)
            return composite;
    }
    return (FmComposite){0};
}

void fm_reader_set_composite(FmReader *reader, uint32_t number)
{
    const FmComposite composite = fm_pool_composite(reader->pool, number);
    if (composite.name != reader->composite.name)
        fm_lru_remove_all(reader->tiles);
    reader->composite = composite;
}

/* A diverging scale that colour-blind eyes can read: brown up to -0.2, pale at 0.2, and dark green
 * from 0.8. */
static void show_index(float first, float second, uint8_t *pixel)
{
    static const float brown[] = {140, 81, 10}, pale[] = {245, 240, 220}, green[] = {0, 80, 60};
    const float above = first + second > 0 ? (first - second) / (first + second) - 0.2F : 0;
    const float *end = above < 0 ? brown : green;
    const float share = MIN(above < 0 ? above / -0.4F : above / 0.6F, 1);
    for (size_t c = 0; c < FM_COLOURS; c++)
        pixel[c] = (uint8_t)(pale[c] + share * (end[c] - pale[c]));
}

void fm_composite_show(const FmPool *pool, size_t source, FmComposite composite,
                       const FmImage *image, FmPicture *picture)
{
    const FmCalibration *calibration = fm_pool_calibration(pool, source);
    const size_t pixels = image->width * image->height;
    g_autofree float *planes = g_new(float, FM_COLOURS *pixels);
    for (size_t c = 0; c < FM_COLOURS; c++) {
        const size_t own = fm_calibration_find(calibration, image->bands, composite.bands[c]);
        fm_image_floats(image, own, image->bands, pixels, planes + c * pixels);
        if (composite.is_index)
            fm_calibration_apply(calibration[own], planes + c * pixels, pixels);
        else
            fm_stretch_band(pool, source, own, planes + c * pixels, pixels);
    }
    memset(picture->rgba, 0, pixels * FM_RGBA);
    for (size_t i = 0; i < pixels; i++) {
        uint8_t *pixel = picture->rgba + i * FM_RGBA;
        if (image->valid && !image->valid[i])
            continue;
        pixel[FM_COLOURS] = UINT8_MAX;
        if (composite.is_index)
            show_index(planes[i], planes[pixels + i], pixel);
        for (size_t c = 0; !composite.is_index && c < FM_COLOURS; c++)
            pixel[c] = (uint8_t)(int)(planes[c * pixels + i] + 0.5F);
    }
}
