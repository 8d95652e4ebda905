#include "analysis/rule.h"

extern const struct jfrf_rule jfrf_jit_disabled_rule, jfrf_c1_only_rule, jfrf_code_cache_rule,
    jfrf_recompilation_rule, jfrf_huge_method_rule, jfrf_warm_up_rule,
    jfrf_interpreted_hot_method_rule, jfrf_gc_pauses_rule, jfrf_cpu_throttled_rule,
    jfrf_unsampled_cpu_rule, jfrf_truncated_stacks_rule, jfrf_idle_rule, jfrf_few_samples_rule,
    jfrf_lost_samples_rule, jfrf_failed_walks_rule, jfrf_unrecorded_types_rule;

const struct jfrf_rule *const jfrf_rules[] = {
    &jfrf_jit_disabled_rule,
    &jfrf_c1_only_rule,
    &jfrf_code_cache_rule,
    &jfrf_recompilation_rule,
    &jfrf_huge_method_rule,
    &jfrf_warm_up_rule,
    &jfrf_interpreted_hot_method_rule,
    &jfrf_gc_pauses_rule,
    &jfrf_cpu_throttled_rule,
    &jfrf_unsampled_cpu_rule,
    &jfrf_truncated_stacks_rule,
    &jfrf_idle_rule,
    &jfrf_few_samples_rule,
    &jfrf_lost_samples_rule,
    &jfrf_failed_walks_rule,
    &jfrf_unrecorded_types_rule,
};

const size_t jfrf_rule_count = JFRF_COUNT(jfrf_rules); // NOLINT(bugprone-sizeof-expression)
