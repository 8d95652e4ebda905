#include "analysis/findings.h"

#include "jvm/settings.h"

size_t jfrf_rule_rank(const char *code)
{
    size_t rank = 0;
    while (rank < jfrf_rule_count && !jfrf_equal(jfrf_rules[rank]->code, code))
        rank++;
    return rank;
}

const char *jfrf_finding_code(size_t index)
{
    return index < jfrf_rule_count ? jfrf_rules[index]->code : NULL;
}

size_t jfrf_count_outcomes(const jfrf_findings *findings, size_t rank, enum jfrf_outcome outcome)
{
    size_t count = 0;
    for (size_t input = 0; input < findings->profile->inputs.count; input++)
        count += jfrf_outcome_of(findings, input, rank) == outcome;
    return count;
}

const char *jfrf_why_not_judged(const struct jfrf_profile *profile,
                                const struct jfrf_input_summary *input)
{
    if (!jfrf_request_wants_samples(&profile->request))
        return "the samples were not read";
    if (jfrf_profile_is_selected(profile))
        return "a filter other than --from and --to is set";
    if (jfrf_input_lacks(input, JFRF_PROFILE_CPU))
        return "the CPU samples were not kept";
    return NULL;
}

static unsigned needs_met(const struct jfrf_rule_input *c)
{
    if (!jfrf_request_wants_samples(&c->profile->request) || jfrf_profile_is_selected(c->profile))
        return 0;
    unsigned met = JFRF_NEEDS_UNFILTERED;
    if (!jfrf_input_lacks(c->input, JFRF_PROFILE_CPU))
        met |= JFRF_NEEDS_CPU_COUNTED;
    if (c->samples >= JFRF_ENOUGH_SAMPLES)
        met |= JFRF_NEEDS_CPU_SAMPLES | (jfrf_cpu_has_tiers(c->cpu) ? JFRF_NEEDS_TIERS : 0U);
    return met;
}

const char *jfrf_event_lacked_by(const struct jfrf_rule *rule, const jfrf_stats *stats,
                                 const struct jfrf_symbols *symbols)
{
    for (const char *const *event = rule->events; event && *event; event++)
        if (jfrf_event_is_off(stats, symbols, *event))
            return *event;
    return NULL;
}

static enum jfrf_outcome apply_rule(struct jfrf_rule_input *c, const struct jfrf_rule *rule,
                                    unsigned met)
{
    size_t before = c->raised.count;
    c->rule = rule;
    bool is_judged = !(rule->needs & ~met) && rule->apply(c) &&
                     !jfrf_event_lacked_by(rule, c->stats, &c->profile->symbols);
    return c->raised.count > before ? JFRF_RAISED : is_judged ? JFRF_PASSED : JFRF_NOT_JUDGED;
}

static const struct jfrf_rule_finding *cause_of(const struct jfrf_rule_input *c,
                                                const struct jfrf_rule_finding *symptom)
{
    for (const struct jfrf_rule_finding *cause = c->raised.items; cause < symptom; cause++) {
        if (cause->explains && jfrf_equal(cause->explains, symptom->rule->code))
            return cause;
        if (symptom->cause && jfrf_equal(symptom->cause, cause->rule->code))
            return cause;
        for (const char *const *code = cause->rule->explains; code && *code && !cause->stands_alone;
             code++)
            if (jfrf_equal(*code, symptom->rule->code))
                return cause;
    }
    return NULL;
}

static const struct jfrf_rule_finding *root_of(const struct jfrf_rule_input *c,
                                               const struct jfrf_rule_finding *raised)
{
    for (const struct jfrf_rule_finding *cause; (cause = cause_of(c, raised));)
        raised = cause;
    return raised;
}

