#include "cli/command.h"
#include "cli/export_options.h"
#include "cli/setup_options.h"

/* Names are relative to the session file, as those of its own items are. */
static FmPool *scan_like(const FmPool *model, const char *const *sources, const FmScanOptions *scan,
                         GError **error)
{
    g_autoptr(FmPool) pool = fm_pool_new_like(model, fm_pool_base(model));
    if (!fm_pool_scan(pool, sources, scan, cli_reporter(), error))
        return NULL;
    if (fm_pool_size(pool) == 0) {
        fm_fail(error, FM_ERROR_INPUT, "%s: there is no imagery to classify", sources[0]);
        return NULL;
    }
    return g_steal_pointer(&pool);
}

static bool run(CliParser *parser, GError **error)
{
    CliExportOptions output = {0};
    FmScanOptions scan = {0};
    cli_add_export_options(parser, &output);
    cli_add_imagery_options(parser, &scan);
    const char *const *operands = cli_parse(parser, 2, SIZE_MAX, error);
    if (!operands || !cli_export_resolve(&output, error))
        return false;

    g_autoptr(FmSession) session = fm_session_open(operands[0], NULL, FM_OPEN_MODEL, error);
    if (!session || !fm_session_open_network(session, scan.model, error))
        return false;
    if (fm_labels_totals(fm_session_label_state(session)).labeled == 0)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: it has no labels to learn from; label some first", operands[0]);
    g_autoptr(FmPool) pool = scan_like(fm_session_pool(session), operands + 1, &scan, error);
    g_autofree FmFinalLabel *finals =
        pool ? fm_final_labels_of_pool(session, pool, scan.embeddings, cli_reporter(), error)
             : NULL;
    const FmExportInput input = {operands[0], session, pool, finals};
    return finals && cli_export_write(&input, &output.options, error);
}

const CliCommand cli_apply = {
    .name = "apply",
    .operands = "SESSION SOURCE...",
    .summary = "Classify imagery outside the session, and export the result",
    .details = "The imagery is read and cut as the session's was; the session does not change.\n"
               "fieldmark export --help describes the formats.\n\n"
               "Examples:\n"
               "  fieldmark apply hills.fm autumn/ -o autumn.csv\n"
               "  fieldmark apply hills.fm ridge.jpg --stride 16 --format mask -o ridge\n",
    .run = run,
};
