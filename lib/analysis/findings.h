#ifndef JFRF_ANALYSIS_FINDINGS_H
#define JFRF_ANALYSIS_FINDINGS_H

#include "analysis/account.h"
#include "analysis/rule.h"

#include <jfrframes/analysis.h>

/* Of one rule on one input. A symptom counts as raised. */
enum jfrf_outcome { JFRF_NOT_JUDGED, JFRF_PASSED, JFRF_RAISED };

/* The findings of one rule about one subject, in all inputs. */
struct jfrf_finding_group {
    jfrf_finding finding;
    const char *subject;
    size_t rank; /* the rule's place in jfrf_rules */
    double cost;
    const char *worst_input;
    jfrf_texts methods, inputs, symptoms;
};

struct jfrf_findings {
    struct jfrf_context context;
    const struct jfrf_profile *profile;

    JFRF_ARRAY(struct jfrf_finding_group) groups;
    JFRF_ARRAY(enum jfrf_outcome) outcomes; /* by input, and then by rule */
    struct jfrf_interned group_keys;
    struct jfrf_arena arena;

    struct jfrf_account account;
};

/* The place of a code in jfrf_rules, or jfrf_rule_count. */
size_t jfrf_rule_rank(const char *code);

/* For a warning: the note `not-judged` has no rule. */
static inline const struct jfrf_rule *jfrf_rule_of(const jfrf_finding *warning)
{
    return jfrf_rules[jfrf_rule_rank(warning->code)];
}

static inline enum jfrf_outcome jfrf_outcome_of(const jfrf_findings *findings, size_t input,
                                                size_t rank)
{
    return findings->outcomes.items[input * jfrf_rule_count + rank];
}

/* The number of inputs on which a rule had this outcome. */
size_t jfrf_count_outcomes(const jfrf_findings *findings, size_t rank, enum jfrf_outcome outcome);

/* The first of a rule's events that was switched off, or NULL. */
const char *jfrf_event_lacked_by(const struct jfrf_rule *rule, const jfrf_stats *stats,
                                 const struct jfrf_symbols *symbols);

/* Why an input's CPU samples can't be judged, or NULL. */
const char *jfrf_why_not_judged(const struct jfrf_profile *profile,
                                const struct jfrf_input_summary *input);

#endif
