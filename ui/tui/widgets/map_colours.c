#include "tui/widgets/map_colours.h"

#include "pool/patch_grid.h"

#include <math.h>

enum {
    /* Each costs a prediction between a key and its picture. */
    MOST_TILES_IN_PIXELS = 4096,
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

/* Full from where the prediction is more likely wrong than right. */
static double doubt_of(FmPrediction prediction)
{
    return prediction.label < 0
               ? 1
               : round(2 * (1.0 - prediction.confidence) * DOUBT_STEPS) / DOUBT_STEPS;
}

static uint32_t colour_of(int32_t answer, FmPrediction prediction, TuiTint tint)
{
    if (answer == FM_UNUSABLE)
        return with_alpha(UNUSABLE_COLOUR, LABELED_ALPHA);
    if (tint == TUI_TINT_DOUBT)
        return tui_doubt_colour(answer >= 0 ? 0 : doubt_of(prediction));
    if (answer >= 0)
        return with_alpha(fm_class_colour(answer), LABELED_ALPHA);
    return prediction.label < 0 ? 0
                                : with_alpha(fm_class_colour(prediction.label), PREDICTED_ALPHA);
}

/* Sets the spec's tiles, and returns the item that represents each. Where there are more patches
 * than the picture can tell apart, a tile covers several. */
static uint32_t *lay_tiles(const FmPool *pool, TuiPictureSpec *spec)
{
    const FmPatchGrid grid = fm_grid_of(pool, spec->item);
    const FmSource *source = grid.source;
    const FmRect window = spec->window;
    const FmGridCell first = fm_grid_cell_at(&grid, (int)window.x, (int)window.y);
    const FmGridCell last = fm_grid_cell_at(&grid, (int)(window.x + window.width) - 1,
                                            (int)(window.y + window.height) - 1);
    const int across = last.column - first.column + 1, down = last.row - first.row + 1;
    const double most =
        tui_mode_has_pixels(spec->mode)
            ? MOST_TILES_IN_PIXELS
            : fmin(2.0 * spec->cells.width * spec->cells.height, MOST_TILES_IN_PIXELS);
    const int step = (int)ceil(sqrt((double)across * down / most));
    const int columns = (across + step - 1) / step, rows = (down + step - 1) / step;
    spec->tiles = (TuiTintTiles){
        .columns = (uint32_t)columns,
        .rows = (uint32_t)rows,
        .x = first.column * (int)source->stride + fm_grid_margin(&grid),
        .y = first.row * (int)source->stride + fm_grid_margin(&grid),
        .pitch = (uint32_t)step * source->stride,
    };

    const FmGridCell own = fm_grid_cell(&grid, spec->item);
    uint32_t *items = g_new0(uint32_t, (size_t)columns * (size_t)rows);
    for (int i = 0; i < columns * rows; i++) {
        const FmGridCell corner = {first.column + i % columns * step,
                                   first.row + i / columns * step};
        const FmGridCell middle = {MIN(corner.column + step / 2, grid.columns - 1),
                                   MIN(corner.row + step / 2, grid.rows - 1)};
        const bool marked = own.column >= corner.column && own.column < corner.column + step &&
                            own.row >= corner.row && own.row < corner.row + step;
        items[i] = marked ? spec->item : fm_grid_item(&grid, middle);
    }
    return items;
}

GBytes *tui_tinted_request_new(FmSession *session, TuiPictureSpec spec, TuiTint tint,
                               bool hide_guess)
{
    g_autofree uint32_t *items = lay_tiles(fm_session_pool(session), &spec);
    const size_t count = (size_t)spec.tiles.columns * spec.tiles.rows;
    g_autofree uint32_t *asked = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        asked[i] = items[i] == FM_NO_ITEM ? spec.item : items[i];
    g_autofree FmPrediction *predictions = g_new(FmPrediction, count);
    fm_model_predict(fm_session_model(session), asked, count, FM_EFFORT_LIVE, predictions);

    g_autofree uint32_t *colours = g_new0(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        if (items[i] != FM_NO_ITEM && !(hide_guess && items[i] == spec.item))
            colours[i] =
                colour_of(fm_labels_answer(fm_session_label_state(session), items[i]).label,
                          predictions[i], tint);
    return tui_request_new(&spec, colours);
}
