/* The live map, with a cursor: the annotator chooses the patch. */
#include "pool/patch_grid.h"
#include "tui/views/app.h"

enum {
    LEAPS_ACROSS = 10
};

typedef struct {
    TuiViewOptions options_before;
} Map;

static const TuiDetailPane pane = {"at the cursor", .map = true, .answered = true};

/* A patch in the middle of the nearest scene from `source` on, going round; or FM_NO_ITEM. */
static uint32_t find_scene(const FmPool *pool, size_t source, bool backwards)
{
    const size_t count = fm_pool_source_count(pool);
    for (size_t step = 0; step < count; step++) {
        size_t first, end;
        fm_pool_source_items(pool, (source + (backwards ? count - step : step)) % count, &first,
                             &end);
        if (first == end || !tui_item_has_scene(pool, (uint32_t)first))
            continue;
        const FmPatchGrid grid = fm_grid_of(pool, (uint32_t)first);
        const uint32_t middle = fm_grid_item(&grid, (FmGridCell){grid.columns / 2, grid.rows / 2});
        return middle != FM_NO_ITEM ? middle : (uint32_t)((first + end) / 2);
    }
    return FM_NO_ITEM;
}

static bool can_open(TuiApp *app)
{
    const bool found = find_scene(app->pool, 0, false) != FM_NO_ITEM;
    if (!found)
        tui_app_message(app, TUI_TONE_PLAIN, "a map needs scenes that were cut with --patch");
    return found;
}

static void update(TuiApp *app, uint32_t focus)
{
    Map *map = app->state;
    const bool opening = app->item == FM_NO_ITEM;
    if (tui_item_has_scene(app->pool, focus))
        tui_app_show(app, focus);
    else if (opening)
        tui_app_show(app, find_scene(app->pool, 0, false));
    if (opening) {
        map->options_before = app->display.options;
        app->display.options =
            (TuiViewOptions){.contrast = app->display.options.contrast,
                             .tint = MAX(app->display.options.tint, TUI_TINT_CLASS)};
        tui_pane_widen(tui_app_pane(app, pane));
    }
}

static void close_map(TuiApp *app)
{
    const Map *map = app->state;
    app->display.options = map->options_before;
}

/* To the first patch at least a step away, past empty places; or else as far as there is one. */
static void move(TuiApp *app, TuiKey arrow, bool far)
{
    const FmPatchGrid grid = fm_grid_of(app->pool, app->item);
    const int across = (arrow == TUI_KEY_RIGHT) - (arrow == TUI_KEY_LEFT);
    const int down = (arrow == TUI_KEY_DOWN) - (arrow == TUI_KEY_UP);
    const int longest = MAX(grid.columns, grid.rows);
    const int least = far ? MAX(longest / LEAPS_ACROSS, 2) : 1;
    const FmGridCell from = fm_grid_cell(&grid, app->item);
    for (int step = 1; step < longest; step++) {
        const FmGridCell place = {from.column + across * step, from.row + down * step};
        const uint32_t item = fm_grid_item(&grid, place);
        if (item == FM_NO_ITEM)
            continue;
        tui_app_show(app, item);
        if (step >= least)
            return;
    }
}

static void change_scene(TuiApp *app, TuiKey key)
{
    const size_t count = fm_pool_source_count(app->pool);
    const size_t source = fm_pool_item(app->pool, app->item)->source;
    const bool backwards = key == TUI_KEY_PAGE_UP || key == TUI_KEY_END;
    const size_t from = key == TUI_KEY_HOME || key == TUI_KEY_END
                            ? (backwards ? count - 1 : 0)
                            : source + (backwards ? count - 1 : 1);
    tui_app_show(app, find_scene(app->pool, from, backwards));
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    key &= ~(TuiKey)TUI_MODIFIED;
    if (action == TUI_DO_MOVE || action == TUI_DO_LEAP)
        move(app, key, action == TUI_DO_LEAP);
    else if (action == TUI_DO_TURN_PAGE)
        change_scene(app, key);
    else
        return tui_app_pane_act(app, pane, action);
    return true;
}

static void answer(TuiApp *app, TuiAnswer given)
{
    tui_app_correct(app, given);
}

static void draw(TuiApp *app, G_GNUC_UNUSED TuiBox body)
{
    tui_draw_pane(tui_app_pane(app, pane));
}

const TuiView tui_map_view = {
    .id = TUI_VIEW_MAP,
    .title = "map",
    .prompt = "class",
    .state_size = sizeof(Map),
    .can_open = can_open,
    .update = update,
    .close = close_map,
    .draw = draw,
    .act = act,
    .pick = tui_app_show,
    .answer = answer,
};
