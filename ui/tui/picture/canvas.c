#include "tui/picture/canvas.h"

#include "tui/picture/kitty.h"
#include "tui/picture/print.h"

#define FRAME_BEGINS "\033[?2026h" /* synchronised output: no half-drawn frame is shown */
#define FRAME_ENDS "\033[?2026l"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\033[m\0338"
#define MOVE_TO "\033[%d;%dH"

enum {
    PATIENCE = 60 * G_TIME_SPAN_MILLISECOND,
    /* A scene that takes longer to make, or is longer to send, follows its patch. */
    SCENE_PATIENCE = 5 * G_TIME_SPAN_MILLISECOND,
    HEAVY_SCENE_BYTES = 100000,
};

typedef struct {
    TuiBox box;
    TuiRole role;
    GBytes *order;
    GBytes *print; /* NULL until it is ready */
    bool failed;
} Placement;

struct TuiCanvas {
    TuiDarkroom *room;
    const FmPool *pool;
    GArray *wanted, *shown; /* of Placement */
    int64_t waiting_since;  /* for a picture; or 0 */
    bool sent;              /* the frame, or a part of it */
    bool behind;            /* more is ready than has been sent */
    bool invalid;
};

static void clear_placement(void *data)
{
    Placement *placement = data;
    g_bytes_unref(placement->order);
    g_clear_pointer(&placement->print, g_bytes_unref);
}

static GArray *new_placements(void)
{
    GArray *placements = g_array_new(false, false, sizeof(Placement));
    g_array_set_clear_func(placements, clear_placement);
    return placements;
}

static Placement *placement_at(const GArray *placements, guint index)
{
    return &g_array_index(placements, Placement, index);
}

static const Placement *find_box(const GArray *placements, TuiBox box)
{
    for (guint i = 0; i < placements->len; i++)
        if (memcmp(&placement_at(placements, i)->box, &box, sizeof box) == 0)
            return placement_at(placements, i);
    return NULL;
}

TuiCanvas *tui_canvas_new(TuiDarkroom *room, const FmPool *pool)
{
    TuiCanvas *canvas = g_new(TuiCanvas, 1);
    *canvas = (TuiCanvas){room, pool, new_placements(), new_placements(), .invalid = true};
    return canvas;
}

void tui_canvas_free(TuiCanvas *canvas)
{
    g_array_unref(canvas->wanted);
    g_array_unref(canvas->shown);
    g_free(canvas);
}

void tui_canvas_begin(TuiCanvas *canvas)
{
    tui_darkroom_cancel(canvas->room, TUI_WANTED_NOW);
    g_array_set_size(canvas->wanted, 0);
    canvas->sent = false;
    canvas->behind = true;
    tui_paint_clear();
}

void tui_canvas_place(TuiCanvas *canvas, TuiBox box, GBytes *order, TuiRole role)
{
    const TuiSize cells = tui_order_shot(order)->cells;
    if (cells.width > box.width || cells.height > box.height)
        return;
    const Placement placement = {
        .box = {box.x + (box.width - cells.width) / 2, box.y + (box.height - cells.height) / 2,
                cells.width, cells.height},
        .role = role,
        .order = g_bytes_ref(order),
        .print = tui_darkroom_print(canvas->room, order),
    };
    g_array_append_val(canvas->wanted, placement);
    if (!placement.print)
        tui_darkroom_order(canvas->room, order, TUI_WANTED_NOW);
}

static bool is_scene(const Placement *placement)
{
    return tui_shot_is_scene(tui_order_shot(placement->order));
}

/* What stands between the frame and the terminal. */
typedef struct {
    bool items_missing, scene_missing, scene_heavy;
} Backlog;

static void collect_print(TuiCanvas *canvas, Placement *placement)
{
    placement->print = tui_darkroom_print(canvas->room, placement->order);
    g_autoptr(GBytes) failure = tui_darkroom_failure(canvas->room, placement->order);
    placement->failed = failure && !placement->print;
    if (placement->failed)
        tui_paint_notice(placement->box, TUI_BAD, g_bytes_get_data(failure, NULL));
    canvas->behind |= placement->print || placement->failed;
}

