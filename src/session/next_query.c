/* What to ask next, and the claims that keep two annotators off one item. */
#include "session/session_private.h"

static bool has_answered_or_asked(const FmLabelState *labels, uint32_t item, const char *who)
{
    const FmItemState *state = &labels->items[item];
    if (fm_labels_event(labels, state->answer)->who == who ||
        fm_labels_event(labels, state->ask)->who == who)
        return true;
    for (size_t i = 0; i < labels->opinions->len; i++) {
        const FmOpinion opinion = g_array_index(labels->opinions, FmOpinion, i);
        if (opinion.against == state->answer && fm_labels_event(labels, opinion.event)->who == who)
            return true;
    }
    return false;
}

static bool is_available(const FmSession *session, const GArray *claimed, uint32_t item)
{
    return !fm_items_contain(claimed, item) && !fm_session_is_lost(session, item);
}

/* Looks at the item's source again. */
static bool is_intact(const FmSession *session, uint32_t item)
{
    return !session->pool || item == FM_NO_ITEM || fm_pool_recheck(session->pool, item);
}

/* Each of these three fills `items` with up to `wanted` that are available, and counts them. */

static size_t list_opinions_wanted(const FmSession *session, const GArray *claimed, uint32_t *items,
                                   size_t wanted)
{
    const FmLabelState *labels = session->labels;
    size_t count = 0;
    for (size_t i = 0; i < labels->asks->len && count < wanted; i++) {
        const uint32_t ask = g_array_index(labels->asks, uint32_t, i);
        const uint32_t item = fm_labels_event(labels, ask)->item;
        if (labels->items[item].ask == ask && fm_labels_awaits_opinion(labels, item) &&
            is_available(session, claimed, item) &&
            !has_answered_or_asked(labels, item, session->annotator))
            items[count++] = item;
    }
    return count;
}

static size_t list_chosen(const FmSession *session, FmModel *model, const GArray *claimed,
                          uint32_t *items, size_t wanted)
{
    g_autofree uint32_t *pending = g_new(uint32_t, claimed->len);
    size_t count = 0;
    for (size_t i = 0; i < claimed->len; i++)
        if (!fm_labels_in_force(session->labels, g_array_index(claimed, uint32_t, i)))
            pending[count++] = g_array_index(claimed, uint32_t, i);
    const GArray *lost = session->pool ? fm_pool_lost(session->pool) : NULL;
    if (lost)
        fm_model_exclude(model, (const uint32_t *)lost->data, lost->len);
    return wanted ? fm_model_choose(model, pending, count, items, wanted) : 0;
}

static size_t list_skipped(const FmSession *session, const GArray *claimed, uint32_t *items,
                           size_t wanted)
{
    size_t total;
    const FmObservation *observations = fm_labels_observations(session->labels, &total);
    size_t count = 0;
    for (size_t i = 0; i < total && count < wanted; i++)
        if (observations[i].label == FM_SKIPPED &&
            is_available(session, claimed, observations[i].item))
            items[count++] = observations[i].item;
    return count;
}

static size_t list_queries(FmSession *session, const GArray *claimed, uint32_t *items,
                           size_t wanted)
{
    size_t count = list_opinions_wanted(session, claimed, items, wanted);
    count +=
        list_chosen(session, fm_session_model(session), claimed, items + count, wanted - count);
    return count + list_skipped(session, claimed, items + count, wanted - count);
}

size_t fm_session_peek(FmSession *session, uint32_t *items, size_t wanted)
{
    g_autoptr(GArray) claimed = g_array_new(false, false, sizeof(uint32_t));
    return list_queries(session, claimed, items, wanted);
}

static FmQuery choose_query(FmSession *session, const GArray *claimed)
{
    uint32_t item;
    if (!list_queries(session, claimed, &item, 1))
        return (FmQuery){FM_NO_ITEM, FM_REASON_QUERY};
    const bool answered = fm_label_is_final(fm_labels_answer(session->labels, item).label);
    return (FmQuery){item, answered ? FM_REASON_SECOND : FM_REASON_QUERY};
}

/* Between our look at the log and our claim, another annotator may have claimed the item, answered
 * it and let it go. So look again once the claim is ours. */
bool fm_session_next(FmSession *session, FmQuery *query, GError **error)
{
    for (;;) {
        if (!fm_session_refresh(session, error))
            return false;
        g_autoptr(GArray) claimed = fm_session_claimed(session);
        *query = choose_query(session, claimed);
        if (!fm_session_claim(session, query->item))
            continue;
        if (query->item == FM_NO_ITEM)
            return true;

        const FmItemState *state = &session->labels->items[query->item];
        const FmItemState before = *state;
        if (!fm_session_refresh(session, error))
            return false;
        if (state->answer == before.answer && state->skip == before.skip &&
            state->opinion == before.opinion && state->ask == before.ask &&
            state->strike == before.strike && state->held_out == before.held_out)
            return true;
    }
}

bool fm_session_claim(FmSession *session, uint32_t item)
{
    return is_intact(session, item) && fm_claims_take(&session->claims, item);
}

bool fm_session_claim_also(FmSession *session, uint32_t item)
{
    return is_intact(session, item) && fm_claims_add(&session->claims, item);
}

uint32_t fm_session_next_after(FmSession *session, FmObservation answer)
{
    const GArray *observations = session->labels->evidence;
    g_autoptr(GArray) supposed =
        g_array_sized_new(false, false, sizeof(FmObservation), observations->len + 1);
    g_array_append_vals(supposed, observations->data, observations->len);
    if (!fm_labels_in_force(session->labels, answer.item) && answer.label != FM_NO_CLASS)
        g_array_append_val(supposed, answer);
    fm_model_update(session->model, (const FmObservation *)supposed->data, supposed->len);
    session->model_revision = 0;

    g_autoptr(GArray) claimed = fm_session_claimed(session);
    uint32_t item;
    return list_chosen(session, session->model, claimed, &item, 1) ? item : FM_NO_ITEM;
}
