#include "analysis/rule.h"

/* Each names a file in rules/. Warnings come first, and causes before their symptoms. */
#define RULES(X)                                                                                   \
    X(jit_disabled)                                                                                \
    X(c1_only)                                                                                     \
    X(code_cache)                                                                                  \
    X(recompilation)                                                                               \
    X(huge_method)                                                                                 \
    X(warm_up)                                                                                     \
    X(interpreted_hot_method)                                                                      \
    X(gc_pauses)                                                                                   \
    X(cpu_throttled)                                                                               \
    X(unsampled_cpu)                                                                               \
    X(truncated_stacks)                                                                            \
    X(idle)                                                                                        \
    X(few_samples)                                                                                 \
    X(lost_samples)                                                                                \
    X(failed_walks)                                                                                \
    X(unrecorded_types)

#define DECLARATION(name) extern const struct jfrf_rule jfrf_##name##_rule;
#define ADDRESS(name) &jfrf_##name##_rule,

RULES(DECLARATION)

const struct jfrf_rule *const jfrf_rules[] = {RULES(ADDRESS)};

// NOLINTBEGIN(bugprone-sizeof-expression)
const size_t jfrf_rule_count = JFRF_COUNT(jfrf_rules);

_Static_assert(JFRF_COUNT(jfrf_rules) < 32, "each has a bit, and so has not-judged");
// NOLINTEND(bugprone-sizeof-expression)
