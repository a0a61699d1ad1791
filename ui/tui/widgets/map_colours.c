#include "tui/widgets/map_colours.h"

#include "classmap/class_map.h"
#include "tui/picture/overlay.h"

#include <math.h>

enum {
    MOST_PREDICTIONS = 4096, /* between a key and its picture */
    MOST_SAMPLES = 200000,
    LEAST_TRACED_WIDTH = 12, /* pixels; a smaller item is easier to find in a box */
    STROKE_ALPHA = 200,
    PREDICTED_ALPHA = 130,
    LABELED_ALPHA = 225,
    SURE_ALPHA = 110,
    DOUBT_STEPS = 8, /* so few that most of the map stays as it is after an answer */
    UNUSABLE_COLOUR = 0x303030,
};

static uint32_t with_alpha(uint32_t colour, uint32_t alpha)
{
    return alpha << 24 | colour;
}

uint32_t tui_doubt_colour(double doubt)
{
    /* From night blue through magenta and orange to yellow; brighter at every step. */
    static const uint32_t ramp[] = {0x141440, 0x6a1c80, 0xd0407a, 0xfb8840, 0xfcf080};
    const size_t last = G_N_ELEMENTS(ramp) - 1;
    const double position = CLAMP(doubt, 0, 1) * (double)last;
    const size_t below = MIN((size_t)position, last - 1);
    const double weight = position - (double)below;
    uint32_t colour = 0;
    for (int shift = 16; shift >= 0; shift -= 8)
        colour = colour << 8 | (uint32_t)lround((ramp[below] >> shift & 0xff) * (1 - weight) +
                                                (ramp[below + 1] >> shift & 0xff) * weight);
    return with_alpha(
        colour, (uint32_t)(SURE_ALPHA + position / (double)last * (LABELED_ALPHA - SURE_ALPHA)));
}

static uint32_t colour_of(const FmLabelState *labels, FmMapPixel pixel, TuiTint tint)
{
    if (tint == TUI_TINT_NONE || pixel.item == FM_NO_ITEM)
        return 0;
    if (pixel.origin == FM_ORIGIN_UNUSABLE)
        return with_alpha(UNUSABLE_COLOUR, LABELED_ALPHA);
    /* Doubt is full from where the prediction is more likely wrong than right. */
    if (tint == TUI_TINT_DOUBT)
        return tui_doubt_colour(round((100 - pixel.confidence) * DOUBT_STEPS / 50.0) / DOUBT_STEPS);
    if (pixel.class_id == FM_MAP_UNKNOWN)
        return 0;
    return with_alpha(fm_labels_colour(labels, pixel.class_id),
                      pixel.origin == FM_ORIGIN_HUMAN ? LABELED_ALPHA : PREDICTED_ALPHA);
}

typedef struct {
    TuiLiveMap *live;
    FmSession *session;
    size_t most_predictions;
    bool gave_up;
} Labeler;

/* An FmLabelSource. */
static void label_items(void *data, const uint32_t *items, size_t count, FmFinalLabel *labels)
{
    Labeler *labeler = data;
    const TuiLiveMap *live = labeler->live;
    const size_t revision = fm_session_revision(labeler->session);
    g_autofree uint32_t *stale = g_new(uint32_t, count);
    size_t wanted = 0;
    for (size_t i = 0; i < count; i++)
        if (live->revisions[items[i]] != revision)
            stale[wanted++] = items[i];
    labeler->gave_up = wanted > labeler->most_predictions;
    if (wanted > 0 && !labeler->gave_up) {
        g_autofree FmPrediction *fresh = g_new(FmPrediction, wanted);
        fm_model_predict(fm_session_model(labeler->session), stale, wanted, FM_EFFORT_LIVE, fresh);
        for (size_t i = 0; i < wanted; i++) {
            live->predictions[stale[i]] = fresh[i];
            live->revisions[stale[i]] = revision;
        }
    }
    const FmLabelState *state = fm_session_label_state(labeler->session);
    for (size_t i = 0; i < count; i++)
        labels[i] = fm_final_label(fm_labels_answer(state, items[i]), &live->predictions[items[i]]);
}

