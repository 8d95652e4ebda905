#include "analysis/diff/diff.h"

#include "analysis/diff/shifts.h"

/* A tier is claimed of a method with this many samples on both sides, this share on either, and
 * this much of its own samples moving. */
enum { TIER_SAMPLES = 20 };
static const double tier_share = 0.02, tier_shift = 0.5;

/* Where a few samples hold most of the weight, the rest add little: this is Kish's effective sample
 * size, with each method's samples taken as even. */
static double evidence_of(const jfrf_profile *profile)
{
    double sum = 0, squares = 0;
    const jfrf_row *row;
    for (size_t i = 0; (row = jfrf_profile_row(profile, JFRF_TABLE_METHODS, i)); i++) {
        double weight = (double)row->self.weight;
        sum += weight;
        squares += row->self.count ? weight * weight / (double)row->self.count : 0;
    }
    return squares > 0 ? sum * sum / squares : 0;
}

static jfrf_change change_of(const struct jfrf_diff *d, jfrf_table table, jfrf_amount before,
                             jfrf_amount after)
{
    double p = jfrf_share(before.weight,
                          jfrf_measure_whole(&d->before->main->measure, table).weight),
           q = jfrf_share(after.weight, jfrf_measure_whole(&d->after->main->measure, table).weight);
    double n = d->evidence_before, m = d->evidence_after;
    /* When one row vanishes the shares of the others rise, though they did nothing. */
    bool has_moved_itself =
        d->has_main_moved && p != q &&
        jfrf_rate_direction(d->before, d->after, before, after) == JFRF_ORDER(q, p);
    bool is_noise = n < JFRF_HANDFUL || m < JFRF_HANDFUL
                        ? !has_moved_itself
                        : jfrf_is_noise(q - p, jfrf_variance_of_move(p, n, q, m));
    return (jfrf_change){before,
                         after,
                         p,
                         q,
                         is_noise,
                         .matters = !is_noise && jfrf_distance(p, q) >= JFRF_LEAST_MOVE &&
                                    (has_moved_itself || !d->has_main_moved)};
}

bool jfrf_kind_is_comparable(const jfrf_recording *a, const jfrf_recording *b, jfrf_frame_kind kind)
{
    /* What a writer cannot call inlined or interpreted, it calls compiled. */
    unsigned hidden_in_compiled = 1U << JFRF_INLINED | 1U << JFRF_INTERPRETED;
    unsigned differing = a->unrecorded_kinds ^ b->unrecorded_kinds;
    return !(differing & (kind == JFRF_JIT_COMPILED ? hidden_in_compiled : 1U << kind));
}

static void compare_frame_types(struct jfrf_diff *d)
{
    const jfrf_type_share *a, *b;
    for (size_t i = 0, j = 0; a = jfrf_profile_frame_type(d->before, i),
                b = jfrf_profile_frame_type(d->after, j), a || b;) {
        int order = !a ? 1 : !b ? -1 : jfrf_frame_type_order(a->type, b->type);
        const jfrf_frame_type *type = order > 0 ? b->type : a->type;
        jfrf_type_change change = {
            type,
            change_of(d, JFRF_TABLE_METHODS, order <= 0 ? a->self : (jfrf_amount){0},
                      order >= 0 ? b->self : (jfrf_amount){0}),
            jfrf_kind_is_comparable(&d->before->recording, &d->after->recording, type->kind)};
        /* Only a profiler tells C1's code from other compiled code. */
        if (type->kind == JFRF_JIT_COMPILED &&
            d->before->summary.sees_jvm_threads != d->after->summary.sees_jvm_threads)
            change.is_comparable = false;
        change.self.matters &= change.is_comparable;
        (void)JFRF_PUSH(&d->context, d->frame_types, change);
        i += order <= 0;
        j += order >= 0;
    }
}

/* The two sides of a row, either of which may be NULL. */
struct pair {
    const jfrf_row *before, *after;
};

typedef JFRF_ARRAY(struct pair) pairs;

