#include "analysis/heap_words.h"
#include "analysis/lost_time.h"
#include "jvm/gc_causes.h"

/* G1's own goal is under 8% (GCTimeRatio=12), and the parallel collector's is 1%. */
static const double least_share = 0.1;

/* In a very short recording, one ordinary pause is a large share. */
static const int64_t least_pauses_ns = 300 * JFRF_MILLISECOND;

static bool frees_direct_buffers(const struct jfrf_rule_input *c, uint32_t method)
{
    const struct jfrf_method_key *key = jfrf_method_at(&c->profile->symbols, method);
    return jfrf_equal(jfrf_name_of(c, key->class_name), "java.nio.Bits");
}

/* Its costliest line, or else the method: the JDK's own threads have no line of the user's. */
static const char *name_caller(struct jfrf_rule_input *c, uint32_t method)
{
    JFRF_EACH(site, *jfrf_stat_counts(c->stats, "gc.explicit_sites"))
        if (site->key.symbol == method)
            return site->key.number ? jfrf_name_of(c, site->key.number)
                                    : jfrf_method_phrase(c, method);
    return jfrf_method_phrase(c, method);
}

/* Never to ignore the calls: the JDK relies on them when direct buffers run out, and would throw
 * OutOfMemoryError instead. */
static const char *advise_on_calls(struct jfrf_rule_input *c, const char *collector)
{
    const jfrf_counts *callers = jfrf_stat_counts(c->stats, "gc.explicit_callers");
    const uint32_t caller = callers->count ? callers->items->key.symbol : 0;
    if (caller && frees_direct_buffers(c, caller))
        return "The JDK makes these calls, in Bits.reserveMemory, when direct buffers run out of "
               "room. Reuse the buffers, or raise -XX:MaxDirectMemorySize. Don't disable the "
               "calls, or it will throw OutOfMemoryError.";
    return jfrf_phrase(
        c, "%s%s",
        caller ? jfrf_phrase(c, "%s makes the costliest calls: remove them, or make them rarer.",
                             name_caller(c, caller))
               : "Find what calls System.gc(). The JDK itself does when direct buffers reach "
                 "-XX:MaxDirectMemorySize.",
        jfrf_equal(collector, "G1Full")
            ? " With -XX:+ExplicitGCInvokesConcurrent, G1 pauses only briefly for them."
            : "");
}

/* A larger heap helps only if the heap ran out of room. */
static const char *advise(struct jfrf_rule_input *c, const char *cause, const char *collector)
{
    if (jfrf_starts_with(cause, "System.gc"))
        return advise_on_calls(c, collector);
    if (jfrf_gc_is_for_a_tool(cause))
        return "A tool asked for these: look for heap dumps, class histograms and the recorder's "
               "own jdk.ObjectCount event.";
    if (jfrf_starts_with(cause, "Metadata GC"))
        return "Give classes more room (-XX:MetaspaceSize), or load fewer.";
    if (jfrf_starts_with(cause, "CodeCache GC"))
        return "Give compiled code more room (-XX:ReservedCodeCacheSize).";
    return jfrf_phrase(c, "Give the heap more room (-Xmx), or allocate less%s.",
                       jfrf_see_allocations(c));
}

static bool apply(struct jfrf_rule_input *c)
{
    struct jfrf_lost_time lost = jfrf_time_lost_in(c, "gc.pauses_over_time");
    lost.share = c->input->recording.gc_pause_share; /* older saved profiles lack the series */
    int64_t pauses = jfrf_stat_or(c->stats, "gc.pause_ns", 0);
    if ((lost.share < least_share && !jfrf_peak_is_costly(&lost, least_share)) ||
        pauses < least_pauses_ns)
        return jfrf_records_gc(c);
    const jfrf_counts *causes = jfrf_stat_counts(c->stats, "gc.collections");
    const struct jfrf_count_key most =
        causes->count ? causes->items->key : (struct jfrf_count_key){0};
    const char *cause = jfrf_name_of(c, (uint32_t)most.symbol);
    const uint64_t collections = jfrf_counts_sum(causes).count;
    const struct jfrf_aggregate *longest = jfrf_stat(c->stats, "gc.longest_pauses");
    const struct jfrf_rule_finding finding = {
        .cost = jfrf_cost_of(&lost),
        .view.profile = JFRF_PROFILE_ALLOC,
        .figures = JFRF_FIGURES(
            {"share", lost.share}, {"pauses_ns", (double)pauses},
            {"collections", (double)collections},
            {"longest_pause_ns", longest ? (double)longest->histogram_most : -1},
            {"p99_pause_ns", longest ? (double)jfrf_histogram_quantile(longest, 0.99) : -1},
            {"peak_share", lost.peak_share}),
        .message = jfrf_phrase(c,
                               "GC pauses stop the application for %s: %s in %s collection%s, most "
                               "of it in %s, caused by \"%s\".%s",
                               jfrf_lost_time_phrase(c, &lost, least_share),
                               jfrf_duration((uint64_t)pauses).text, jfrf_grouped(collections).text,
                               jfrf_plural(collections), jfrf_name_of(c, most.number), cause,
                               jfrf_gc_is_for_room(cause) ? jfrf_allocator_sentence(c) : ""),
        .advice = advise(c, cause, jfrf_name_of(c, most.number)),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_gc_pauses_rule = {
    .code = "gc-pauses",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.GarbageCollection"),
    .explains = JFRF_WORDS("unsampled-cpu"),
};
