/* Labels from a colleague's session file, which may have begun as a copy of ours.
 *
 * An answer is the same in both logs if its item, its annotator and its time are. One that is new
 * here replaces ours only if the colleague had ours before them; otherwise it is kept as a second
 * opinion. */
#include "session/intake.h"

#include "base/random.h"
#include "session/step.h"
#include "session/twins.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    FmStep *step;
    const FmLedger *ours, *theirs;
    const uint32_t *twins;           /* their item -> ours */
    GHashTable *we_know, *they_know; /* of answers' marks */
    int32_t *taken;                  /* by our item: the label that this step puts in force */
    FmIntake *intake;
} Merge;

bool fm_intake_is_session(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[72]; /* the last four are its application_id, which for a GeoPackage starts GP */
    const int file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY) : -1;
    if (file < 0)
        return false;
    const bool matches = read(file, start, sizeof start) == sizeof start &&
                         memcmp(start, magic, sizeof magic) == 0 &&
                         memcmp(start + 68, "GP", 2) != 0;
    close(file);
    return matches;
}

static uint64_t mark_of(uint32_t our_item, const FmEvent *event)
{
    return fm_random_hash(fm_random_hash(our_item, (uint64_t)event->time), g_str_hash(event->who));
}

static bool knows(GHashTable *marks, uint32_t our_item, const FmEvent *event)
{
    return g_hash_table_contains(marks, &(uint64_t){mark_of(our_item, event)});
}

/* An answer that was given in a session and undone there is known to it, so that a copy does not
 * bring it back. An import that was undone is not, so that it can be done again. */
static GHashTable *known_answers(const FmLedger *ledger, const uint32_t *twins)
{
    GHashTable *marks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (size_t number = 1; number <= ledger->events->len; number++) {
        const FmEvent *event = fm_ledger_event(ledger, number);
        if (event->item >= ledger->item_count || event->kind == FM_EVENT_SKIP ||
            (fm_event_is_imported(event) && !fm_ledger_stands(ledger, number)))
            continue;
        const uint64_t mark = mark_of(twins ? twins[event->item] : event->item, event);
        g_hash_table_add(marks, g_memdup2(&mark, sizeof mark));
    }
    return marks;
}

/* A class that both files have from a common original is the same class, whatever it is called. */
static int32_t our_label(const Merge *merge, int32_t label, GError **error)
{
    if (label == FM_UNUSABLE)
        return label;
    if (fm_roster_birth(merge->ours->roster, label) ==
        fm_roster_birth(merge->theirs->roster, label)) {
        const int32_t heir = fm_roster_heir(merge->ours->roster, label);
        if (heir != FM_NO_CLASS)
            return heir;
    }
    return fm_step_class(merge->step, fm_ledger_class(merge->theirs, label)->name, error);
}

static bool supersedes(const Merge *merge, uint32_t item, const FmEvent *theirs)
{
    const FmEvent *ours = fm_ledger_event(merge->ours, fm_ledger_in_force(merge->ours, item));
    return knows(merge->they_know, item, ours) && theirs->time >= ours->time;
}

static bool take_answer(Merge *merge, size_t number, bool is_opinion, GError **error)
{
    const FmEvent *theirs = fm_ledger_event(merge->theirs, number);
    const uint32_t item = merge->twins[theirs->item];
    FmIntake *intake = merge->intake;
    if (item == FM_NO_ITEM || knows(merge->we_know, item, theirs)) {
        ++*(item == FM_NO_ITEM ? &intake->unmatched : &intake->known);
        return true;
    }
    const int32_t label = our_label(merge, fm_ledger_answer_in(merge->theirs, number).label, error);
    if (label == FM_NO_CLASS)
        return false;

    const bool just_taken = merge->taken[item] != FM_NO_CLASS;
    const int32_t held =
        just_taken ? merge->taken[item] : fm_ledger_answer(merge->ours, item).label;
    FmReason reason = FM_REASON_IMPORT;
    if (!fm_label_is_final(held)) {
        intake->added++;
    } else if (!is_opinion && !just_taken && supersedes(merge, item, theirs)) {
        intake->changed++;
    } else {
        reason = FM_REASON_SECOND;
        intake->opinions++;
        intake->conflicts += label != held;
    }
    if (reason == FM_REASON_IMPORT)
        merge->taken[item] = label;

    FmEvent *event = fm_step_add_answer(merge->step, (FmObservation){item, label}, reason);
    event->who = theirs->who;
    event->time = theirs->time;
    return true;
}

static bool take_answers(Merge *merge, GError **error)
{
    const FmLedger *theirs = merge->theirs;
    size_t count;
    const FmObservation *answers = fm_ledger_observations(theirs, &count);
    for (size_t i = 0; i < count; i++)
        if (fm_label_is_final(answers[i].label) &&
            !take_answer(merge, fm_ledger_in_force(theirs, answers[i].item), false, error))
            return false;
    for (size_t i = 0; i < theirs->opinions->len; i++) {
        const FmOpinion opinion = g_array_index(theirs->opinions, FmOpinion, i);
        if (fm_ledger_opinion_counts(theirs, opinion) &&
            !take_answer(merge, opinion.event, true, error))
            return false;
    }
    return true;
}

bool fm_intake_session(FmSession *session, const char *path, FmIntake *intake, GError **error)
{
    *intake = (FmIntake){0};
    g_autoptr(FmSession) colleague = fm_session_open(path, session->annotator, FM_OPEN_READ, error);
    if (!colleague)
        return false;
    g_autofree uint32_t *twins = fm_twins_find(colleague->pool, session->pool);
    g_assert(twins); /* no pool is empty */
    g_autofree int32_t *taken = g_new(int32_t, session->ledger->item_count);
    for (size_t item = 0; item < session->ledger->item_count; item++)
        taken[item] = FM_NO_CLASS;

    g_auto(FmStep) step = {0};
    if (!fm_step_begin(&step, session, error))
        return false;
    g_autoptr(GHashTable) we_know = known_answers(session->ledger, NULL);
    g_autoptr(GHashTable) they_know = known_answers(colleague->ledger, twins);
    Merge merge = {&step, session->ledger, colleague->ledger, twins, we_know, they_know,
                   taken, intake};
    if (!take_answers(&merge, error))
        return false;
    if (intake->unmatched && !intake->known && !step.events->len)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: none of its labeled items is in %s; the imagery and --patch must match",
                       path, session->path);
    intake->new_classes = step.new_classes;
    return fm_step_commit(&step, error);
}
