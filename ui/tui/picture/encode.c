#include "tui/picture/encode.h"

#include "tui/picture/retouch.h"

#include <chafa.h>
#include <math.h>

/* At this effort chafa tries the likeliest few symbols a cell; more looks no better on terrain. */
static const float work_factor = 0.1F;

void tui_encode_init(void)
{
    chafa_set_n_threads(1); /* pictures are made side by side instead */
}

static ChafaCanvas *new_canvas(const TuiShot *shot)
{
    static const ChafaPixelMode pixel_modes[TUI_MODES] = {
        [TUI_MODE_KITTY] = CHAFA_PIXEL_MODE_KITTY,    [TUI_MODE_ITERM2] = CHAFA_PIXEL_MODE_ITERM2,
        [TUI_MODE_SIXEL] = CHAFA_PIXEL_MODE_SIXELS,   [TUI_MODE_SYMBOLS] = CHAFA_PIXEL_MODE_SYMBOLS,
        [TUI_MODE_DITHER] = CHAFA_PIXEL_MODE_SYMBOLS,
    };
    ChafaCanvasConfig *config = chafa_canvas_config_new();
    const TuiSize grain = tui_shot_grain(shot);
    chafa_canvas_config_set_geometry(config, shot->cells.width, shot->cells.height);
    chafa_canvas_config_set_cell_geometry(config, grain.width, grain.height);
    chafa_canvas_config_set_pixel_mode(config, pixel_modes[shot->mode]);
    chafa_canvas_config_set_work_factor(config, work_factor);
    chafa_canvas_config_set_preprocessing_enabled(config, false);
    chafa_canvas_config_set_optimizations(config, CHAFA_OPTIMIZATION_REUSE_ATTRIBUTES);
    if (shot->mode == TUI_MODE_DITHER) {
        /* Not the first 16 colours, which themes change. */
        chafa_canvas_config_set_canvas_mode(config, CHAFA_CANVAS_MODE_INDEXED_240);
        chafa_canvas_config_set_dither_mode(config, CHAFA_DITHER_MODE_DIFFUSION);
        chafa_canvas_config_set_dither_grain_size(config, 4, 4);
    }

    /* Every common font has these. */
    ChafaSymbolMap *symbols = chafa_symbol_map_new();
    chafa_symbol_map_add_by_tags(symbols, CHAFA_SYMBOL_TAG_SPACE | CHAFA_SYMBOL_TAG_BLOCK);
    chafa_symbol_map_remove_by_tags(symbols, CHAFA_SYMBOL_TAG_LEGACY | CHAFA_SYMBOL_TAG_INVERTED);
    chafa_canvas_config_set_symbol_map(config, symbols);
    chafa_symbol_map_unref(symbols);

    ChafaCanvas *canvas = chafa_canvas_new(config);
    chafa_canvas_config_unref(config);
    return canvas;
}

static void set_line(ChafaCanvas *canvas, int x, int y, gunichar line)
{
    int ink, paper;
    chafa_canvas_get_colors_at(canvas, x, y, &ink, &paper);
    const int shade = (ink >> 2 & 0x3f3f3f) + (paper >> 2 & 0x3f3f3f); /* half their mean */
    chafa_canvas_set_char_at(canvas, x, y, line);
    chafa_canvas_set_colors_at(canvas, x, y, TUI_MARK_COLOUR, shade);
}

/* A line one pixel wide would not survive as symbols, so the mark is made of box characters, in the
 * cells whose centres are just outside it. */
static void outline(ChafaCanvas *canvas, const TuiShot *shot)
{
    static const gunichar lines[3][3] = {{u'┏', u'━', u'┓'}, {u'┃', 0, u'┃'}, {u'┗', u'━', u'┛'}};
    const TuiEdges edges = tui_shot_mark_edges(shot, shot->cells);
    const int last_x = shot->cells.width - 1, last_y = shot->cells.height - 1;
    if (last_x < 1 || last_y < 1)
        return;
    const int left = CLAMP((int)floor(edges.left - 0.5), 0, last_x - 1);
    const int top = CLAMP((int)floor(edges.top - 0.25), 0, last_y - 1);
    const int right = CLAMP((int)ceil(edges.right - 0.5), left + 1, last_x);
    const int bottom = CLAMP((int)ceil(edges.bottom - 0.75), top + 1, last_y);
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            const gunichar line = lines[(y > top) + (y == bottom)][(x > left) + (x == right)];
            if (line)
                set_line(canvas, x, y, line);
        }
    }
}

GBytes *tui_encode(const FmPicture *picture, const TuiShot *shot)
{
    ChafaCanvas *canvas = new_canvas(shot);
    const int width = (int)picture->width, height = (int)picture->height;
    chafa_canvas_draw_all_pixels(canvas, CHAFA_PIXEL_RGBA8_PREMULTIPLIED, picture->rgba, width,
                                 height, 4 * width);
    if (shot->mark.width > 0 && !tui_mode_has_pixels(shot->mode))
        outline(canvas, shot);
    GString *text = chafa_canvas_print(canvas, NULL);
    chafa_canvas_unref(canvas);
    return g_string_free_to_bytes(text);
}
