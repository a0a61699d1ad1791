/* What a terminal sends: keys, pastes, mouse reports and replies. A zero byte is a pause. */
#include "fuzz.h"
#include "tui/term/graphics_detection.h"

typedef struct {
    TuiGraphics graphics;
    GString *heard;
    bool pasting;
} Listener;

static void hear(void *data, const TuiInput *input)
{
    Listener *listener = data;
    g_string_append_printf(listener->heard, "%d %u %d %d %s\n", input->kind, input->key,
                           input->cell.x, input->cell.y, input->text ? input->text : "");
    if (input->kind == TUI_INPUT_KEY) {
        g_assert(input->key != 0 && (input->key & ~(TuiKey)TUI_MODIFIED) <= TUI_F(8));
        g_assert(!listener->pasting || input->key == TUI_CTRL('C'));
    } else if (input->kind == TUI_INPUT_CONTROL || input->kind == TUI_INPUT_STRING) {
        tui_graphics_receive(&listener->graphics, input);
    }
}

/* Feeds the bytes in reads of at most `longest`, and returns all that came of them. */
static char *parse(const uint8_t *bytes, size_t size, size_t longest)
{
    Listener listener = {.heard = g_string_new(NULL)};
    TuiParser parser = {.sink = hear, .data = &listener};
    tui_graphics_init(&listener.graphics, "symbols", NULL);
    listener.graphics.chosen = false;
    for (size_t at = 0, count; at < size; at += MAX(count, 1)) {
        count = strnlen((const char *)bytes + at, MIN(size - at, longest));
        listener.pasting = count == 1 && parser.state == TUI_PARSE_PASTE;
        if (count == 0)
            tui_parser_pause(&parser);
        tui_parser_feed(&parser, bytes + at, count);
    }

    const TuiGraphics *graphics = &listener.graphics;
    g_assert(graphics->offered[graphics->mode]);
    g_assert(graphics->cell.width > 0 && graphics->cell.height > 0);
    return g_string_free(listener.heard, false);
}

/* Whatever came before, the annotator can still quit. */
static void check_ctrl_c(const uint8_t *bytes, size_t size)
{
    const uint8_t ending[] = {0, 3, 3, 3, 3};
    g_autoptr(GByteArray) all = g_byte_array_append(g_byte_array_new(), bytes, (guint)size);
    g_byte_array_append(all, ending, sizeof ending);
    g_autofree char *heard = parse(all->data, all->len, SIZE_MAX);
    g_assert(g_str_has_suffix(heard, "0 3 0 0 \n"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *at_once = parse(data, size, SIZE_MAX), *in_pieces = parse(data, size, 1);
    g_assert(g_str_equal(at_once, in_pieces));
    check_ctrl_c(data, size);
    return 0;
}
