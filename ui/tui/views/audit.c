/* The audit: blind answers to a random sample, which on scenes is of marked points. The score stays
 * out of sight until the audit is left, since it would tell how each answer went. */
#include "assess/sampler.h"
#include "tui/views/app.h"

typedef struct {
    FmSampler *sampler;
    FmSampleUnit unit; /* on show */
    size_t asked;      /* how many came before a new one, with those that were passed over */
    size_t back;       /* how many answers back that is; 0 if it is new */
} Audit;

static void show(TuiApp *app, size_t back)
{
    Audit *audit = app->state;
    fm_session_refresh(app->session, NULL); /* a failure shows in the commit */
    g_autoptr(GArray) answered = fm_sample_units(app->labels);
    audit->asked = answered->len;
    audit->back = MIN(back, answered->len);
    g_autoptr(GArray) next = fm_sampler_next(audit->sampler, audit->back ? 0 : 1);
    audit->unit = audit->back ? g_array_index(answered, FmSampleUnit, answered->len - audit->back)
                  : next->len ? g_array_index(next, FmSampleUnit, 0)
                              : (FmSampleUnit){.item = FM_NO_ITEM};
    tui_app_show(app, audit->unit.item);
    app->display.subject.point = (FmRect){audit->unit.x, audit->unit.y, audit->unit.is_point, 1};
}

static const char *why_no_audit(const TuiApp *app)
{
    return fm_sample_obstacle(app->session);
}

static void update(TuiApp *app, uint32_t undone)
{
    Audit *audit = app->state;
    if (!audit->sampler) {
        tui_predict_all(app);
        audit->sampler = fm_sampler_new(app->session);
    }
    if (undone != FM_NO_ITEM || app->item == FM_NO_ITEM)
        show(app, 0);
}

static void close_audit(TuiApp *app)
{
    fm_sampler_free(((Audit *)app->state)->sampler);
}

static void answer(TuiApp *app, TuiAnswer given)
{
    Audit *audit = app->state;
    GError *error = NULL;
    FmSampleUnit unit = audit->unit;
    if (audit->back && !unit.is_point && given.label == FM_SKIPPED &&
        fm_label_is_final(unit.label)) {
        tui_app_message(app, TUI_TONE_PLAIN, "unchanged: %s",
                        tui_label_name(app->labels, unit.label));
        show(app, 0);
        return;
    }
    unit.label = given.label;
    fm_session_answer_sample(app->session, &unit, 1, given.new_name, FM_REASON_AUDIT, &error);
    if (tui_app_saved(app, error, "%s",
                      given.new_name ? given.new_name : tui_label_name(app->labels, given.label)))
        show(app, 0);
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    const Audit *audit = app->state;
    if (action == TUI_DO_TURN_PAGE)
        show(app, key == TUI_KEY_PAGE_UP ? audit->back + 1 : audit->back - (audit->back > 0));
    return action == TUI_DO_TURN_PAGE;
}

static void draw(TuiApp *app)
{
    const Audit *audit = app->state;
    g_autofree char *title =
        audit->back
            ? g_strdup_printf("answer %zu was: %s", audit->asked + 1 - audit->back,
                              tui_label_name(app->labels, audit->unit.label))
            : g_strdup_printf("audit, blind: %zu answered", fm_sample_answered(app->labels));
    if (app->item == FM_NO_ITEM)
        tui_paint_notice(tui_display_body(&app->display), TUI_PLAIN,
                         "Nothing is left to ask.\n\nEsc shows the result.");
    else
        tui_draw_pane(&app->pane, title);
}

const TuiView tui_audit_view = {
    .id = TUI_VIEW_AUDIT,
    .title = "audit",
    .prompt = "class",
    .pane = TUI_PANE_BLIND,
    .state_size = sizeof(Audit),
    .needs_labels = true,
    .why_not = why_no_audit,
    .update = update,
    .close = close_audit,
    .draw = draw,
    .act = act,
    .answer = answer,
};