static struct jfrf_finding_group *group_for(struct jfrf_findings *f, struct jfrf_rule_input *c,
                                            const struct jfrf_rule_finding *raised)
{
    const char *key = jfrf_phrase(c, "%s %s", raised->rule->code, raised->subject);
    size_t id = jfrf_intern(&f->context, &f->group_keys, key, strlen(key));
    if (!id || !JFRF_EXTEND(&f->context, f->groups, id))
        return NULL;
    return &f->groups.items[id - 1];
}

static void add_raised(struct jfrf_findings *f, struct jfrf_rule_input *c,
                       const struct jfrf_rule_finding *raised)
{
    const char *input = c->input->recording.name;
    struct jfrf_finding_group *group = group_for(f, c, raised);
    if (!group)
        return;
    if (!group->inputs.count || group->inputs.items[group->inputs.count - 1] != input)
        (void)JFRF_PUSH(&f->context, group->inputs, input);
    if (group->worst_input &&
        (raised->cost < group->cost ||
         (raised->cost == group->cost && strcmp(input, group->worst_input) >= 0)))
        return;
    group->finding = (jfrf_finding){raised->rule->code, raised->rule->is_warning, raised->message,
                                    .advice = raised->advice, .figures = raised->figures};
    group->finding.view = raised->view;
    while (raised->figures && raised->figures[group->finding.figure_count].name)
        group->finding.figure_count++;
    group->subject = raised->subject;
    group->rank = jfrf_rule_rank(raised->rule->code);
    group->cost = raised->cost;
    group->worst_input = input;
    group->methods.count = group->symptoms.count = 0;
    JFRF_EACH(other, c->raised) {
        if (root_of(c, other) != raised)
            continue;
        if (other->is_about_method &&
            (!group->methods.count || !jfrf_equal(group->methods.items[0], other->subject)))
            (void)JFRF_PUSH(&f->context, group->methods, other->subject);
        if (other != raised && !other->rule->is_moot_as_symptom)
            (void)JFRF_PUSH(&f->context, group->symptoms,
                            jfrf_phrase(c, "%s: %s", other->rule->code, other->message));
    }
}

static void judge_input(struct jfrf_findings *f, const struct jfrf_input_summary *input)
{
    static const struct jfrf_rule not_judged = {.code = "not-judged"};
    struct jfrf_rule_input c = {&f->context,
                                &f->arena,
                                f->profile,
                                input,
                                &input->stats,
                                &input->cpu,
                                .samples = input->cpu.measure.with_stack.count};
    const unsigned met = needs_met(&c);
    for (size_t rank = 0; rank < jfrf_rule_count; rank++)
        (void)JFRF_PUSH(&f->context, f->outcomes, apply_rule(&c, jfrf_rules[rank], met));
    const char *why = jfrf_why_not_judged(f->profile, input);
    if (why) {
        c.rule = &not_judged;
        const struct jfrf_rule_finding finding = {
            .message = jfrf_phrase(&c, "%s were not judged, since %s.",
                                   met ? "Some findings" : "Findings", why),
        };
        jfrf_raise(&c, finding);
    }
    JFRF_EACH(raised, c.raised)
        if (!cause_of(&c, raised))
            add_raised(f, &c, raised);
    JFRF_RELEASE(&f->context, c.raised);
}

/* Notes keep the order of their rules. */
static int by_importance(const void *a, const void *b)
{
    const struct jfrf_finding_group *x = a, *y = b;
    if (x->finding.is_warning != y->finding.is_warning)
        return x->finding.is_warning ? -1 : 1;
    if (x->finding.is_warning) {
        enum jfrf_urgency of_x = jfrf_rules[x->rank]->urgency, of_y = jfrf_rules[y->rank]->urgency;
        if (of_x != of_y)
            return JFRF_ORDER(of_x, of_y);
        if (of_x != JFRF_DOUBT && x->cost != y->cost)
            return JFRF_ORDER(y->cost, x->cost);
    }
    if (x->rank != y->rank)
        return JFRF_ORDER(x->rank, y->rank);
    return x->cost != y->cost ? JFRF_ORDER(y->cost, x->cost) : strcmp(x->subject, y->subject);
}