/* Takes in the prints that have become ready. */
static Backlog collect(TuiCanvas *canvas)
{
    Backlog backlog = {0};
    for (guint i = 0; i < canvas->wanted->len; i++) {
        Placement *placement = placement_at(canvas->wanted, i);
        if (!placement->print && !placement->failed)
            collect_print(canvas, placement);
        const bool missing = !placement->print && !placement->failed;
        if (!is_scene(placement)) {
            backlog.items_missing |= missing;
            continue;
        }
        const Placement *old = find_box(canvas->shown, placement->box);
        backlog.scene_missing = missing;
        backlog.scene_heavy = placement->print && !(old && old->print == placement->print) &&
                              g_bytes_get_size(placement->print) > HEAVY_SCENE_BYTES;
    }
    return backlog;
}

/* Another view of the same item, or of the same scene, may stay up until its successor is ready. */
static bool can_stand_in(const TuiCanvas *canvas, const Placement *old, const Placement *wanted)
{
    const TuiShot *a = tui_order_shot(old->order), *b = tui_order_shot(wanted->order);
    if (is_scene(old) && is_scene(wanted))
        return fm_pool_item(canvas->pool, a->item)->source ==
               fm_pool_item(canvas->pool, b->item)->source;
    return a->item == b->item;
}

/* What can be shown now of what is wanted. With `scene_follows`, its place stays as it is. */
static GArray *compose(const TuiCanvas *canvas, bool scene_follows)
{
    GArray *next = new_placements();
    for (guint i = 0; i < canvas->wanted->len; i++) {
        const Placement *wanted = placement_at(canvas->wanted, i), *best = wanted;
        const Placement *old = canvas->invalid ? NULL : find_box(canvas->shown, wanted->box);
        if ((scene_follows && is_scene(wanted)) ||
            (!wanted->print && !wanted->failed && old && can_stand_in(canvas, old, wanted)))
            best = old;
        if (best && best->print) {
            const Placement copy = {best->box, best->role, g_bytes_ref(best->order),
                                    g_bytes_ref(best->print), false};
            g_array_append_val(next, copy);
            tui_paint_reserve(best->box);
        }
    }
    return next;
}

static TuiMode mode_of(const Placement *placement)
{
    return tui_order_shot(placement->order)->mode;
}

/* Text does not wipe out pixels in every terminal, and curses wipes nothing under a picture that
 * has only moved. So when pixels go, all is drawn again. */
static bool needs_fresh_start(const TuiCanvas *canvas, const GArray *next)
{
    for (guint i = 0; i < canvas->shown->len; i++) {
        const Placement *old = placement_at(canvas->shown, i);
        const Placement *heir = find_box(next, old->box);
        if (tui_mode_has_pixels(mode_of(old)) && (!heir || is_scene(heir) != is_scene(old)))
            return true;
    }
    return canvas->invalid;
}

static bool same_piece(const TuiPiece *a, const TuiPiece *b)
{
    return a->column == b->column && a->row == b->row && a->size == b->size &&
           memcmp(a->bytes, b->bytes, a->size) == 0;
}

/* The pieces that differ from those of `old`, which is in the same box or NULL. */
static void append_changes(GString *out, const Placement *placement, const Placement *old)
{
    TuiPiece piece, before;
    for (size_t at = 0, old_at = 0; tui_print_next(placement->print, &at, &piece);) {
        if (old && tui_print_next(old->print, &old_at, &before) && same_piece(&piece, &before))
            continue;
        g_string_append_printf(out, MOVE_TO, placement->box.y + piece.row + 1,
                               placement->box.x + piece.column + 1);
        if (old && mode_of(old) == TUI_MODE_KITTY)
            g_string_append(out, TUI_KITTY_DELETE_AT_CURSOR);
        g_string_append_len(out, piece.bytes, (gssize)piece.size);
    }
}

