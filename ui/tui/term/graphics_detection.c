#include "tui/term/graphics_detection.h"

#include "tui/term/tmux.h"

#define ASK_KITTY "\033_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\033\\"
#define ASK_NAME "\033[>0q"
#define ASK_CELL_SIZE "\033[16t"
#define ASK_SIXEL_LIMITS "\033[?1;1;0S\033[?2;1;0S"
#define ASK_ATTRIBUTES "\033[c" /* after the limits, which say whether its sixel is of use */

enum {
    SIXEL_ATTRIBUTE = 4,
    SIXEL_COLOURS = 256,
    LARGEST_CELL = 256,
    MOST_NUMBERS = 32,
};

static const char *const mode_names[TUI_MODES] = {"kitty", "iterm2", "sixel", "symbols", "dither"};

const char *tui_mode_name(TuiMode mode)
{
    return mode_names[mode];
}

bool tui_mode_has_pixels(TuiMode mode)
{
    return mode < TUI_MODE_SYMBOLS;
}

static bool variable_starts_with(const char *variable, const char *prefix)
{
    const char *value = g_getenv(variable);
    return value && g_str_has_prefix(value, prefix);
}

static void judge_colours(TuiGraphics *graphics)
{
    if (g_getenv("TMUX")) {
        if (tui_tmux_loses_colour())
            graphics->advice = "tmux has 256 colours here; for true colour: tmux -T RGB attach";
    } else if (g_getenv("STY") || variable_starts_with("TERM", "screen") ||
               variable_starts_with("TERM", "linux") ||
               variable_starts_with("TERM_PROGRAM", "Apple_Terminal")) {
        graphics->advice = "pictures are dithered for this terminal; ^G tries true colour";
    }
    graphics->mode = graphics->advice ? TUI_MODE_DITHER : TUI_MODE_SYMBOLS;
}

bool tui_graphics_init(TuiGraphics *graphics, const char *name, GError **error)
{
    *graphics = (TuiGraphics){
        .offered = {[TUI_MODE_SYMBOLS] = true, [TUI_MODE_DITHER] = true},
        .remote = g_getenv("SSH_CONNECTION") != NULL,
        .cell = {8, 16},
    };
    if (!name || g_str_equal(name, "auto"))
        return true;
    for (TuiMode mode = 0; mode < TUI_MODES; mode++) {
        if (g_ascii_strcasecmp(name, mode_names[mode]) == 0) {
            graphics->mode = mode;
            graphics->chosen = graphics->offered[mode] = true;
            return true;
        }
    }
    return fm_fail(error, FM_ERROR_USAGE,
                   "--graphics %s is unknown; use auto, kitty, iterm2, sixel, symbols or dither",
                   name);
}

const char *tui_graphics_queries(TuiGraphics *graphics)
{
    if (!graphics->chosen)
        judge_colours(graphics);
    /* A multiplexer answers for itself, and takes kitty's question for a window title. */
    if (g_getenv("TMUX") || variable_starts_with("TERM", "tmux") ||
        variable_starts_with("TERM", "screen") || graphics->advice)
        return "";
    return ASK_KITTY ASK_NAME ASK_CELL_SIZE ASK_SIXEL_LIMITS ASK_ATTRIBUTES;
}

static void hear_control(TuiGraphics *graphics, const char *text)
{
    int numbers[MOST_NUMBERS] = {0};
    const size_t count = tui_reply_numbers(text, numbers, MOST_NUMBERS);
    if (g_str_has_prefix(text, "6;") && g_str_has_suffix(text, "t")) {
        if (numbers[1] > 0 && numbers[2] > 0)
            graphics->cell =
                (TuiSize){MIN(numbers[2], LARGEST_CELL), MIN(numbers[1], LARGEST_CELL)};
    } else if (g_str_has_prefix(text, "?1;0;") && g_str_has_suffix(text, "S")) {
        graphics->few_sixel_colours = numbers[2] < SIXEL_COLOURS;
    } else if (g_str_has_prefix(text, "?2;0;") && g_str_has_suffix(text, "S")) {
        graphics->sixel_limit = (TuiSize){numbers[2], numbers[3]};
    } else if (*text == '?' && g_str_has_suffix(text, "c")) {
        for (size_t i = 1; i < count; i++)
            if (numbers[i] == SIXEL_ATTRIBUTE && !graphics->few_sixel_colours)
                graphics->offered[TUI_MODE_SIXEL] = true;
    }
}

static void hear_string(TuiGraphics *graphics, const char *text)
{
    if (g_str_equal(text, "_Gi=31;OK"))
        graphics->offered[TUI_MODE_KITTY] = true;
    else if (g_str_has_prefix(text, "P>|iTerm2") || g_str_has_prefix(text, "P>|WezTerm"))
        graphics->offered[TUI_MODE_ITERM2] = true;
}

bool tui_graphics_receive(TuiGraphics *graphics, const TuiInput *reply)
{
    const TuiGraphics was = *graphics;
    if (reply->kind == TUI_INPUT_CONTROL)
        hear_control(graphics, reply->text);
    else
        hear_string(graphics, reply->text);

    for (TuiMode mode = 0; !graphics->chosen && mode < MIN(graphics->mode, TUI_MODE_SYMBOLS);
         mode++)
        if (graphics->offered[mode])
            graphics->mode = mode;
    return graphics->mode != was.mode || graphics->cell.width != was.cell.width ||
           graphics->cell.height != was.cell.height;
}

void tui_graphics_cycle(TuiGraphics *graphics)
{
    graphics->chosen = true;
    do
        graphics->mode = (graphics->mode + 1) % TUI_MODES;
    while (!graphics->offered[graphics->mode]);
}