static pairs pair_rows(struct jfrf_diff *d, jfrf_table table)
{
    pairs all = {0};
    struct jfrf_interned keys = {0};
    struct jfrf_buffer key = {.context = &d->context};
    for (int side = 0; side < 2; side++) {
        const jfrf_row *row;
        for (size_t i = 0; (row = jfrf_profile_row(side ? d->after : d->before, table, i)); i++) {
            jfrf_putf(jfrf_buffer_reset(&key), "%s%c%s%c%s%c%d", row->class_name, 0, row->name, 0,
                      row->descriptor, 0, row->line);
            size_t id = jfrf_intern(&d->context, &keys, key.items, key.count);
            if (id && JFRF_EXTEND(&d->context, all, id))
                *(side ? &all.items[id - 1].after : &all.items[id - 1].before) = row;
        }
    }
    jfrf_interned_release(&d->context, &keys);
    jfrf_buffer_release(&key);
    return all;
}

static int furthest_first(const void *a, const void *b)
{
    const jfrf_row_change *x = a, *y = b;
    int order = JFRF_ORDER(jfrf_distance(y->self.share_before, y->self.share_after),
                           jfrf_distance(x->self.share_before, x->self.share_after));
    order = order ? order
                  : JFRF_ORDER(jfrf_distance(y->total.share_before, y->total.share_after),
                               jfrf_distance(x->total.share_before, x->total.share_after));
    return order ? order : jfrf_row_order(x->row, y->row);
}

static void compare_rows(struct jfrf_diff *d)
{
    static const jfrf_row absent;
    pairs all = pair_rows(d, JFRF_TABLE_ROWS);
    JFRF_EACH(pair, all) {
        const jfrf_row *before = pair->before ? pair->before : &absent,
                       *after = pair->after ? pair->after : &absent;
        (void)JFRF_PUSH(
            &d->context, d->rows,
            (jfrf_row_change){pair->after ? after : before,
                              change_of(d, JFRF_TABLE_ROWS, before->self, after->self),
                              change_of(d, JFRF_TABLE_ROWS, before->total, after->total),
                              .site = ""});
    }
    JFRF_RELEASE(&d->context, all);
    if (!jfrf_stopped(&d->context))
        JFRF_SORT(d->rows, furthest_first);
}

static double kind_share(const jfrf_row *row, jfrf_frame_kind kind)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < row->type_count; i++)
        weight += row->self_by_type[i].type->kind == kind ? row->self_by_type[i].amount.weight : 0;
    return jfrf_share(weight, row->self.weight);
}

static void compare_tiers_of(struct jfrf_diff *d, const jfrf_row *before, const jfrf_row *after)
{
    const jfrf_recording *a = &d->before->recording, *b = &d->after->recording;
    if (before->self.count < TIER_SAMPLES || after->self.count < TIER_SAMPLES ||
        (jfrf_share(before->self.weight, a->samples.weight) < tier_share &&
         jfrf_share(after->self.weight, b->samples.weight) < tier_share))
        return;
    jfrf_frame_kind from = JFRF_JIT_COMPILED, to = JFRF_JIT_COMPILED;
    double rises[JFRF_INLINED + 1];
    for (jfrf_frame_kind kind = JFRF_JIT_COMPILED; kind <= JFRF_INLINED; kind++) {
        rises[kind] = kind_share(after, kind) - kind_share(before, kind);
        from = rises[kind] < rises[from] ? kind : from;
        to = rises[kind] > rises[to] ? kind : to;
    }
    if (-rises[from] >= tier_shift && rises[to] >= tier_shift / 2 &&
        !((a->unrecorded_kinds | b->unrecorded_kinds) & (1U << from | 1U << to)))
        (void)JFRF_PUSH(&d->context, d->tier_changes,
                        (jfrf_tier_change){before, after, from, to, kind_share(before, from),
                                           kind_share(after, from), kind_share(before, to),
                                           kind_share(after, to)});
}

