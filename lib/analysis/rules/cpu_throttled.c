#include "analysis/rule.h"

/* A burst throttles the odd period of any container. One in five delays ordinary requests. */
static const double least_share = 0.2;

/* Two seconds, at the usual 100 ms. */
enum { FEWEST_PERIODS = 20 };

static int64_t growth(const struct jfrf_rule_input *c, const char *first, const char *last)
{
    return jfrf_stat_or(c->stats, last, 0) - jfrf_stat_or(c->stats, first, 0);
}

static bool apply(struct jfrf_rule_input *c)
{
    int64_t periods = growth(c, "cpu.first_slices", "cpu.last_slices");
    int64_t throttled = growth(c, "cpu.first_throttled", "cpu.last_throttled");
    if (periods < FEWEST_PERIODS) /* without a quota, the kernel counts no periods at all */
        return jfrf_stat_or(c->stats, "cpu.last_slices", -1) == 0;
    double share = (double)throttled / (double)periods, allowed = c->input->recording.cores_allowed;
    if (share < least_share)
        return true;
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .figures =
            JFRF_FIGURES({"share", share}, {"periods", (double)periods},
                         {"throttled_periods", (double)throttled}, {"allowed_cores", allowed}),
        .message =
            jfrf_phrase(c,
                        "The container is throttled: its quota%s stopped all of the JVM's threads "
                        "in %s of %s periods (%s).",
                        allowed > 0 ? jfrf_phrase(c, " of %s core%s", jfrf_trimmed(allowed).text,
                                                  allowed == 1 ? "" : "s")
                                    : "",
                        jfrf_grouped((uint64_t)throttled).text,
                        jfrf_grouped((uint64_t)periods).text, jfrf_percent(share).text),
        .advice = "Raise the CPU limit, or run fewer threads at once (-XX:ActiveProcessorCount).",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_cpu_throttled_rule = {
    .code = "cpu-throttled",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
