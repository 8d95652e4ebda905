#include "analysis/tiers.h"

/* Healthy runs are up to 3% interpreted. Without more than that, recompiling costs little. */
static const double least_interpreted = 0.1;

/* Starting up invalidates a handful of compilations, and HotSpot gives up on a speculation after a
 * few failures. So only dozens, at a steady rate, are a storm. */
static bool is_storm(const struct jfrf_rule_input *c, uint64_t count, uint64_t least)
{
    return count >= least && (double)count >= jfrf_seconds(c);
}

struct invalidations {
    uint64_t count;
    const char *commonest;
};

/* By HotSpot's words for a compilation that was out of date before it was finished. */
static struct invalidations count_invalidations(const struct jfrf_rule_input *c)
{
    const jfrf_counts *failures = jfrf_stat_counts(c->stats, "jit.failures");
    struct invalidations found = {0};
    JFRF_EACH(failure, *failures) {
        const char *message = jfrf_name_of(c, failure->key.number);
        if (strstr(message, "call site target change") || strstr(message, "dependenc") ||
            strstr(message, "concurrent class loading") || strstr(message, "Jvmti state change") ||
            strstr(message, "redefined")) {
            found.count += failure->amount.count;
            found.commonest = found.commonest ? found.commonest : message;
        }
    }
    return found;
}

/* Most invalidations leave no event, and profilers write none. But a method that is both compiled
 * and interpreted all through a run must be going back and forth. */
static const struct jfrf_hot_method *find_alternating(const struct jfrf_rule_input *c)
{
    size_t slices = c->cpu->slice_count;
    JFRF_EACH_HOT_METHOD(hot, c) {
        double share = jfrf_share(hot->interpreted, hot->self);
        if (jfrf_share(hot->interpreted, c->samples) >= least_interpreted && share >= 0.2 &&
            share < 0.9 && slices >= 4 && (size_t)__builtin_popcount(hot->slices) * 5 >= slices * 4)
            return hot;
    }
    return NULL;
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_cpu_summary *cpu = c->cpu;

    if (jfrf_interpreted_between(cpu, cpu->slice_count / 2, cpu->slice_count) < least_interpreted)
        return true;

    const struct jfrf_hot_method *alternating = find_alternating(c);
    uint32_t method = alternating ? alternating->method : cpu->hot_methods[0].method;
    const struct invalidations invalidated = count_invalidations(c);
    const jfrf_counts *deoptimizations = jfrf_stat_counts(c->stats, "jit.deoptimizations");
    const struct jfrf_count *commonest = deoptimizations->items;
    const char *sign;
    if (is_storm(c, invalidated.count, 20)) {
        sign = jfrf_phrase(c, "%s compilations were out of date before they finished (\"%s\")",
                           jfrf_grouped(invalidated.count).text, invalidated.commonest);
    } else if (deoptimizations->count && is_storm(c, commonest->amount.count, 50)) {
        method = commonest->key.symbol;
        sign = jfrf_phrase(c, "there were %s deoptimizations for \"%s\"",
                           jfrf_grouped(commonest->amount.count).text,
                           jfrf_name_of(c, commonest->key.number));
    } else if (alternating) {
        sign = "one is both compiled and interpreted all through the run";
    } else {
        return true;
    }
    const char *name = jfrf_method_phrase(c, method);
    const struct jfrf_rule_finding finding = {
        .subject = name,
        .is_about_method = true,
        .cost = jfrf_interpreted_share(c),
        .figures = JFRF_FIGURES(
            {"interpreted_share", jfrf_interpreted_share(c)},
            {"invalidated_compilations", (double)invalidated.count},
            {"deoptimizations", (double)jfrf_stat_sum(c, "jit.deoptimizations").count}),
        .message = jfrf_phrase(c,
                               "Methods are thrown back to the interpreter again and again: %s. %s "
                               "of the samples are interpreted, and %s is hit hardest.",
                               sign, jfrf_percent(jfrf_interpreted_share(c)).text, name),
        .advice = "Look for call sites that are retargeted, classes that are loaded or redefined "
                  "without end, and agents that retransform. -XX:+PrintCompilation shows each "
                  "method that is \"made not entrant\".",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_recompilation_rule = {
    .code = "recompilation",
    .is_warning = true,
    .needs = JFRF_NEEDS_TIERS,
    .apply = apply,
    .explains = JFRF_WORDS("interpreted-hot-method", "unsampled-cpu"),
};