static int hottest_first(const void *a, const void *b)
{
    return JFRF_ORDER(((const jfrf_tier_change *)a)->after,
                      ((const jfrf_tier_change *)b)->after); /* as in their table */
}

static void compare_tiers(struct jfrf_diff *d)
{
    pairs all = pair_rows(d, JFRF_TABLE_METHODS);
    JFRF_EACH(pair, all)
        if (pair->before && pair->after)
            compare_tiers_of(d, pair->before, pair->after);
    JFRF_RELEASE(&d->context, all);
    JFRF_SORT(d->tier_changes, hottest_first);
}

/* Judges a change again without its shifts. Returns the user's line if it still matters, or "". */
static const char *discount(const struct jfrf_diff *d, struct jfrf_shifts *shifts,
                            struct jfrf_shift_subject subject, jfrf_change *change)
{
    const double p = change->share_before, q = change->share_after;
    const struct jfrf_true_move real = jfrf_discount_shifts(
        shifts, subject,
        (struct jfrf_move){q - p,
                           jfrf_variance_of_move(p, d->evidence_before, q, d->evidence_after)});
    change->is_noise = jfrf_is_noise(real.move.size, real.move.variance);
    change->matters = !change->is_noise && jfrf_distance(real.move.size, 0) >= JFRF_LEAST_MOVE;
    return change->matters ? real.site : "";
}

/* What the compiler inlines of a library differs from run to run. */
static bool is_shift_of_tier(const struct jfrf_diff *d, struct jfrf_shifts *shifts,
                             const jfrf_tier_change *tier)
{
    const struct jfrf_shift_subject method = {tier->after, .by = JFRF_BY_METHOD};
    if (tier->from == JFRF_INTERPRETED || tier->to == JFRF_INTERPRETED ||
        jfrf_discount_shifts(shifts, method, (struct jfrf_move){0}).is_own)
        return false;
    jfrf_change change = change_of(d, JFRF_TABLE_METHODS, tier->before->self, tier->after->self);
    discount(d, shifts, method, &change);
    return !change.matters;
}

static void discount_all(struct jfrf_diff *d, struct jfrf_shifts *shifts)
{
    const jfrf_grouping by = d->after->request.by;
    JFRF_EACH(change, d->rows) {
        if (!change->self.matters || jfrf_grouping_of(by)->rows == JFRF_NAMED_ROWS)
            continue;
        const char *site =
            discount(d, shifts, (struct jfrf_shift_subject){change->row, .by = by}, &change->self);
        change->site = jfrf_arena_copy(&d->context, &d->arena, site, strlen(site));
    }
    JFRF_EACH(change, d->frame_types)
        if (change->self.matters &&
            (change->type->kind == JFRF_JIT_COMPILED || change->type->kind == JFRF_INLINED))
            discount(d, shifts, (struct jfrf_shift_subject){.type = change->type}, &change->self);
    size_t kept = 0;
    JFRF_EACH(tier, d->tier_changes)
        if (!is_shift_of_tier(d, shifts, tier))
            d->tier_changes.items[kept++] = *tier;
    d->tier_changes.count = kept;
}

/* More work in a library is often spread over so many of its methods that no row shows it. */
static void find_grown_caller(struct jfrf_diff *d, struct jfrf_shifts *shifts)
{
    JFRF_EACH(change, d->rows)
        if (change->self.matters && change->self.share_after > change->self.share_before)
            return;
    const struct jfrf_grown_caller grown = jfrf_most_grown_caller(shifts);
    if (grown.move.size < JFRF_LEAST_MOVE)
        return;
    const jfrf_row names = jfrf_paired_row(shifts->pair, grown.method);
    const jfrf_row *row;
    for (size_t i = 0; (row = jfrf_profile_row(d->after, JFRF_TABLE_METHODS, i)); i++)
        if (jfrf_row_order(row, &names) == 0)
            d->grown_caller = (struct jfrf_caller_change){
                row, change_of(d, JFRF_TABLE_METHODS, grown.amounts[JFRF_BEFORE],
                               grown.amounts[JFRF_AFTER])};
}

