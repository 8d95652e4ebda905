/* Judges a condition on each input, and gives one verdict. */
#include "analysis/gate/gate.h"

#include "analysis/diff/diff.h"

enum { SHORTEST_WAITING_MS = 5000 };

enum jfrf_answer jfrf_answer(struct jfrf_judging *j, enum jfrf_answer answer, const char *format,
                             ...)
{
    va_list arguments;
    va_start(arguments, format);
    jfrf_vfail(&j->why, JFRF_OK, format, arguments);
    va_end(arguments);
    return answer;
}

static double leaf_percent(const jfrf_profile *profile, jfrf_frame_kind kind)
{
    uint64_t weight = 0;
    JFRF_EACH(share, profile->main->tables.frame_types)
        weight += share->type->kind == kind ? share->self.weight : 0;
    return 100 * jfrf_share(weight, profile->recording.samples.weight);
}

static enum jfrf_answer judge_frames(struct jfrf_judging *j)
{
    const struct jfrf_condition *c = j->condition;
    const jfrf_recording *r = &j->input->recording;
    double weight = (double)j->input->shown.leaves[c->kind].weight,
           percent = 100 * weight / (double)r->samples.weight;
    double start = j->before ? leaf_percent(j->before, c->kind) : 0;
    bool holds = c->test == JFRF_IS_BELOW ? percent < c->limit : percent - start > c->limit;
    if ((!jfrf_records(r, c->kind) && !(holds && c->test == JFRF_IS_ABOVE)) ||
        (j->before && !jfrf_kind_is_comparable(&j->before->recording, r, c->kind)))
        return jfrf_answer(j, JFRF_UNJUDGED, "a writer did not record that frame type");
    if (!holds)
        return JFRF_PASSES;
    if (j->before)
        return jfrf_answer(j, JFRF_HOLDS, "the share went from %s%% to %s%%",
                           jfrf_fixed(start, 1).text, jfrf_fixed(percent, 1).text);
    return jfrf_answer(j, JFRF_HOLDS, "the share is %s%%", jfrf_fixed(percent, 1).text);
}

static enum jfrf_answer judge_share(struct jfrf_judging *j)
{
    if (!j->input->is_in_profile || !j->input->recording.samples.weight)
        return jfrf_answer(j, JFRF_UNJUDGED, "there are no samples");
    if (j->before && !j->before->recording.samples.weight)
        return jfrf_answer(j, JFRF_UNJUDGED, "there are no samples in the earlier profile");
    if (j->before && !jfrf_measure_alike(j->before, j->profile))
        return jfrf_answer(j, JFRF_UNJUDGED, "one side has no samples of the other's kind");
    return j->condition->subject == JFRF_ON_METHODS ? jfrf_judge_methods(j) : judge_frames(j);
}

static enum jfrf_answer judge_findings(struct jfrf_judging *j, const jfrf_findings *f, size_t input)
{
    const struct jfrf_condition *c = j->condition;
    for (size_t rank = 0; rank < jfrf_rule_count; rank++) {
        bool is_named = c->is_any_warning ? jfrf_rules[rank]->is_warning : rank == c->rank;
        if (is_named && jfrf_outcome_of(f, input, rank) == JFRF_RAISED)
            return jfrf_answer(j, JFRF_HOLDS, "it has the finding %s", jfrf_rules[rank]->code);
    }
    const char *why_not_judged = jfrf_why_not_judged(j->profile, j->input);
    bool has_few_samples = jfrf_outcome_of(f, input, jfrf_rule_rank("few-samples")) == JFRF_RAISED;
    /* A service that mostly waits never has many samples, and is judged by its waits. */
    bool has_waits = jfrf_outcome_of(f, input, jfrf_rule_rank("lock-contention")) == JFRF_PASSED &&
                     j->input->recording.duration_ms >= SHORTEST_WAITING_MS;
    if (c->is_any_warning ? !why_not_judged && (!has_few_samples || has_waits)
                          : jfrf_outcome_of(f, input, c->rank) == JFRF_PASSED)
        return JFRF_PASSES;
    if (why_not_judged)
        return jfrf_answer(j, JFRF_UNJUDGED, "%s", why_not_judged);
    const struct jfrf_rule *rule = c->is_any_warning ? NULL : jfrf_rules[c->rank];
    const char *evidence = rule ? jfrf_evidence_for(rule, &j->input->stats) : NULL;
    if (evidence)
        return jfrf_answer(j, JFRF_UNJUDGED, "%s", evidence);
    if (has_few_samples && (!rule || rule->needs & ~(unsigned)JFRF_NEEDS_UNFILTERED))
        return jfrf_answer(j, JFRF_UNJUDGED, "there are fewer than %d CPU samples",
                           JFRF_ENOUGH_SAMPLES);
    return jfrf_answer(j, JFRF_UNJUDGED, "its writer did not record the evidence");
}

