/* Bytes from the terminal to keys and replies: a state machine with no clock and no I/O.
 *
 * A reply may come late and in pieces, and is full of digits, which are label keys. So a sequence
 * that has begun is never given up for lack of time, only for a byte that cannot be part of it. */
#pragma once

#include "tui/term/geometry.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A Unicode character, a control character, or one of those below; perhaps with TUI_MODIFIED. */
typedef uint32_t TuiKey;

#define TUI_CTRL(letter) (0x1f & (TuiKey)(letter))
#define TUI_F(number) ((TuiKey)TUI_KEY_F1 - 1 + (number))

enum {
    TUI_KEY_TAB = '\t',
    TUI_KEY_ENTER = '\r',
    TUI_KEY_ESCAPE = 0x1b,
    TUI_KEY_BACKSPACE = 0x7f,
    TUI_KEY_UP = 0x110000,
    TUI_KEY_DOWN,
    TUI_KEY_RIGHT,
    TUI_KEY_LEFT,
    TUI_KEY_HOME,
    TUI_KEY_END,
    TUI_KEY_PAGE_UP,
    TUI_KEY_PAGE_DOWN,
    TUI_KEY_DELETE,
    TUI_KEY_BACK_TAB,
    TUI_KEY_F1,
    TUI_MODIFIED = 1 << 24, /* with Alt; for arrows and the like, with Shift or Ctrl too */
};

typedef enum {
    TUI_INPUT_KEY,
    TUI_INPUT_CLICK,   /* of the left button, on `cell` */
    TUI_INPUT_DRAG,    /* with that button down, onto `cell` */
    TUI_INPUT_PASTE,   /* has begun; its text is dropped */
    TUI_INPUT_CONTROL, /* a reply: `text` is what follows ESC [ */
    TUI_INPUT_STRING,  /* a reply: `text` is what lies between ESC and the terminator */
} TuiInputKind;

typedef struct {
    TuiInputKind kind;
    TuiKey key;
    TuiPoint cell;
    const char *text; /* lives during the call; cut short if it is very long */
} TuiInput;

typedef void TuiInputSink(void *data, const TuiInput *input);

typedef enum {
    TUI_PARSE_GROUND,
    TUI_PARSE_UTF8,
    TUI_PARSE_ESCAPE,
    TUI_PARSE_SHIFT,   /* after ESC O */
    TUI_PARSE_CONTROL, /* after ESC [ */
    TUI_PARSE_OPENER,  /* after ESC P, ESC _ or ESC ] */
    TUI_PARSE_STRING,
    TUI_PARSE_STRING_ESCAPE,
    TUI_PARSE_PASTE,
    TUI_PARSE_OLD_MOUSE, /* after ESC [ M */
} TuiParseState;

/* Start with `TuiParser parser = {.sink = ..., .data = ...};`. */
typedef struct {
    TuiInputSink *sink;
    void *data;
    TuiParseState state;
    bool paused; /* since the last byte */
    size_t length;
    char text[96];
} TuiParser;

void tui_parser_feed(TuiParser *parser, const uint8_t *bytes, size_t count);

/* Whether it matters to the parser if nothing comes for a while. */
bool tui_parser_is_waiting(const TuiParser *parser);

/* Nothing has come for a while: a lone ESC was the Escape key. */
void tui_parser_pause(TuiParser *parser);

/* Whether the key is a character that could be part of a name. */
bool tui_key_is_text(TuiKey key);

/* Reads up to `most` of the numbers in a reply such as "?62;4;22c", and counts them. */
size_t tui_reply_numbers(const char *text, int *numbers, size_t most);