static bool has_lines_in_stacks(const jfrf_profile *profile)
{
    return profile->request.main.dimensions & JFRF_STACK && !profile->request.omits_lines;
}

static void discount_shifts(struct jfrf_diff *d)
{
    if (!has_lines_in_stacks(d->before) || !has_lines_in_stacks(d->after) ||
        JFRF_MIN(d->evidence_before, d->evidence_after) < JFRF_HANDFUL)
        return;
    struct jfrf_stack_pair pair = {.context = &d->context};
    struct jfrf_shifts shifts = {.pair = &pair};
    jfrf_stack_pair_add(&pair, JFRF_BEFORE, d->before, NULL);
    jfrf_stack_pair_add(&pair, JFRF_AFTER, d->after, NULL);
    discount_all(d, &shifts);
    find_grown_caller(d, &shifts);
    jfrf_shifts_release(&shifts);
    jfrf_stack_pair_release(&pair);
}

/* Adds the warnings of `ours` that `theirs` could have raised, and did not. */
static void add_unmatched(struct jfrf_diff *d, const jfrf_findings *ours,
                          const jfrf_findings *theirs, bool needs_proof, jfrf_finding_list *list)
{
    JFRF_EACH(group, ours->groups) {
        if (!group->finding.is_warning)
            continue;
        bool is_listed = false, is_matched = false;
        JFRF_EACH(other, theirs->groups) {
            is_listed |= other->rank == group->rank;
            is_matched |= other->rank == group->rank && jfrf_equal(other->subject, group->subject);
        }
        /* Theirs may be listed only under its cause. */
        is_matched |= !is_listed && jfrf_count_outcomes(theirs, group->rank, JFRF_RAISED);
        is_matched |= needs_proof && jfrf_count_outcomes(theirs, group->rank, JFRF_NOT_JUDGED) ==
                                         theirs->profile->inputs.count;
        if (!is_matched)
            (void)JFRF_PUSH(&d->context, *list, group->finding);
    }
}

static void compare(struct jfrf_diff *d)
{
    d->evidence_before = evidence_of(d->before);
    d->evidence_after = evidence_of(d->after);
    d->has_main_moved = jfrf_compare_totals(&d->context, d->before, d->after, &d->totals);
    jfrf_compare_vitals(d->findings_before, d->findings_after, d->vitals);
    jfrf_compare_waits(&d->context, d->findings_before, d->findings_after, &d->waits);
    compare_frame_types(d);
    compare_rows(d);
    compare_tiers(d);
    discount_shifts(d);
    d->has_few_samples = JFRF_MIN(d->before->recording.samples.count,
                                  d->after->recording.samples.count) < JFRF_HANDFUL &&
                         !jfrf_shares_matter(d);
    add_unmatched(d, d->findings_after, d->findings_before, false, &d->new_findings);
    add_unmatched(d, d->findings_before, d->findings_after, true, &d->gone_findings);
}