static const char *const *null_terminated(struct jfrf_findings *f, jfrf_texts *texts)
{
    if (JFRF_PUSH(&f->context, *texts, NULL))
        texts->count--;
    return texts->items;
}

static const char *scope_of(struct jfrf_findings *f, const struct jfrf_finding_group *group)
{
    enum { INPUTS_NAMED = 5 };
    const size_t count = group->inputs.count, all = f->profile->inputs.count;
    if (all <= 1 || (!group->finding.is_warning && count >= all))
        return "";
    struct jfrf_buffer text = {.context = &f->context};
    jfrf_putf(&text, "In %s of %s inputs: ", jfrf_grouped(count).text, jfrf_grouped(all).text);
    for (size_t i = 0; i < count && i <= INPUTS_NAMED; i++)
        jfrf_putf(&text, "%s%s", i ? ", " : "", i < INPUTS_NAMED ? group->inputs.items[i] : "...");
    const char *scope = jfrf_arena_copy(&f->context, &f->arena, text.items, text.count);
    jfrf_buffer_release(&text);
    return scope;
}

jfrf_status jfrf_findings_new(const jfrf_profile *profile, jfrf_findings **findings,
                              jfrf_error *error)
{
    if (!profile || !findings)
        return JFRF_MISUSE(error, "`profile` or `findings` is null");
    struct jfrf_findings *f = *findings = jfrf_owner_new(&profile->context, sizeof *f);
    if (!f)
        return jfrf_fail_memory(error);
    f->profile = profile;

    JFRF_EACH(input, profile->inputs)
        judge_input(f, input);
    JFRF_EACH(group, f->groups) {
        group->finding.methods = null_terminated(f, &group->methods);
        group->finding.inputs = null_terminated(f, &group->inputs);
        group->finding.symptoms = null_terminated(f, &group->symptoms);
        group->finding.scope = scope_of(f, group);
    }
    jfrf_account_for_time(&f->account, profile, &f->context, &f->arena);
    jfrf_status status = jfrf_context_status(&f->context, error);
    if (status) {
        jfrf_findings_free(f);
        *findings = NULL;
    } else {
        JFRF_SORT(f->groups, by_importance);
    }
    return status;
}

const jfrf_finding *jfrf_findings_at(const jfrf_findings *findings, size_t index)
{
    return findings && index < findings->groups.count ? &findings->groups.items[index].finding
                                                      : NULL;
}

const jfrf_vitals *jfrf_findings_vitals(const jfrf_findings *findings)
{
    return findings ? &findings->account.vitals : NULL;
}

const jfrf_pool_time *jfrf_findings_pool(const jfrf_findings *findings, size_t index)
{
    return JFRF_ITEM(findings, account.pools, index);
}

const jfrf_wait *jfrf_findings_wait(const jfrf_findings *findings, size_t index)
{
    return JFRF_ITEM(findings, account.waits, index);
}

const jfrf_endpoint *jfrf_findings_endpoint(const jfrf_findings *findings, size_t index)
{
    return JFRF_ITEM(findings, account.endpoints, index);
}

void jfrf_findings_free(jfrf_findings *f)
{
    if (!f)
        return;
    JFRF_EACH(group, f->groups) {
        JFRF_RELEASE(&f->context, group->methods);
        JFRF_RELEASE(&f->context, group->inputs);
        JFRF_RELEASE(&f->context, group->symptoms);
    }
    JFRF_RELEASE(&f->context, f->groups);
    JFRF_RELEASE(&f->context, f->outcomes);
    JFRF_RELEASE(&f->context, f->account.pools);
    JFRF_RELEASE(&f->context, f->account.waits);
    JFRF_RELEASE(&f->context, f->account.endpoints);
    jfrf_interned_release(&f->context, &f->group_keys);
    jfrf_arena_release(&f->context, &f->arena);
    jfrf_owner_free(f);
}
