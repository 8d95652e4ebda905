#include "analysis/tiers.h"
#include "profile/class_lookup.h"

enum { C2_TIER = 4 };

/* From Java 9, the flag makes HotSpot act as its client VM, unless another chooses the compilers.
 * It then profiles nothing in the interpreter, but only the JVM's own recorder writes that. */
static bool acts_as_client(const struct jfrf_rule_input *c)
{
    if (!jfrf_stat_or(c->stats, "flags.NeverActAsServerClassMachine", false))
        return false;
    if (jfrf_stat(c->stats, "flags.ProfileInterpreter"))
        return !jfrf_stat_or(c->stats, "flags.ProfileInterpreter", true);
    return jfrf_java_release(c->input->recording.jvm) >= 9 &&
           !jfrf_stat(c->stats, "flags.TieredCompilation") &&
           !jfrf_stat(c->stats, "flags.TieredStopAtLevel") &&
           !jfrf_stat(c->stats, "flags.quick_only");
}

static bool apply(struct jfrf_rule_input *c)
{
    int64_t top = jfrf_stat_or(c->stats, "flags.TieredStopAtLevel", C2_TIER);
    if (top < 1 || !jfrf_stat_or(c->stats, "flags.UseCompiler", true))
        return jfrf_knows_flags(c);
    const char *flag = jfrf_stat_or(c->stats, "flags.quick_only", false)
                           ? "-XX:CompilationMode=quick-only"
                       : acts_as_client(c) ? "-XX:+NeverActAsServerClassMachine"
                                           : NULL;
    if (flag)
        top = 1;
    else if (top < C2_TIER && jfrf_stat_or(c->stats, "flags.TieredCompilation", true))
        flag = jfrf_phrase(c, "-XX:TieredStopAtLevel=%d", (int)top);
    else
        return jfrf_knows_flags(c);
    const struct jfrf_rule_finding finding = {
        .cost = 0.5,
        .view.profile = JFRF_PROFILE_CPU,
        .figures = JFRF_FIGURES({"top_tier", (double)top}),
        .message = jfrf_phrase(c,
                               "Compilation stops at tier %d (%s), so the optimizing compiler "
                               "never runs, and hot code can take twice as long or more.",
                               (int)top, flag),
        .advice = "Remove the flag from anything that runs for long. IDEs and build tools add it "
                  "for a quicker start.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_c1_only_rule = {
    .code = "c1-only",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
