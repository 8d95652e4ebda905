#include "analysis/rule.h"

/* G1's own goal is under 8% (GCTimeRatio=12), and the parallel collector's is 1%. */
static const double least_share = 0.1;

/* In a very short recording, one ordinary pause is a large share. */
static const int64_t least_pauses_ns = 300 * JFRF_MILLISECOND;

/* A larger heap helps only if the heap ran out of room. */
static const char *advice_for(const char *cause)
{
    if (jfrf_starts_with(cause, "System.gc"))
        return "Remove the calls to System.gc(), or use -XX:+DisableExplicitGC.";
    if (jfrf_starts_with(cause, "Heap Inspection") || jfrf_starts_with(cause, "Heap Dump") ||
        jfrf_starts_with(cause, "Diagnostic Command") || jfrf_starts_with(cause, "JvmtiEnv"))
        return "A tool asked for these: look for heap dumps, class histograms and the recorder's "
               "own jdk.ObjectCount event.";
    if (jfrf_starts_with(cause, "Metadata GC"))
        return "Give classes more room (-XX:MetaspaceSize), or load fewer.";
    return "Give the heap more room (-Xmx), or allocate less: see --profile alloc.";
}

static bool apply(struct jfrf_rule_input *c)
{
    double share = c->input->recording.gc_pause_share;
    int64_t pauses = jfrf_fact_or(c->facts, JFRF_FACT_GC_PAUSE_NS, 0);
    if (share < least_share || pauses < least_pauses_ns)
        return share >= 0 || jfrf_fact_or(c->facts, JFRF_FACT_RECORDS_GC, false);
    const struct jfrf_symbols *symbols = &c->profile->symbols;
    const struct jfrf_commonest *most = &c->evidence->gc_cause;
    const char *cause = jfrf_name_at(symbols, most->symbol);
    return jfrf_raise(c, (struct jfrf_rule_finding){
                             .cost = share,
                             .message = jfrf_phrase(
                                 c,
                                 "GC pauses stop the application for %s of the time: %s in %s "
                                 "collection%s, most of it in %s, "
                                 "caused by \"%s\".",
                                 jfrf_percent(share).text, jfrf_duration((uint64_t)pauses).text,
                                 jfrf_grouped(c->evidence->collections).text,
                                 jfrf_plural(c->evidence->collections),
                                 jfrf_name_at(symbols, most->detail), cause),
                             .advice = advice_for(cause),
                         });
}

const struct jfrf_rule jfrf_gc_pauses_rule = {"gc-pauses", true, JFRF_NEEDS_NOTHING, apply,
                                              "unsampled-cpu"};
