#ifndef JFRF_ANALYSIS_FINDINGS_H
#define JFRF_ANALYSIS_FINDINGS_H

#include "analysis/rule.h"

#include <jfrframes/analysis.h>

/* One input's outcome, with a bit for each of jfrf_rules. Symptoms count as raised. */
struct jfrf_outcome {
    uint32_t raised, judged;
};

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
    const char *why_not_judged; /* or NULL */
    JFRF_ARRAY(struct jfrf_finding_group) groups;
    JFRF_ARRAY(struct jfrf_outcome) outcomes; /* by input */
    struct jfrf_interned group_keys;
    struct jfrf_arena arena;
};

/* The place of a code in jfrf_rules, or jfrf_rule_count. */
size_t jfrf_rule_rank(const char *code);

#endif
