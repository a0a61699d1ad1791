#include "tui/term/input_parser.h"

#include <glib.h>

enum {
    ESC = TUI_KEY_ESCAPE,
    BELL = '\a',
    PASTE_BEGINS = 200,
    LEFT_BUTTON = 0,
    LEFT_DRAG = 32,
    WHEEL_UP = 64,
    WHEEL_DOWN = 65,
    OLD_MOUSE_BYTES = 3,
    OLD_MOUSE_OFFSET = 32,
};

static const char paste_end[] = "\033[201~";

static void emit_key(TuiParser *parser, TuiKey key)
{
    parser->sink(parser->data, &(TuiInput){.kind = TUI_INPUT_KEY, .key = key});
}

static void emit_text(TuiParser *parser, TuiInputKind kind)
{
    parser->sink(parser->data, &(TuiInput){.kind = kind, .text = parser->text});
}

static void begin(TuiParser *parser, TuiParseState state)
{
    parser->state = state;
    parser->length = 0;
    parser->text[0] = '\0';
}

static void keep(TuiParser *parser, uint8_t byte)
{
    if (parser->length + 1 < sizeof parser->text) {
        parser->text[parser->length++] = (char)byte;
        parser->text[parser->length] = '\0';
    }
}

static void on_ground(TuiParser *parser, uint8_t byte)
{
    begin(parser, TUI_PARSE_GROUND);
    if (byte == ESC) {
        parser->state = TUI_PARSE_ESCAPE;
    } else if (byte >= 0xc0) {
        parser->state = TUI_PARSE_UTF8;
        keep(parser, byte);
    } else if (byte == '\n') {
        emit_key(parser, TUI_KEY_ENTER);
    } else if (byte == '\b') {
        emit_key(parser, TUI_KEY_BACKSPACE);
    } else if (byte > 0 && byte < 0x80) {
        emit_key(parser, byte);
    }
}

static void on_utf8(TuiParser *parser, uint8_t byte)
{
    if ((byte & 0xc0) != 0x80) {
        on_ground(parser, byte);
        return;
    }
    keep(parser, byte);
    const gunichar c = g_utf8_get_char_validated(parser->text, (gssize)parser->length);
    if (c == (gunichar)-2) /* incomplete */
        return;
    parser->state = TUI_PARSE_GROUND;
    if (g_unichar_validate(c))
        emit_key(parser, c);
}

/* After a pause the Escape key has been reported, but the ESC may yet turn out to open a reply. */
static void on_escape(TuiParser *parser, uint8_t byte)
{
    if (byte == '[') {
        begin(parser, TUI_PARSE_CONTROL);
    } else if (byte == 'P' || byte == '_' || byte == ']') {
        begin(parser, TUI_PARSE_OPENER);
        keep(parser, byte);
    } else if (parser->paused) {
        on_ground(parser, byte);
    } else if (byte == 'O') {
        begin(parser, TUI_PARSE_SHIFT);
    } else if (g_ascii_ispunct(byte) || g_ascii_isdigit(byte)) {
        parser->state = TUI_PARSE_GROUND;
        emit_key(parser, byte | (TuiKey)TUI_MODIFIED);
    } else {
        emit_key(parser, TUI_KEY_ESCAPE);
        on_ground(parser, byte);
    }
}

static TuiKey key_of_letter(uint8_t letter)
{
    if (letter >= 'A' && letter <= 'D')
        return TUI_KEY_UP + (TuiKey)(letter - 'A');
    if (letter >= 'P' && letter <= 'S')
        return TUI_F(1U + letter - 'P');
    if (letter == 'Z')
        return TUI_KEY_BACK_TAB;
    return letter == 'H' ? TUI_KEY_HOME : letter == 'F' ? TUI_KEY_END : 0;
}

static TuiKey key_of_number(uint64_t number)
{
    static const TuiKey keys[] = {
        [1] = TUI_KEY_HOME,      [3] = TUI_KEY_DELETE, [4] = TUI_KEY_END, [5] = TUI_KEY_PAGE_UP,
        [6] = TUI_KEY_PAGE_DOWN, [7] = TUI_KEY_HOME,   [8] = TUI_KEY_END, [11] = TUI_F(1),
        [12] = TUI_F(2),         [13] = TUI_F(3),      [14] = TUI_F(4),   [15] = TUI_F(5),
        [17] = TUI_F(6),         [18] = TUI_F(7),      [19] = TUI_F(8),
    };
    return number < G_N_ELEMENTS(keys) ? keys[number] : 0;
}

/* A sequence breaks off at a control character. Only those that cannot label are passed on. */
static void abandon(TuiParser *parser, uint8_t byte)
{
    parser->state = TUI_PARSE_GROUND;
    if (byte == ESC || byte == TUI_CTRL('C'))
        on_ground(parser, byte);
}

static void on_shift(TuiParser *parser, uint8_t byte)
{
    abandon(parser, byte);
    const TuiKey key = byte == 'M' ? TUI_KEY_ENTER : key_of_letter(byte);
    if (key)
        emit_key(parser, key);
}

/* Columns and rows are counted from 1. */
static void emit_mouse(TuiParser *parser, int button, int column, int row)
{
    if (button == LEFT_BUTTON || button == LEFT_DRAG)
        parser->sink(parser->data,
                     &(TuiInput){.kind = button == LEFT_DRAG ? TUI_INPUT_DRAG : TUI_INPUT_CLICK,
                                 .cell = {column - 1, row - 1}});
    else if (button == WHEEL_UP || button == WHEEL_DOWN)
        emit_key(parser, button == WHEEL_UP ? TUI_KEY_UP : TUI_KEY_DOWN);
}

