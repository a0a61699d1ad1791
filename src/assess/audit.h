/* The accuracy of the predictions, from the blind answers to fm_session_next_audit alone. */
#pragma once

#include "session/label_state.h"

typedef struct {
    size_t answered, correct;
    size_t passed;       /* skipped or unusable: not scored */
    size_t labels_since; /* given after the audit's last answer */
    double low, high;    /* the 95% interval of correct / answered */
    size_t classes;
    /* [answer * (classes + 1) + predicted], both as the label state's class index. The last column
     * is for items that had no prediction. Owned. */
    size_t *confusion;
} FmAudit;

/* The latest audit, if it came after fm_labels_audit_start. */
FmAudit fm_audit_summarize(const FmLabelState *labels);

void fm_audit_clear(FmAudit *audit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmAudit, fm_audit_clear)
