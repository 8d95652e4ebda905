#include "analysis/rule.h"

/* Healthy runs are up to 3% interpreted. Without more than that, recompiling costs little. */
static const double least_interpreted = 0.1;

/* Starting up invalidates a handful of compilations, and HotSpot gives up on a speculation after a
 * few failures. So only dozens, at a steady rate, are a storm. */
static bool is_storm(const struct jfrf_rule_input *c, uint64_t count, uint64_t least)
{
    return count >= least && (double)count >= jfrf_seconds(c);
}

/* Most invalidations leave no event, and profilers write none. But a method that is both compiled
 * and interpreted all through a run must be going back and forth. */
static const struct jfrf_hot_method *find_alternating(const struct jfrf_rule_input *c)
{
    size_t slices = c->evidence->slice_count;
    JFRF_EACH_SUSPECT(s, c) {
        double share = jfrf_share(s->interpreted, s->self);
        if (jfrf_share(s->interpreted, c->samples) >= least_interpreted && share >= 0.2 &&
            share < 0.9 && slices >= 4 && (size_t)__builtin_popcount(s->slices) * 5 >= slices * 4)
            return s;
    }
    return NULL;
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_cpu_summary *e = c->evidence;
    const struct jfrf_symbols *symbols = &c->profile->symbols;
    if (jfrf_interpreted_between(e, e->slice_count / 2, e->slice_count) < least_interpreted)
        return true;

    const struct jfrf_hot_method *alternating = find_alternating(c);
    uint32_t method = alternating ? alternating->method : e->suspects[0].method;
    const char *sign;
    if (is_storm(c, e->invalidated_compilations, 20)) {
        sign = jfrf_phrase(c, "%s compilations were out of date before they finished (\"%s\")",
                           jfrf_grouped(e->invalidated_compilations).text,
                           jfrf_name_at(symbols, e->failure.detail));
    } else if (is_storm(c, e->deoptimized.count, 50)) {
        method = e->deoptimized.symbol;
        sign = jfrf_phrase(c, "there were %s deoptimizations for \"%s\"",
                           jfrf_grouped(e->deoptimized.count).text,
                           jfrf_name_at(symbols, e->deoptimized.detail));
    } else if (alternating) {
        sign = "one is both compiled and interpreted all through the run";
    } else {
        return true;
    }
    const char *name = jfrf_method_phrase(c, method);
    return jfrf_raise(
        c, (struct jfrf_rule_finding){
               .subject = name,
               .is_about_method = true,
               .cost = jfrf_interpreted_share(c),
               .message = jfrf_phrase(c,
                                      "Methods are thrown back to the interpreter again and again: "
                                      "%s. %s of the samples are "
                                      "interpreted, and %s is hit hardest.",
                                      sign, jfrf_percent(jfrf_interpreted_share(c)).text, name),
               .advice = "Look for call sites that are retargeted, classes that are loaded or "
                         "redefined without end, and "
                         "agents that retransform. -XX:+PrintCompilation shows each method that is "
                         "\"made not entrant\".",
           });
}

const struct jfrf_rule jfrf_recompilation_rule = {"recompilation", true, JFRF_NEEDS_TIERS, apply,
                                                  "interpreted-hot-method unsampled-cpu"};
