/* The conditions of --fail-on. */
#include "analysis/diff.h"
#include "base/unicode.h"

struct condition {
    enum { SHARE_ABOVE, SHARE_BELOW, SHARE_RISES, FINDINGS } form;
    jfrf_frame_kind kind;
    double percent;
    size_t rank; /* of the one rule that it names */
    bool is_any_warning;
};

static bool parse_kind(const char **text, jfrf_frame_kind *kind)
{
    for (*kind = 0; *kind < JFRF_FRAME_KINDS; ++*kind) {
        const char *id = jfrf_frame_type_of_kind(*kind)->id, *pos = *text;
        for (; *id && *id == jfrf_ascii_upper(*pos); id++)
            pos++;
        if (!*id) {
            *text = pos + strspn(pos, " ");
            return true;
        }
    }
    return false;
}

static bool parse_share(const char *text, struct condition *c)
{
    if (!parse_kind(&text, &c->kind) || (*text != '>' && *text != '<'))
        return false;
    c->form = *text++ == '>' ? SHARE_ABOVE : SHARE_BELOW;
    text += strspn(text, " ");
    if (c->form == SHARE_ABOVE && *text == '+') {
        c->form = SHARE_RISES;
        text++;
    }
    return jfrf_parse_number(&text, &c->percent) && c->percent <= 100 && !text[*text == '%'];
}

static jfrf_status parse(const char *text, bool has_before, struct condition *c, jfrf_error *error)
{
    *c = (struct condition){FINDINGS, .rank = jfrf_rule_rank(text),
                            .is_any_warning = jfrf_equal(text, "warning")};
    if (!c->is_any_warning && c->rank == jfrf_rule_count && !parse_share(text, c))
        return jfrf_fail(
            error, JFRF_INVALID_ARGUMENT,
            "--fail-on '%.80s' is not a condition. Valid ones are 'INTERPRETED>20', "
            "'INLINED<10', with diff 'INTERPRETED>+5', warning, or a finding's code, which "
            "'jfrframes --list fail-on' shows",
            text);
    if (c->form == SHARE_RISES && !has_before)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "--fail-on '%s' needs diff, to have something to rise from. "
                         "A valid one here is 'INTERPRETED>20'",
                         text);
    return JFRF_OK;
}

jfrf_status jfrf_condition_check(const char *condition, bool has_before, jfrf_error *error)
{
    struct condition parsed;
    return condition ? parse(condition, has_before, &parsed, error)
                     : JFRF_MISUSE(error, "`condition` is null");
}

enum answer { PASSES, UNJUDGED, HOLDS };

enum { SHORTEST_WAITING_MS = 5000 };

static double leaf_percent(const jfrf_profile *profile, jfrf_frame_kind kind)
{
    uint64_t weight = 0;
    JFRF_EACH(share, profile->main->tables.frame_types)
        weight += share->type->kind == kind ? share->self.weight : 0;
    return 100 * jfrf_share(weight, profile->recording.samples.weight);
}

static enum answer judge_share(const struct condition *c, const jfrf_profile *profile,
                               const struct jfrf_input_summary *input, const jfrf_profile *before,
                               jfrf_error *why)
{
    const jfrf_recording *r = &input->recording;
    if (!input->is_in_profile || !r->samples.weight ||
        (c->form == SHARE_RISES && !before->recording.samples.weight)) {
        jfrf_fail(why, JFRF_OK, "there are no samples%s",
                  r->samples.weight && input->is_in_profile ? " in the earlier profile" : "");
        return UNJUDGED;
    }
    if (c->form == SHARE_RISES && !jfrf_measure_alike(before, profile)) {
        jfrf_fail(why, JFRF_OK, "one side has no samples of the other's kind");
        return UNJUDGED;
    }
    double weight = (double)input->shown.leaves[c->kind].weight,
           percent = 100 * weight / (double)r->samples.weight;
    double start = c->form == SHARE_RISES ? leaf_percent(before, c->kind) : 0;
    bool holds = c->form == SHARE_BELOW ? percent < c->percent : percent - start > c->percent;
    if ((!jfrf_records(r, c->kind) && !(holds && c->form == SHARE_ABOVE)) ||
        (c->form == SHARE_RISES && !jfrf_kind_is_comparable(&before->recording, r, c->kind))) {
        jfrf_fail(why, JFRF_OK, "a writer did not record that frame type");
        return UNJUDGED;
    }
    if (c->form == SHARE_RISES)
        jfrf_fail(why, JFRF_OK, "the share went from %s%% to %s%%", jfrf_fixed(start, 1).text,
                  jfrf_fixed(percent, 1).text);
    else
        jfrf_fail(why, JFRF_OK, "the share is %s%%", jfrf_fixed(percent, 1).text);
    return holds ? HOLDS : PASSES;
}

static enum answer judge_findings(const struct condition *c, const jfrf_findings *f, size_t input,
                                  jfrf_error *why)
{
    for (size_t rank = 0; rank < jfrf_rule_count; rank++) {
        bool is_named = c->is_any_warning ? jfrf_rules[rank]->is_warning : rank == c->rank;
        if (is_named && jfrf_outcome_of(f, input, rank) == JFRF_RAISED) {
            jfrf_fail(why, JFRF_OK, "it has the finding %s", jfrf_rules[rank]->code);
            return HOLDS;
        }
    }
    const char *why_not_judged = jfrf_why_not_judged(f->profile, &f->profile->inputs.items[input]);
    bool has_few_samples = jfrf_outcome_of(f, input, jfrf_rule_rank("few-samples")) == JFRF_RAISED;
    /* A service that mostly waits never has many samples, and is judged by its waits. */
    bool has_waits = jfrf_outcome_of(f, input, jfrf_rule_rank("lock-contention")) == JFRF_PASSED &&
                     f->profile->inputs.items[input].recording.duration_ms >= SHORTEST_WAITING_MS;
    if (c->is_any_warning ? !why_not_judged && (!has_few_samples || has_waits)
                          : jfrf_outcome_of(f, input, c->rank) == JFRF_PASSED)
        return PASSES;
    if (why_not_judged)
        jfrf_fail(why, JFRF_OK, "%s", why_not_judged);
    else if (has_few_samples)
        jfrf_fail(why, JFRF_OK, "there are fewer than %d CPU samples", JFRF_ENOUGH_SAMPLES);
    else
        jfrf_fail(why, JFRF_OK, "its writer did not record the evidence");
    return UNJUDGED;
}

jfrf_status jfrf_condition_judge(const char *condition, const jfrf_findings *findings,
                                 const jfrf_profile *before, jfrf_verdict *verdict,
                                 jfrf_error *error)
{
    if (!condition || !findings || !verdict || verdict->size < sizeof *verdict)
        return JFRF_MISUSE(error,
                           "it needs a condition, findings, and a verdict with its `size` set");
    struct condition c;
    jfrf_status status = parse(condition, before, &c, error);
    if (status)
        return status;

    enum answer worst = PASSES;
    size_t failing = 0;
    jfrf_error reason = {0}, why;
    for (size_t i = 0; i < findings->profile->inputs.count; i++) {
        const struct jfrf_input_summary *input = &findings->profile->inputs.items[i];
        enum answer answer = c.form == FINDINGS
                                 ? judge_findings(&c, findings, i, &why)
                                 : judge_share(&c, findings->profile, input, before, &why);
        failing += answer != PASSES;
        if (answer > worst)
            jfrf_fail(&reason, JFRF_OK, "%s %s for %s: %s", condition,
                      answer == HOLDS ? "holds" : "can't be judged", input->recording.name,
                      why.message);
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
    return JFRF_OK;
}