static uint32_t layer_value(FmMapPixel pixel, const TuiPictureSpec *spec, TuiMapStyle style)
{
    GHashTable *stroke = style.display->stroke.items;
    if (stroke && g_hash_table_contains(stroke, GUINT_TO_POINTER(pixel.item)))
        return TUI_LAYER_MARKED |
               (tui_mode_has_pixels(spec->mode) ? 0 : with_alpha(TUI_MARK_COLOUR, STROKE_ALPHA));
    const bool own = pixel.item == spec->item;
    const uint32_t colour =
        own && style.hides_guess
            ? 0
            : colour_of(fm_session_label_state(style.session), pixel, style.tint);
    return (colour & ~(uint32_t)TUI_LAYER_MARKED) |
           (own && spec->effects & TUI_PICTURE_TRACED ? TUI_LAYER_MARKED : 0);
}

/* As fine as the scene and the picture allow, within MOST_SAMPLES. */
static TuiSize layer_size(const TuiPictureSpec *spec)
{
    const TuiSize picture = tui_spec_resolution(spec);
    const double width = MIN((int)spec->window.width, picture.width);
    const double height = MIN((int)spec->window.height, picture.height);
    const double scale = fmin(sqrt(MOST_SAMPLES / (width * height)), 1);
    return (TuiSize){(int)ceil(width * scale), (int)ceil(height * scale)};
}

/* Whether the last picture may stay up a moment longer, in place of the spec's. */
static bool can_wait(const TuiLiveMap *live, const TuiPictureSpec *spec, TuiMapStyle style)
{
    const TuiPictureSpec *last = live->last ? tui_request_spec(live->last) : NULL;
    return last && !live->patient && !style.display->stroke.items && last->mode == spec->mode &&
           last->cells.width == spec->cells.width && last->cells.height == spec->cells.height;
}

GBytes *tui_live_map_request(TuiLiveMap *live, TuiPictureSpec spec, TuiMapStyle style)
{
    const FmPool *pool = fm_session_pool(style.session);
    if (!live->predictions) {
        live->predictions = g_new0(FmPrediction, fm_pool_size(pool));
        live->revisions = g_new0(size_t, fm_pool_size(pool));
    }
    const size_t pixels_across = (size_t)tui_spec_resolution(&spec).width * spec.mark.width;
    if (style.outlines_item && pixels_across >= (size_t)LEAST_TRACED_WIDTH * spec.window.width &&
        !style.display->stroke.items)
        spec.effects |= TUI_PICTURE_TRACED;
    spec.layer = layer_size(&spec);
    const size_t width = (size_t)spec.layer.width, height = (size_t)spec.layer.height;

    const bool hurried = style.is_prefetch || can_wait(live, &spec, style);
    Labeler labeler = {live, style.session, hurried ? MOST_PREDICTIONS : SIZE_MAX, false};
    FmClassMap map = {.pool = pool, .label = label_items, .data = &labeler};
    map.strikes = fm_labels_strikes(fm_session_label_state(style.session), &map.strike_count);
    g_autofree FmMapPixel *pixels = g_new(FmMapPixel, width * height);
    fm_class_map_read(&map, fm_pool_item(pool, spec.item)->source, spec.window, width, height,
                      pixels, NULL);
    if (!style.is_prefetch)
        live->behind = labeler.gave_up;
    if (labeler.gave_up)
        return style.is_prefetch ? NULL : g_bytes_ref(live->last);

    g_autofree uint32_t *layer = g_new(uint32_t, width * height);
    for (size_t i = 0; i < width * height; i++)
        layer[i] = i > 0 && memcmp(&pixels[i], &pixels[i - 1], sizeof *pixels) == 0
                       ? layer[i - 1]
                       : layer_value(pixels[i], &spec, style);
    GBytes *request = tui_request_new(&spec, layer);
    if (!style.is_prefetch) {
        g_clear_pointer(&live->last, g_bytes_unref);
        live->last = g_bytes_ref(request);
    }
    return request;
}

void tui_live_map_clear(TuiLiveMap *live)
{
    g_free(live->predictions);
    g_free(live->revisions);
    g_clear_pointer(&live->last, g_bytes_unref);
}