static void judge_inputs(struct jfrf_judging *j, const char *text, const jfrf_findings *findings,
                         jfrf_verdict *verdict)
{
    static const char *const verbs[] = {[JFRF_WITHIN_NOISE] = "passes",
                                        [JFRF_UNJUDGED] = "can't be judged",
                                        [JFRF_HOLDS] = "holds"};
    enum jfrf_answer worst = JFRF_PASSES;
    size_t failing = 0;
    jfrf_error reason = {0};
    for (size_t i = 0; i < j->profile->inputs.count; i++) {
        j->input = &j->profile->inputs.items[i];
        const enum jfrf_answer answer =
            j->condition->subject == JFRF_ON_FINDINGS ? judge_findings(j, findings, i)
            : j->condition->subject == JFRF_ON_TOTAL  ? jfrf_judge_total(j)
                                                      : judge_share(j);
        failing += answer >= JFRF_UNJUDGED;
        if (answer > worst)
            jfrf_fail(&reason, JFRF_OK, "%s %s for %s: %s", text, verbs[answer],
                      j->input->recording.name, j->why.message);
        worst = JFRF_MAX(worst, answer);
    }
    if (failing > 1)
        jfrf_fail(&reason, JFRF_OK, "%s (it fails for %zu inputs in all)", reason.message, failing);
    verdict->fails = failing;
    size_t size = JFRF_MIN(strlen(reason.message), sizeof verdict->reason - 1);
    while ((reason.message[size] & 0xC0) == 0x80) /* not inside a character */
        size--;
    memcpy(verdict->reason, reason.message, size);
    verdict->reason[size] = '\0';
}

jfrf_status jfrf_condition_judge(const char *condition, const jfrf_findings *findings,
                                 const jfrf_profile *before, jfrf_verdict *verdict,
                                 jfrf_error *error)
{
    if (!condition || !findings || !verdict || verdict->size < sizeof *verdict)
        return JFRF_MISUSE(error,
                           "it needs a condition, findings, and a verdict with its `size` set");
    struct jfrf_condition c;
    jfrf_status status = jfrf_condition_parse(condition, before, &c, error);
    if (status)
        return status;

    struct jfrf_context context;
    jfrf_context_fork(&context, &findings->context);
    struct jfrf_judging j = {&context, &c, findings->profile,
                             .before = c.test == JFRF_RISES ? before : NULL};
    const bool lacks_detail = jfrf_condition_detail(condition) == JFRF_DETAIL_ALL &&
                              !(jfrf_request_keeps_inputs(&j.profile->request) &&
                                (!j.before || jfrf_request_keeps_inputs(&j.before->request)));
    if (!lacks_detail)
        judge_inputs(&j, condition, findings, verdict);
    jfrf_condition_release(&c);
    return lacks_detail ? JFRF_MISUSE(error, "this condition needs profiles with JFRF_DETAIL_ALL")
                        : jfrf_context_status(&context, error);
}
