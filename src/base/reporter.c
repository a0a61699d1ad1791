#include "base/reporter.h"

void fm_reporter_progress(const FmReporter *reporter, const char *stage, size_t done, size_t total)
{
    if (reporter && reporter->progress)
        reporter->progress(reporter->data, stage, done, total);
}

void fm_reporter_note(const FmReporter *reporter, const char *format, ...)
{
    if (!reporter || !reporter->note)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reporter->note(reporter->data, sentence);
}
