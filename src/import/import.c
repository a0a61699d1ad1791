#include "import/import.h"

#include "import/outdated_rows.h"

static bool import_label_file(FmSession *session, const char *path, bool force,
                              FmImportReport *report, GError **error)
{
    g_auto(FmLabelFile) labels = {0};
    if (!fm_label_file_read(fm_session_pool(session), path, &labels, error) ||
        !fm_drop_outdated_rows(&labels, session, force, error))
        return false;
    report->rows = labels.counts;
    return fm_session_import_rows(session, (const FmImportRow *)labels.rows->data, labels.rows->len,
                                  &report->logged, error);
}

FmSession *fm_import(const char *session_path, const char *who, const char *path, bool force,
                     FmImportReport *report, const FmReporter *reporter, GError **error)
{
    *report = (FmImportReport){0};
    const bool is_session = fm_is_session_file(path);
    g_autoptr(FmSession) session = fm_session_open(session_path, who, FM_OPEN_WRITE, error);
    const bool imported = session && fm_session_verify(session, reporter, error) &&
                          (is_session ? fm_session_merge(session, path, &report->logged, error)
                                      : import_label_file(session, path, force, report, error));
    return imported ? g_steal_pointer(&session) : NULL;
}