jfrf_status jfrf_diff_new(const jfrf_profile *before, const jfrf_profile *after, jfrf_diff **diff,
                          jfrf_error *error)
{
    if (!before || !after || !diff || !jfrf_equal(before->request.by_name, after->request.by_name))
        return JFRF_MISUSE(error, "it needs `diff`, and two profiles with the same `by`");
    *diff = NULL;
    if (before->request.redacts != after->request.redacts ||
        !jfrf_placeholders_agree(&before->placeholders, &after->placeholders))
        return JFRF_MISUSE(error, "one side is redacted, so the other needs it as `redact_like`");
    const jfrf_summary *a = &before->summary, *b = &after->summary;
    const bool lacks_before = jfrf_has_fallen_back(before, after),
               lacks_after = jfrf_has_fallen_back(after, before);
    if (!jfrf_measure_alike(before, after) && !lacks_before && !lacks_after)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "can't compare a %s profile in %s with a %s profile in %s; choose "
                         "one that both have with --profile",
                         jfrf_profile_kind_name(a->profile), jfrf_unit_name(a->unit),
                         jfrf_profile_kind_name(b->profile), jfrf_unit_name(b->unit));
    struct jfrf_diff *d = jfrf_owner_new(&after->context, sizeof *d);
    if (!d)
        return jfrf_fail_memory(error);
    d->before = lacks_before ? jfrf_stand_in_for(&d->stand_in, &d->context, before, after) : before;
    d->after = lacks_after ? jfrf_stand_in_for(&d->stand_in, &d->context, after, before) : after;
    jfrf_status status = jfrf_findings_new(before, &d->findings_before, error);
    if (!status && !(status = jfrf_findings_new(after, &d->findings_after, error))) {
        compare(d);
        status = jfrf_context_status(&d->context, error);
    }
    if (status)
        jfrf_diff_free(d);
    else
        *diff = d;
    return status;
}

bool jfrf_shares_matter(const struct jfrf_diff *d)
{
    bool matters = d->tier_changes.count || d->grown_caller.change.matters;
    JFRF_EACH(change, d->frame_types)
        matters |= change->self.matters;
    JFRF_EACH(change, d->rows)
        matters |= change->self.matters;
    return matters;
}

bool jfrf_diff_matters(const jfrf_diff *d)
{
    if (!d)
        return false;
    bool matters = d->new_findings.count || d->gone_findings.count || jfrf_shares_matter(d);
    JFRF_EACH(change, d->totals)
        matters |= change->matters;
    for (size_t i = 0; i < JFRF_VITALS; i++)
        matters |= d->vitals[i].matters;
    JFRF_EACH(change, d->waits)
        matters |= change->matters;
    return matters;
}

const jfrf_total_change *jfrf_diff_total(const jfrf_diff *diff, size_t index)
{
    return JFRF_ITEM(diff, totals, index);
}

const jfrf_vital_change *jfrf_diff_vital(const jfrf_diff *diff, size_t index)
{
    return diff && index < JFRF_VITALS ? &diff->vitals[index] : NULL;
}

const jfrf_wait_change *jfrf_diff_wait(const jfrf_diff *diff, size_t index)
{
    return JFRF_ITEM(diff, waits, index);
}

const jfrf_type_change *jfrf_diff_frame_type(const jfrf_diff *diff, size_t index)
{
    return JFRF_ITEM(diff, frame_types, index);
}

const jfrf_row_change *jfrf_diff_row(const jfrf_diff *diff, size_t index)
{
    return JFRF_ITEM(diff, rows, index);
}

const jfrf_tier_change *jfrf_diff_tier_change(const jfrf_diff *diff, size_t index)
{
    return JFRF_ITEM(diff, tier_changes, index);
}

const jfrf_finding *jfrf_diff_new_finding(const jfrf_diff *diff, size_t index)
{
    return JFRF_ITEM(diff, new_findings, index);
}

const jfrf_finding *jfrf_diff_gone_finding(const jfrf_diff *diff, size_t index)
{
    return JFRF_ITEM(diff, gone_findings, index);
}

void jfrf_diff_free(jfrf_diff *d)
{
    if (!d)
        return;
    jfrf_findings_free(d->findings_before);
    jfrf_findings_free(d->findings_after);
    jfrf_stand_in_release(&d->context, &d->stand_in);
    JFRF_RELEASE(&d->context, d->totals);
    JFRF_RELEASE(&d->context, d->waits);
    JFRF_RELEASE(&d->context, d->frame_types);
    JFRF_RELEASE(&d->context, d->rows);
    JFRF_RELEASE(&d->context, d->tier_changes);
    JFRF_RELEASE(&d->context, d->new_findings);
    JFRF_RELEASE(&d->context, d->gone_findings);
    jfrf_arena_release(&d->context, &d->arena);
    jfrf_owner_free(d);
}
