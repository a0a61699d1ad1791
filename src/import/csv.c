/* Label files in CSV, as spreadsheets, scripts and people save them.
 *
 * The header is the first line that, cut at commas, semicolons or tabs, has the columns needed;
 * that also settles the separator. libcsv is fed a line at a time, so errors can name theirs. */
#include "base/text.h"
#include "import/readers.h"

#include <csv.h>

enum {
    MAX_TITLE_LINES = 100,
    MAX_COLUMNS = 1 << 16, /* four times what a spreadsheet has */
    STRICT = CSV_STRICT | CSV_STRICT_FINI,
};

typedef struct {
    const char *name;
    FmLines lines;
    GPtrArray *cells; /* of the row so far */
    size_t row_line;  /* where that row began */
    bool inside_row;

    const FmFieldChoice *choice;
    GError *near_miss; /* what the likeliest header so far lacks */
    guint near_miss_cells;

    unsigned char separator;
    GPtrArray *headings;
    FmHeadings columns;
    FmRowCollector *collector;
    GError *error;
} Table;

static bool feed_line(struct csv_parser *parser, const FmLines *lines,
                      void (*on_cell)(void *, size_t, void *), void (*on_row)(int, void *),
                      void *data)
{
    return csv_parse(parser, lines->start, lines->size, on_cell, on_row, data) == lines->size;
}

static void append_cell(void *text, size_t size, void *cells)
{
    if (((GPtrArray *)cells)->len < MAX_COLUMNS)
        g_ptr_array_add(cells, g_strndup(size ? text : "", size));
}

GPtrArray *fm_csv_split(const FmLines *lines, unsigned char separator)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    feed_line(&parser, lines, append_cell, NULL, cells);
    csv_fini(&parser, append_cell, NULL, cells);
    csv_free(&parser);
    return cells;
}

static bool try_header(Table *table, unsigned char separator)
{
    g_clear_pointer(&table->headings, g_ptr_array_unref);
    table->headings = fm_csv_split(&table->lines, separator);
    table->separator = separator;
    const char *const *headings = (const char *const *)table->headings->pdata;
    const guint count = table->headings->len;
    table->columns = fm_headings_find(headings, count, table->choice);
    const bool has_class = fm_headings_has(&table->columns, FM_CELL_CLASS);
    const bool has_item = fm_headings_locate(&table->columns);
    /* Without any known heading, the first line is a header if it starts with a word. */
    const bool is_likely = has_class != has_item ||
                           (table->lines.number == 1 && count > 1 && g_ascii_isalpha(*headings[0]));
    if (is_likely && !(has_class && has_item) && count > table->near_miss_cells) {
        g_clear_error(&table->near_miss);
        fm_headings_refuse(headings, count, table->choice, &table->near_miss);
        g_prefix_error(&table->near_miss, "%s, line %zu: ", table->name, table->lines.number);
        table->near_miss_cells = count;
    }
    return has_class && has_item;
}

static bool find_header(Table *table, GError **error)
{
    while (table->lines.number <= MAX_TITLE_LINES && fm_lines_next(&table->lines)) {
        if (!try_header(table, ',') && !try_header(table, ';') && !try_header(table, '\t'))
            continue;
        if (fm_headings_has(&table->columns, FM_CELL_GEOMETRY) &&
            !fm_headings_has(&table->columns, FM_CELL_ITEM))
            return fm_wrong_reader(error, "%s: it has geometries; give it as a .csv file",
                                   table->name);
        if (table->columns.repeated)
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s, line %zu: two columns are headed %s; rename one", table->name,
                           table->lines.number, table->columns.repeated);
        return true;
    }
    if (table->near_miss)
        return fm_fail(error, FM_ERROR_INPUT, "%s", table->near_miss->message);
    return fm_fail(error, FM_ERROR_INPUT, "%s, line 1: %s; start with id,class or item,class",
                   table->name,
                   table->lines.number ? "no header names the columns" : "it is empty");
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

/* Such a row would pass for one without a class. */
static bool has_other_separator(const Table *table)
{
    const char *found = table->cells->len == 1 ? strpbrk(table->cells->pdata[0], ",;\t") : NULL;
    return found && *found != (char)table->separator;
}

/* A row that was cut short may have lost all or some of the word that says it is a prediction. */
static bool may_have_lost_origin(const Table *table, const FmEntry *entry)
{
    if (!fm_headings_has(&table->columns, FM_CELL_ORIGIN) || !*entry->cells[FM_CELL_CLASS])
        return false;
    const size_t place = table->columns.index[FM_CELL_ORIGIN];
    const char *origin = entry->cells[FM_CELL_ORIGIN];
    const bool is_begun = *origin && g_str_has_prefix("predicte", origin);
    const bool is_short = table->cells->len < table->headings->len;
    return table->cells->len <= place + 1 && (is_begun || (is_short && !*origin));
}

static bool check_row(const Table *table, size_t filled, const FmEntry *entry, GError **error)
{
    if (filled > table->headings->len)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%zu cells under %u headings; put quotes around a name that has a %s",
                       filled, table->headings->len,
                       table->separator == ',' ? "comma" : "separator");
    if (has_other_separator(table))
        return fm_fail(error, FM_ERROR_INPUT,
                       "its separator is not the header's; use one throughout");
    if (may_have_lost_origin(table, entry))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the row ends before its origin; if it is whole, add human");
    return true;
}

static bool take_row(Table *table, GError **error)
{
    const size_t filled = filled_cells(table->cells);
    if (filled == 0 || repeats_header(table, filled))
        return true;
    FmEntry entry = fm_headings_entry(&table->columns, (const char *const *)table->cells->pdata,
                                      filled, table->row_line);
    if (!check_row(table, filled, &entry, error)) {
        g_prefix_error(error, "%s, line %zu: ", table->name, table->row_line);
        return false;
    }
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
    while (well_formed && !table->error && fm_lines_next(&table->lines)) {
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

bool fm_read_csv(FmRowCollector *collector, const char *name, FmLines lines,
                 const FmFieldChoice *choice, GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    Table table = {
        .name = name, .lines = lines, .cells = cells, .choice = choice, .collector = collector};
    const bool read = find_header(&table, error) && read_rows(&table, error);
    g_clear_pointer(&table.headings, g_ptr_array_unref);
    g_clear_error(&table.near_miss);
    return read;
}
