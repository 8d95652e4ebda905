#include "analysis/tiers.h"

static bool apply(struct jfrf_rule_input *c)
{
    bool stops_at_interpreter = jfrf_stat_or(c->stats, "flags.TieredStopAtLevel", 4) == 0;
    if (jfrf_stat_or(c->stats, "flags.UseCompiler", true) && !stops_at_interpreter)
        return jfrf_knows_flags(c);
    const struct jfrf_rule_finding finding = {
        .cost = 1,
        .view.profile = JFRF_PROFILE_CPU,
        .figures = JFRF_FIGURES({"interpreted_share", c->samples && jfrf_cpu_has_tiers(c->cpu)
                                                          ? jfrf_interpreted_share(c)
                                                          : -1}),
        .message = jfrf_phrase(c,
                               "The JIT compiler is turned off (%s), so all Java code is "
                               "interpreted, often ten or more times slower.",
                               stops_at_interpreter ? "-XX:TieredStopAtLevel=0"
                                                    : "-Xint or -XX:-UseCompiler"),
        .advice = "Remove the flag. Look in JAVA_TOOL_OPTIONS and JDK_JAVA_OPTIONS too.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_jit_disabled_rule = {
    .code = "jit-disabled",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .explains = JFRF_WORDS("code-cache", "recompilation", "huge-method", "interpreted-hot-method"),
};