static void send_pictures(const TuiCanvas *canvas, const GArray *next)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < next->len; i++) {
        const Placement *placement = placement_at(next, i);
        const Placement *old = find_box(canvas->shown, placement->box);
        if (old && old->print == placement->print)
            continue;
        if (mode_of(placement) == TUI_MODE_KITTY)
            tui_terminal_set_farewell(TUI_KITTY_DELETE_ALL);
        g_string_assign(out, SAVE_CURSOR);
        append_changes(out, placement, old);
        g_string_append(out, RESTORE_CURSOR);
        tui_terminal_write(out->str, out->len);
    }
}

static void send_frame(TuiCanvas *canvas, bool scene_follows)
{
    GArray *next = compose(canvas, scene_follows);
    const bool afresh = needs_fresh_start(canvas, next);
    tui_terminal_send(FRAME_BEGINS);
    if (afresh) {
        if (canvas->shown->len > 0 && mode_of(placement_at(canvas->shown, 0)) == TUI_MODE_KITTY)
            tui_terminal_send(TUI_KITTY_DELETE_ALL);
        g_array_set_size(canvas->shown, 0);
    }
    tui_terminal_update(afresh);
    send_pictures(canvas, next);
    tui_terminal_send(FRAME_ENDS);
    g_array_unref(canvas->shown);
    canvas->shown = next;
    canvas->sent = true;
    canvas->behind = scene_follows;
    canvas->invalid = false;
}

int64_t tui_canvas_present(TuiCanvas *canvas)
{
    const Backlog backlog = collect(canvas);
    const bool whole = !backlog.items_missing && !backlog.scene_missing;
    const int64_t now = g_get_monotonic_time();
    if (whole)
        canvas->waiting_since = 0;
    else if (!canvas->waiting_since)
        canvas->waiting_since = now;

    const bool waiting = !whole && now < canvas->waiting_since + PATIENCE;
    if (!canvas->sent && !backlog.items_missing && (waiting || backlog.scene_heavy)) {
        if (waiting && now < canvas->waiting_since + SCENE_PATIENCE)
            return canvas->waiting_since + SCENE_PATIENCE;
        send_frame(canvas, true);
        return now;
    }
    if (waiting)
        return canvas->waiting_since + PATIENCE;
    if (canvas->behind)
        send_frame(canvas, false);
    return whole ? 0 : G_MAXINT64;
}

bool tui_canvas_shows_subjects(const TuiCanvas *canvas)
{
    size_t subjects = 0;
    for (guint i = 0; i < canvas->wanted->len; i++) {
        const Placement *wanted = placement_at(canvas->wanted, i);
        if (wanted->role != TUI_ROLE_SUBJECT)
            continue;
        const Placement *shown = find_box(canvas->shown, wanted->box);
        if (!shown || !g_bytes_equal(shown->order, wanted->order))
            return false;
        subjects++;
    }
    return subjects > 0 && !canvas->invalid;
}

void tui_canvas_invalidate(TuiCanvas *canvas)
{
    canvas->invalid = true;
}

bool tui_canvas_has_failed(const TuiCanvas *canvas)
{
    for (guint i = 0; i < canvas->wanted->len; i++) {
        const Placement *placement = placement_at(canvas->wanted, i);
        if (placement->role == TUI_ROLE_SUBJECT && placement->failed)
            return true;
    }
    return false;
}

const TuiShot *tui_canvas_locate(const TuiCanvas *canvas, TuiPoint cell, TuiPoint *pixel)
{
    for (guint i = 0; i < canvas->shown->len; i++) {
        const Placement *placement = placement_at(canvas->shown, i);
        const double across = (cell.x - placement->box.x + 0.5) / placement->box.width;
        const double down = (cell.y - placement->box.y + 0.5) / placement->box.height;
        if (across > 0 && across < 1 && down > 0 && down < 1) {
            const TuiShot *shot = tui_order_shot(placement->order);
            *pixel = (TuiPoint){(int)(shot->window.x + across * shot->window.width),
                                (int)(shot->window.y + down * shot->window.height)};
            return shot;
        }
    }
    return NULL;
}
