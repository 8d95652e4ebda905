#include "analysis/rule.h"

/* A burst throttles the odd period of any container. One in five delays ordinary requests. */
static const double least_share = 0.2;

/* Two seconds, at the usual 100 ms. */
enum { FEWEST_PERIODS = 20 };

static int64_t growth(const struct jfrf_rule_input *c, enum jfrf_fact first, enum jfrf_fact last)
{
    return jfrf_fact_or(c->facts, last, 0) - jfrf_fact_or(c->facts, first, 0);
}

static bool apply(struct jfrf_rule_input *c)
{
    int64_t periods = growth(c, JFRF_FACT_FIRST_SLICES, JFRF_FACT_LAST_SLICES);
    int64_t throttled = growth(c, JFRF_FACT_FIRST_THROTTLED, JFRF_FACT_LAST_THROTTLED);
    if (periods < FEWEST_PERIODS) /* without a quota, the kernel counts no periods at all */
        return jfrf_fact_or(c->facts, JFRF_FACT_LAST_SLICES, -1) == 0;
    double share = (double)throttled / (double)periods, allowed = c->input->recording.cores_allowed;
    if (share < least_share)
        return true;
    return jfrf_raise(
        c, (struct jfrf_rule_finding){
               .cost = share,
               .message = jfrf_phrase(
                   c,
                   "The container is throttled: its quota%s stopped all of the JVM's threads in %s "
                   "of %s periods (%s).",
                   allowed > 0 ? jfrf_phrase(c, " of %s core%s", jfrf_trimmed(allowed).text,
                                             allowed == 1 ? "" : "s")
                               : "",
                   jfrf_grouped((uint64_t)throttled).text, jfrf_grouped((uint64_t)periods).text,
                   jfrf_percent(share).text),
               .advice =
                   "Raise the CPU limit, or run fewer threads at once (-XX:ActiveProcessorCount).",
           });
}

const struct jfrf_rule jfrf_cpu_throttled_rule = {"cpu-throttled", true, JFRF_NEEDS_NOTHING, apply,
                                                  ""};
