/* Collections of the whole heap free next to nothing, or the JVM ran out of heap. It writes no
 * event for an OutOfMemoryError, so these are the only signs. */
#include "analysis/heap_words.h"
#include "analysis/live_heap.h"
#include "analysis/lost_time.h"

/* The reason for the dump is the same when native memory runs out, so the heap must show it too. */
static bool ran_out(const struct jfrf_rule_input *c)
{
    return jfrf_stat(c->stats, "heap.dumped_for_memory") && !jfrf_was_shut_down(c) &&
           (jfrf_stat(c->stats, "heap.forced_collections") ||
            jfrf_stat(c->stats, "stalls.durations"));
}

/* The JVM may then give the reason of any other crash. */
static bool crashed_when_full(const struct jfrf_rule_input *c, const struct jfrf_live_heap *heap)
{
    return heap->is_full && !heap->has_recovered &&
           jfrf_stat_or(c->stats, "flags.CrashOnOutOfMemoryError", 0) &&
           jfrf_equal(jfrf_text_in(c, "shutdown.dump_reason"), "Crash");
}

static const char *describe_state(const struct jfrf_rule_input *c,
                                  const struct jfrf_live_heap *heap)
{
    if (ran_out(c))
        return "The JVM ran out of heap";
    if (crashed_when_full(c, heap))
        return "The JVM probably ran out of heap";
    return heap->has_recovered ? "The heap was full" : "The heap is full";
}

static const char *describe_collections(struct jfrf_rule_input *c,
                                        const struct jfrf_live_heap *heap, jfrf_amount futile)
{
    const uint64_t freed = (uint64_t)jfrf_stat_or(c->stats, "heap.futile_freed_bytes", 0),
                   left = (uint64_t)jfrf_stat_or(c->stats, "heap.futile_left_bytes", 0);
    const struct jfrf_words count = jfrf_grouped(futile.count);
    return jfrf_phrase(
        c, "%s%s on average, and left up to %s of %s in use",
        jfrf_stat(c->stats, "heap.futile_cycles")
            ? jfrf_phrase(c, "the %s collection cycles that gained little room freed about ",
                          count.text)
            : jfrf_phrase(c, "the %s full collections that gained little room took %s, freed ",
                          count.text, jfrf_duration(futile.weight).text),
        jfrf_byte_size(freed / JFRF_MAX(futile.count, 1)).text, jfrf_byte_size(left).text,
        jfrf_byte_size((uint64_t)heap->most_bytes).text);
}

static const char *describe_recovery(struct jfrf_rule_input *c, const struct jfrf_live_heap *heap)
{
    const struct jfrf_words
        from = jfrf_fixed(
            jfrf_seconds_into(c, (double)jfrf_stat_or(c->stats, "heap.first_futile_ns", 0)), 1),
        to = jfrf_fixed(
            jfrf_seconds_into(c, (double)jfrf_stat_or(c->stats, "heap.last_futile_ns", 0)), 1);
    return jfrf_phrase(c,
                       " That was between %s s and %s s into the recording. It has since fallen to "
                       "%s; the log may show an OutOfMemoryError.",
                       from.text, to.text, jfrf_byte_size((uint64_t)heap->bytes).text);
}

static const char *advise(struct jfrf_rule_input *c, bool is_over)
{
    if (is_over)
        return "It is too late for a heap dump: -XX:+HeapDumpOnOutOfMemoryError writes one when "
               "the heap next runs out. If all of the memory is needed, raise -Xmx.";
    return jfrf_phrase(
        c, "Find what holds the memory, with a heap dump%s. If all of it is needed, raise -Xmx.",
        jfrf_has_profile(c, JFRF_PROFILE_LIVE) ? " or --profile live" : "");
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_live_heap heap = jfrf_live_heap_of(c->input);
    const bool is_fatal = ran_out(c) || crashed_when_full(c, &heap);
    if (!heap.is_full && !is_fatal)
        return heap.bytes >= 0 || jfrf_records_gc(c);
    const struct jfrf_lost_time lost = jfrf_time_lost_in(c, "heap.futile_pauses");
    const struct jfrf_rule_finding finding = {
        .cost = is_fatal ? 1 : lost.share,
        .view = heap.has_recovered ? jfrf_view_of_top_site(c, JFRF_PROFILE_ALLOC)
                                   : jfrf_view_of_old_objects(c),
        .explains = is_fatal ? "crash" : NULL, /* any other crash is a finding of its own */
        .figures = JFRF_FIGURES(
            {"share", lost.share}, {"pauses_ns", (double)lost.total.weight},
            {"collections", (double)lost.total.count},
            {"live_bytes", (double)jfrf_stat_or(c->stats, "heap.futile_left_bytes", heap.bytes)},
            {"limit_bytes", (double)heap.most_bytes}),
        .message = jfrf_phrase(c, "%s%s%s.%s", describe_state(c, &heap), heap.is_full ? ": " : "",
                               heap.is_full ? describe_collections(c, &heap, lost.total) : "",
                               heap.has_recovered       ? describe_recovery(c, &heap)
                               : jfrf_heap_leaks(&heap) ? "" /* its warning has them */
                                                        : jfrf_old_objects_sentences(c, &heap)),
        .advice = advise(c, heap.has_recovered),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_heap_full_rule = {
    .code = "heap-full",
    .is_warning = true,
    .urgency = JFRF_FAILED,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .explains = JFRF_WORDS("humongous-objects", "allocation-stalls", "gc-pauses", "unsampled-cpu"),
};
