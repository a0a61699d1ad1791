/* The classes, with examples of the one at the cursor. Giving it a new name renames it, and giving
 * it the name of another merges the two. Typing # and a colour sets that. */
#include "base/text.h"
#include "session/class_edits.h"
#include "tui/views/app.h"
#include "tui/widgets/thumbnail_grid.h"

enum {
    LIST_WIDTH = 38,
    EXAMPLE_TILE = 9,
};

typedef struct {
    size_t cursor;
    int32_t asked, into; /* the classes that a question is about */
} Classes;

static const FmClass *chosen_class(const TuiApp *app)
{
    const Classes *classes = app->state;
    g_autoptr(GPtrArray) listed = tui_listed_classes(app->labels);
    return classes->cursor < listed->len ? listed->pdata[classes->cursor] : NULL;
}

static void update(TuiApp *app, G_GNUC_UNUSED uint32_t focus)
{
    Classes *classes = app->state;
    const size_t count = fm_labels_class_count(app->labels);
    classes->cursor = MIN(classes->cursor, count ? count - 1 : 0);
}

static void finish(TuiApp *app, GError *error, const char *done)
{
    tui_prompt_reset(&app->prompt);
    if (tui_app_committed(app, error))
        tui_app_message(app, TUI_TONE_SAVED, "saved: %s; < undoes it", done);
    update(app, FM_NO_ITEM);
}

static void add_class(TuiApp *app)
{
    Classes *classes = app->state;
    GError *error = NULL;
    if (fm_classes_add(app->session, (const char *[]){app->prompt.text->str, NULL}, &error)) {
        g_autoptr(GPtrArray) listed = tui_listed_classes(app->labels);
        guint place = 0;
        g_ptr_array_find(listed, fm_labels_class_at(app->labels, listed->len - 1), &place);
        classes->cursor = place;
    }
    finish(app, error, "a new class");
}

static void rename_class(TuiApp *app)
{
    const Classes *classes = app->state;
    GError *error = NULL;
    fm_classes_rename(app->session, classes->asked, app->prompt.text->str, &error);
    finish(app, error, "renamed");
}

static void merge_class(TuiApp *app)
{
    const Classes *classes = app->state;
    GError *error = NULL;
    fm_classes_merge(app->session, &classes->asked, 1, classes->into, &error);
    finish(app, error, "merged");
}

static void remove_class(TuiApp *app)
{
    const Classes *classes = app->state;
    GError *error = NULL;
    fm_classes_remove(app->session, &classes->asked, 1, &error);
    finish(app, error, "removed");
}

static void set_colour(TuiApp *app, const FmClass *class)
{
    GError *error = NULL;
    uint32_t colour;
    if (fm_colour_parse(app->prompt.text->str, &colour, NULL)) {
        fm_classes_set_colour(app->session, class->id, colour, &error);
        finish(app, error, "the colour");
    } else {
        tui_app_message(app, TUI_TONE_NOTICE, "write a colour as #3c8fd0 or #blue");
    }
}

static void submit(TuiApp *app)
{
    Classes *classes = app->state;
    const FmClass *class = chosen_class(app);
    const TuiMatch match = tui_prompt_match(&(TuiPrompt){app->prompt.text, true}, app->labels);
    if (match.kind == TUI_MATCH_NOTHING) {
        tui_app_message(app, TUI_TONE_PLAIN,
                        "type a new name, or the class to merge this one into");
    } else if (app->prompt.literal || !class) {
        tui_app_ask_new_name(app, add_class, "create the class");
    } else if (app->prompt.text->str[0] == '#' && !match.class) {
        set_colour(app, class);
    } else if (match.class && match.class != class) {
        classes->into = match.class->id;
        tui_app_ask(app, merge_class, "merge '%s' and its %s label%s into '%s'?", class->name,
                    fm_text_count(class->labeled).text, fm_text_plural(class->labeled),
                    match.class->name);
    } else {
        g_autofree char *question = g_strdup_printf("rename '%s' to", class->name);
        tui_app_ask_new_name(app, rename_class, question);
    }
}

static int list_rows(const TuiApp *app)
{
    return MAX(tui_display_body(&app->display).height - 2, 1);
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    Classes *classes = app->state;
    const FmClass *class = chosen_class(app);
    classes->asked = class ? class->id : FM_NO_CLASS;
    if (action == TUI_DO_MOVE || action == TUI_DO_TURN_PAGE)
        classes->cursor =
            tui_thumbnails_move((TuiThumbnailGrid){.columns = 1, .rows = list_rows(app)},
                                classes->cursor, fm_labels_class_count(app->labels), key);
    else if (action == TUI_DO_SUBMIT)
        submit(app);
    else if (action == TUI_DO_REMOVE && class)
        tui_app_ask(app, remove_class, "remove '%s' and its %s label%s?", class->name,
                    fm_text_count(class->labeled).text, fm_text_plural(class->labeled));
    else
        return false;
    return true;
}

static void draw_list(const TuiApp *app, TuiBox frame)
{
    const Classes *classes = app->state;
    const size_t count = fm_labels_class_count(app->labels), rows = (size_t)list_rows(app);
    const size_t first = classes->cursor / rows * rows;
    g_autoptr(GPtrArray) listed = tui_listed_classes(app->labels);
    tui_paint_frame(frame, TUI_FAINT, false);
    TuiPen pen = tui_frame_title(frame);
    tui_putf(&pen, TUI_STRONG, " %zu of %zu ", classes->cursor + 1, count);
    tui_put_right(&pen, TUI_QUIET, " labels, share ");
    for (size_t i = first; i < MIN(first + rows, count); i++) {
        const bool chosen = i == classes->cursor;
        pen = tui_pen(tui_box_inside(frame), (int)(i - first));
        pen.end--;
        tui_put(&pen, TUI_NOTICE, chosen ? "▶ " : "  ");
        tui_put_class_row(&pen, &app->legend, listed->pdata[i], chosen ? TUI_NOTICE : TUI_PLAIN);
    }
}

static void draw_examples(TuiApp *app, TuiBox box, const FmClass *class)
{
    const TuiThumbnailGrid grid = tui_thumbnails_in(&app->display, box, EXAMPLE_TILE, 2);
    size_t count;
    const FmObservation *observations = fm_labels_observations(app->labels, &count);
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(uint32_t));
    while (count-- > 0 && items->len < tui_thumbnails_capacity(grid))
        if (observations[count].label == class->id)
            g_array_append_val(items, observations[count].item);
    if (items->len == 0)
        tui_paint_notice(box, TUI_QUIET, "No item has this label yet.");
    tui_draw_gallery(&app->display, app->labels, grid, items);
}

static void draw(TuiApp *app, TuiBox body)
{
    const FmClass *class = chosen_class(app);
    if (!class) {
        tui_paint_notice(body, TUI_QUIET, "No classes yet. Type a name, and Enter.");
        return;
    }
    draw_list(app, tui_box_take_left(&body, MAX(LIST_WIDTH, body.width / 3)));
    if (body.width >= LIST_WIDTH / 2)
        draw_examples(app, body, class);
}

const TuiView tui_classes_view = {
    .id = TUI_VIEW_CLASSES,
    .title = "classes",
    .prompt = "new name",
    .state_size = sizeof(Classes),
    .update = update,
    .draw = draw,
    .act = act,
};
