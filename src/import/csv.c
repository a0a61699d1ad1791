/* Label files in CSV, as spreadsheets, scripts and people save them.
 *
 * The header is the first line that, cut at commas, semicolons or tabs, has the columns needed;
 * that also settles the separator. libcsv is fed a line at a time, so that errors can name theirs.
 */
#include "base/text.h"
#include "import/collector.h"

#include <csv.h>

enum {
    MAX_TITLE_LINES = 100,
    MAX_COLUMNS = 1 << 16, /* four times what a spreadsheet has */
    STRICT = CSV_STRICT | CSV_STRICT_FINI,
};

typedef struct {
    const char *next, *end;
    const char *start; /* of the current line */
    size_t number;
} Lines;

typedef struct {
    const char *name;
    Lines lines;
    GPtrArray *cells; /* of the row so far */
    size_t row_line;  /* where that row began */
    bool inside_row;

    unsigned char separator;
    GPtrArray *headings;
    FmLayout layout;
    FmCollector *collector;
    GError *error;
} Table;

/* A line includes its LF, CRLF or CR. */
static bool next_line(Lines *lines)
{
    if (lines->next == lines->end)
        return false;
    const char *at = lines->start = lines->next;
    while (at + 1 < lines->end && *at != '\n' && (*at != '\r' || at[1] == '\n'))
        at++;
    lines->next = at + 1;
    lines->number++;
    return true;
}

static bool feed_line(struct csv_parser *parser, const Lines *lines,
                      void (*on_cell)(void *, size_t, void *), void (*on_row)(int, void *),
                      void *data)
{
    const size_t size = (size_t)(lines->next - lines->start);
    return csv_parse(parser, lines->start, size, on_cell, on_row, data) == size;
}

static void append_cell(void *text, size_t size, void *cells)
{
    if (((GPtrArray *)cells)->len < MAX_COLUMNS)
        g_ptr_array_add(cells, g_strndup(size ? text : "", size));
}

static bool try_header(Table *table, unsigned char separator)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    g_ptr_array_set_size(table->headings, 0);
    feed_line(&parser, &table->lines, append_cell, NULL, table->headings);
    csv_fini(&parser, append_cell, NULL, table->headings);
    csv_free(&parser);

    table->separator = separator;
    table->layout =
        fm_layout_find((const char *const *)table->headings->pdata, table->headings->len);
    return fm_layout_has(&table->layout, FM_CELL_CLASS) &&
           (fm_layout_has(&table->layout, FM_CELL_ID) ||
            fm_layout_has(&table->layout, FM_CELL_ITEM));
}

static bool find_header(Table *table, GError **error)
{
    while (table->lines.number <= MAX_TITLE_LINES && next_line(&table->lines)) {
        if (!try_header(table, ',') && !try_header(table, ';') && !try_header(table, '\t'))
            continue;
        if (table->layout.repeated)
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s, line %zu: two columns are headed %s; rename one", table->name,
                           table->lines.number, table->layout.repeated);
        return true;
    }
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s, line 1: no header names the columns; start with id,class or item,class",
                   table->name);
}

static size_t filled_cells(const GPtrArray *cells)
{
    size_t count = cells->len;
    while (count > 0 && !*(const char *)cells->pdata[count - 1])
        count--;
    return count;
}

/* Files that were joined end to end repeat their header. */
static bool repeats_header(const Table *table, size_t filled)
{
    if (filled != filled_cells(table->headings))
        return false;
    for (size_t i = 0; i < filled; i++)
        if (!g_str_equal(table->cells->pdata[i], table->headings->pdata[i]))
            return false;
    return true;
}

static bool take_row(Table *table, GError **error)
{
    const size_t filled = filled_cells(table->cells);
    if (filled == 0 || repeats_header(table, filled))
        return true;
    if (filled > table->headings->len)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s, line %zu: %zu cells under %u headings; put quotes around a name that "
                       "has a %s",
                       table->name, table->row_line, filled, table->headings->len,
                       table->separator == ',' ? "comma" : "separator");

    FmEntry entry = fm_layout_entry(&table->layout, (const char *const *)table->cells->pdata,
                                    filled, table->row_line);
    /* A row that was cut short may have lost the word that says it is a prediction. */
    if (fm_layout_has(&table->layout, FM_CELL_ORIGIN) && *entry.cells[FM_CELL_CLASS] &&
        table->layout.index[FM_CELL_ORIGIN] >= table->cells->len)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s, line %zu: the row ends before its origin; if it is whole, add human",
                       table->name, table->row_line);
    for (size_t cell = 0; cell < FM_CELLS; cell++)
        entry.cells[cell] = fm_text_unguard_cell(entry.cells[cell]);
    return fm_collector_add(table->collector, &entry, error);
}

static void on_cell(void *text, size_t size, void *data)
{
    const Table *table = data;
    append_cell(text, size, table->cells);
}

static void on_row(G_GNUC_UNUSED int terminator, void *data)
{
    Table *table = data;
    if (!table->error)
        take_row(table, &table->error);
    g_ptr_array_set_size(table->cells, 0);
    table->inside_row = false;
}

static bool read_rows(Table *table, GError **error)
{
    struct csv_parser parser;
    csv_init(&parser, STRICT | CSV_REPALL_NL);
    csv_set_delim(&parser, table->separator);
    bool well_formed = true;
    while (well_formed && !table->error && next_line(&table->lines)) {
        if (!table->inside_row)
            table->row_line = table->lines.number;
        table->inside_row = true;
        well_formed = feed_line(&parser, &table->lines, on_cell, on_row, table);
    }
    well_formed = well_formed && csv_fini(&parser, on_cell, on_row, table) == 0;
    csv_free(&parser);

    if (table->error) {
        g_propagate_error(error, table->error);
        return false;
    }
    return well_formed ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s, line %zu: a quote is misplaced or never closed; a cell that has quotes is "
                   "written \"like \"\"this\"\"\"",
                   table->name, table->row_line);
}

static bool starts_with(const char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

bool fm_labels_parse(const FmPool *pool, const char *name, const char *bytes, size_t size,
                     FmLabels *labels, GError **error)
{
    g_autofree char *converted = NULL;
    if (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff"))
        bytes = converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!bytes || memchr(bytes, '\0', size))
        return fm_fail(error, FM_ERROR_INPUT, "%s: this is not text; save it as CSV in UTF-8",
                       name);

    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t skipped = starts_with(bytes, size, byte_order_mark) ? strlen(byte_order_mark) : 0;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(FmCollector) collector = fm_collector_new(pool, name, "line", labels);
    Table table = {
        .name = name,
        .lines = {.next = bytes + skipped, .end = bytes + size},
        .cells = cells,
        .headings = headings,
        .collector = collector,
    };
    return find_header(&table, error) && read_rows(&table, error);
}