/* The three bytes may well be digits. */
static void on_old_mouse(TuiParser *parser, uint8_t byte)
{
    keep(parser, (uint8_t)(byte - OLD_MOUSE_OFFSET));
    if (parser->length < OLD_MOUSE_BYTES)
        return;
    const uint8_t *numbers = (const uint8_t *)parser->text;
    parser->state = TUI_PARSE_GROUND;
    emit_mouse(parser, numbers[0], numbers[1], numbers[2]);
}

static void finish_mouse(TuiParser *parser)
{
    int numbers[3] = {0};
    if (parser->text[0] != '<')
        begin(parser, TUI_PARSE_OLD_MOUSE);
    else if (tui_reply_numbers(parser->text, numbers, 3) == 3)
        emit_mouse(parser, numbers[0], numbers[1], numbers[2]);
}

static void finish_control(TuiParser *parser, char last)
{
    parser->state = TUI_PARSE_GROUND;
    char *rest = parser->text;
    const uint64_t number = g_ascii_isdigit(*rest) ? g_ascii_strtoull(rest, &rest, 10) : 0;
    const bool modified = rest[0] == ';' && g_ascii_isdigit(rest[1]) && rest[2] == last;
    const bool is_key = modified || rest[0] == last;
    const TuiKey key = last == '~'  ? key_of_number(number)
                       : number > 1 ? 0
                                    : key_of_letter((uint8_t)last);

    if (last == '~' && number == PASTE_BEGINS) {
        begin(parser, TUI_PARSE_PASTE);
        emit_text(parser, TUI_INPUT_PASTE);
    } else if (last == 'M' && (parser->text[0] == '<' || parser->length == 1)) {
        finish_mouse(parser);
    } else if (is_key && key) {
        emit_key(parser, modified ? key | TUI_MODIFIED : key);
    } else {
        emit_text(parser, TUI_INPUT_CONTROL);
    }
}

static void on_control(TuiParser *parser, uint8_t byte)
{
    if (!g_ascii_isprint(byte)) {
        abandon(parser, byte);
        return;
    }
    keep(parser, byte);
    /* The Linux console sends F1 as ESC [ [ A. */
    if (byte >= '@' && !g_str_equal(parser->text, "["))
        finish_control(parser, (char)byte);
}

/* Tells a reply from someone who pressed Escape and then began to type "Pasture". */
static void on_opener(TuiParser *parser, uint8_t byte)
{
    const char opener = parser->text[0];
    if (opener == '_' ? byte == 'G' : g_ascii_isdigit(byte) || byte == '>' || byte == '!') {
        parser->state = TUI_PARSE_STRING;
        keep(parser, byte);
    } else {
        emit_key(parser, (TuiKey)opener);
        on_ground(parser, byte);
    }
}

static void on_string(TuiParser *parser, uint8_t byte)
{
    if (byte == ESC) {
        parser->state = TUI_PARSE_STRING_ESCAPE;
    } else if (byte == BELL) {
        parser->state = TUI_PARSE_GROUND;
        emit_text(parser, TUI_INPUT_STRING);
    } else if (byte < ' ') {
        abandon(parser, byte);
    } else {
        keep(parser, byte);
    }
}

static void on_string_escape(TuiParser *parser, uint8_t byte)
{
    if (byte == '\\')
        on_string(parser, BELL);
    else
        on_escape(parser, byte);
}

/* `length` is how much of the closing bracket has come. If it never does, Ctrl-C still works. */
static void on_paste(TuiParser *parser, uint8_t byte)
{
    if (parser->paused && byte == TUI_CTRL('C'))
        abandon(parser, byte);
    else if (byte != (uint8_t)paste_end[parser->length])
        parser->length = byte == ESC;
    else if (++parser->length == strlen(paste_end))
        parser->state = TUI_PARSE_GROUND;
}

void tui_parser_feed(TuiParser *parser, const uint8_t *bytes, size_t count)
{
    static void (*const steps[])(TuiParser *, uint8_t) = {
        [TUI_PARSE_GROUND] = on_ground,   [TUI_PARSE_UTF8] = on_utf8,
        [TUI_PARSE_ESCAPE] = on_escape,   [TUI_PARSE_SHIFT] = on_shift,
        [TUI_PARSE_CONTROL] = on_control, [TUI_PARSE_OPENER] = on_opener,
        [TUI_PARSE_STRING] = on_string,   [TUI_PARSE_STRING_ESCAPE] = on_string_escape,
        [TUI_PARSE_PASTE] = on_paste,     [TUI_PARSE_OLD_MOUSE] = on_old_mouse,
    };
    for (size_t i = 0; i < count; i++) {
        steps[parser->state](parser, bytes[i]);
        parser->paused = false;
    }
}

bool tui_parser_is_waiting(const TuiParser *parser)
{
    return !parser->paused &&
           (parser->state == TUI_PARSE_ESCAPE || parser->state == TUI_PARSE_PASTE);
}

void tui_parser_pause(TuiParser *parser)
{
    if (!tui_parser_is_waiting(parser))
        return;
    parser->paused = true;
    if (parser->state == TUI_PARSE_ESCAPE)
        emit_key(parser, TUI_KEY_ESCAPE);
}

bool tui_key_is_text(TuiKey key)
{
    return g_unichar_validate(key) && !g_unichar_iscntrl(key);
}

size_t tui_reply_numbers(const char *text, int *numbers, size_t most)
{
    g_auto(GStrv) fields = g_strsplit(text + (*text == '?' || *text == '<'), ";", (int)most);
    size_t count = 0;
    for (; fields[count]; count++) {
        const uint64_t number = g_ascii_strtoull(fields[count], NULL, 10);
        numbers[count] = (int)MIN(number, G_MAXUINT16);
    }
    return count;
}
