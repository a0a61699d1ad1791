#include "tui/term/graphics_detection.h"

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

static bool is_dithered(void)
{
    return g_getenv("STY") || variable_starts_with("TERM", "screen") ||
           variable_starts_with("TERM", "linux") ||
           variable_starts_with("TERM_PROGRAM", "Apple_Terminal");
}

static void choose_best(TuiGraphics *graphics)
{
    if (graphics->chosen)
        return;
    graphics->mode = graphics->text_mode;
    for (TuiMode mode = TUI_MODE_SYMBOLS; mode-- > 0;)
        if (graphics->offered[mode])
            graphics->mode = mode;
}

/* Of the terminals that speak kitty's protocol, these have its Unicode placeholders. */
static bool has_placeholders(const char *terminal)
{
    return g_str_has_prefix(terminal, "ghostty") ||
           (g_str_has_prefix(terminal, "kitty(") && strverscmp(terminal, "kitty(0.28") >= 0);
}

static const char *tmux_advice(const TuiGraphics *graphics)
{
    const char *terminal = graphics->client.terminal;
    const bool sixel = strstr(graphics->client.features, "sixel");
    const bool known_for_sixel =
        g_regex_match_simple("^(foot|iTerm2|WezTerm|mintty|Konsole)", terminal, 0, 0);
    if (graphics->offered[TUI_MODE_KITTY] || graphics->offered[TUI_MODE_SIXEL])
        return NULL;
    if (known_for_sixel && !sixel && graphics->tmux_has_sixel)
        return "for real pixels: tmux set -as terminal-features '*:sixel', and attach again";
    if (graphics->text_mode == TUI_MODE_DITHER)
        return "tmux has 256 colours here; for true colour: tmux -T RGB attach";
    if (g_str_has_prefix(terminal, "kitty("))
        return "real pixels inside tmux need kitty 0.28 or later";
    if ((sixel || known_for_sixel) && !graphics->tmux_has_sixel)
        return "real pixels need tmux 3.4 or later, built with --enable-sixel";
    return NULL;
}

static void judge_tmux_client(TuiGraphics *graphics)
{
    const char *features = graphics->client.features;
    /* tmux takes 24-bit colour in any case, but may pass it on as the nearest of 256. */
    graphics->text_mode =
        *features && !strstr(features, "RGB") ? TUI_MODE_DITHER : TUI_MODE_SYMBOLS;
    graphics->offered[TUI_MODE_KITTY] = has_placeholders(graphics->client.terminal);
    graphics->offered[TUI_MODE_SIXEL] =
        graphics->tmux_has_sixel && strstr(features, "sixel") && !graphics->few_sixel_colours;
    graphics->advice = graphics->chosen ? NULL : tmux_advice(graphics);
    graphics->offered[graphics->mode] |= graphics->chosen;
}

bool tui_graphics_follow_tmux(TuiGraphics *graphics)
{
    if (!g_getenv("TMUX"))
        return false;
    const TuiTmuxClient client = tui_tmux_client();
    const bool was_changing = graphics->client_changed;
    graphics->client_changed = memcmp(&client, &graphics->client, sizeof client) != 0;
    if (!graphics->client_changed) /* tmux 3.3 drops the images that come while it is redrawing */
        return was_changing && graphics->mode == TUI_MODE_KITTY;
    const TuiMode was = graphics->mode;
    graphics->client = client;
    judge_tmux_client(graphics);
    choose_best(graphics);
    if (graphics->offered[TUI_MODE_KITTY])
        tui_tmux_allow_all_passthrough();
    if (strstr(client.features, "sixel") && tui_tmux_can_relay() && tui_tmux_prepare_passthrough())
        tui_tmux_pass_through(ASK_SIXEL_LIMITS);
    /* tmux draws text and sixels again by itself, but does not keep kitty's images. */
    return graphics->mode != was || graphics->mode == TUI_MODE_KITTY;
}

bool tui_graphics_init(TuiGraphics *graphics, const char *name, GError **error)
{
    *graphics = (TuiGraphics){
        .mode = TUI_MODE_SYMBOLS,
        .text_mode = TUI_MODE_SYMBOLS,
        .in_tmux = g_getenv("TMUX") || variable_starts_with("TERM", "tmux"),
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
    /* A multiplexer answers for itself, and takes kitty's question for a window title. */
    if (g_getenv("TMUX")) {
        tui_graphics_follow_tmux(graphics);
        return ASK_ATTRIBUTES;
    }
    if (graphics->in_tmux) { /* at the near end of SSH, where it cannot be asked or set */
        if (graphics->mode == TUI_MODE_KITTY)
            graphics->advice = "if no pictures show: tmux set -g allow-passthrough on";
        return "";
    }
    if (is_dithered() && !graphics->chosen) {
        graphics->advice = "pictures are dithered for this terminal; ^G tries true colour";
        graphics->mode = graphics->text_mode = TUI_MODE_DITHER;
    }
    if (graphics->advice || variable_starts_with("TERM", "screen"))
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
        for (size_t i = 1; i < count; i++) {
            const bool sixel = numbers[i] == SIXEL_ATTRIBUTE;
            graphics->tmux_has_sixel |= sixel && graphics->in_tmux;
            graphics->offered[TUI_MODE_SIXEL] |= sixel && !graphics->few_sixel_colours;
        }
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

    if (graphics->in_tmux)
        judge_tmux_client(graphics);
    choose_best(graphics);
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
