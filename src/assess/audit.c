/* An audit's items are a uniform sample of those without a label, and each answer is scored against
 * the prediction that was logged with it, made before the model learned from it. Chosen labels are
 * the hard ones, and never count. */
#include "assess/audit.h"

#include <math.h>

/* Audit answers belong together until the other labels given between them pass this share of all
 * labels: by then they speak of another model. */
#define STALE_SHARE 0.1

/* The chance of at least k successes in n trials of chance p, for 0 < p < 1. */
static double binomial_tail(size_t k, size_t n, double p)
{
    double tail = 0;
    double log_term = (double)n * log(p);
    for (size_t i = n; i >= k; i--) {
        tail += exp(log_term);
        log_term += log((double)i / (double)(n - i + 1) * (1 - p) / p);
    }
    return tail;
}

/* Clopper and Pearson's lower bound: the p at which k or more of n has a chance of 2.5%. Unlike the
 * normal approximations it keeps its 95% when nearly all are right, which is the usual case. */
static double lower_bound(size_t k, size_t n)
{
    double low = 0;
    double high = 1;
    for (int i = 0; k > 0 && i < 30; i++) {
        const double middle = (low + high) / 2;
        *(binomial_tail(k, n, middle) < 0.025 ? &low : &high) = middle;
    }
    return low;
}

static void score(FmAudit *audit, const FmLabelState *labels, size_t number)
{
    const int32_t answer = fm_labels_answer_in(labels, number).label;
    if (answer < 0) {
        audit->passed++;
        return;
    }
    const int32_t predicted =
        fm_labels_current_class(labels, fm_labels_event(labels, number)->predicted);
    audit->answered++;
    audit->correct += predicted == answer;
    audit->confusion[fm_labels_class_index(labels, answer) * (audit->classes + 1) +
                     fm_labels_class_index(labels, predicted)]++;
}

FmAudit fm_audit_summarize(const FmLabelState *labels)
{
    FmAudit audit = {.classes = fm_labels_class_count(labels)};
    audit.confusion = g_new0(size_t, audit.classes * (audit.classes + 1));

    size_t between = 0;
    const size_t start = fm_labels_audit_start(labels);
    for (size_t number = fm_labels_event_count(labels); number > start; number--) {
        const FmEvent *event = fm_labels_event(labels, number);
        if (!fm_labels_stands(labels, number))
            continue;
        if (event->reason == FM_REASON_AUDIT)
            score(&audit, labels, number);
        else if (event->kind == FM_EVENT_LABEL && audit.answered + audit.passed == 0)
            audit.labels_since++;
        else if (event->kind == FM_EVENT_LABEL &&
                 (double)++between > STALE_SHARE * ((double)fm_labels_totals(labels).labeled -
                                                    (double)audit.labels_since))
            break;
    }
    audit.low = lower_bound(audit.correct, audit.answered);
    audit.high = 1 - lower_bound(audit.answered - audit.correct, audit.answered);
    return audit;
}

void fm_audit_clear(FmAudit *audit)
{
    g_clear_pointer(&audit->confusion, g_free);
}
