/* The live heap keeps growing. The thresholds are in live_heap.c. */
#include "analysis/growth.h"
#include "analysis/heap_words.h"
#include "analysis/live_heap.h"
#include "jvm/gc_causes.h"

/* Below this share of the limit, the heap has room, and collections that something else asked for
 * are a fault of their own. */
static const double tight_share = 0.5;

/* The most of the heap that a class is likely to keep, with a loader and reflection data. */
static const double class_bytes = 16 * 1024;

static const char *outlook(struct jfrf_rule_input *c, const struct jfrf_live_heap *heap,
                           double seconds_left)
{
    if (seconds_left < 0)
        return "";
    const struct jfrf_words limit = jfrf_byte_size((uint64_t)heap->most_bytes);
    if (seconds_left < 1)
        return jfrf_phrase(c, " It has %sfilled the heap of %s.", heap->is_full ? "" : "nearly ",
                           limit.text);
    return jfrf_phrase(c, " At that rate, the heap of %s is full in about %s.", limit.text,
                       jfrf_whole_seconds(seconds_left).text);
}

static const char *advise(struct jfrf_rule_input *c)
{
    const bool knows_path = jfrf_stat(c->stats, "roots.paths");
    return jfrf_phrase(
        c,
        "Release or bound what holds the objects, unless it is a cache that is still filling.%s%s",
        knows_path ? ""
        : jfrf_knows_old_lines(c)
            ? " To see the holder, run `jcmd PID JFR.dump path-to-gc-roots=true` during a "
              "recording; it pauses the JVM."
            : " To see the line, record with -XX:StartFlightRecording=settings=profile, "
              "or take a heap dump.",
        jfrf_has_profile(c, JFRF_PROFILE_LIVE) ? " See --profile live." : "");
}

static bool causes_the_collections(const struct jfrf_rule_input *c,
                                   const struct jfrf_live_heap *heap)
{
    const jfrf_counts *causes = jfrf_stat_counts(c->stats, "gc.collections");
    const char *cause = causes->count ? jfrf_name_of(c, (uint32_t)causes->items->key.symbol) : "";
    return heap->ran_short || (double)heap->bytes >= tight_share * (double)heap->most_bytes ||
           (jfrf_gc_is_for_room(cause) && !jfrf_gc_is_for_a_large_object(cause));
}

static bool may_be_of_classes(const struct jfrf_rule_input *c, const struct jfrf_live_heap *heap)
{
    return heap->bytes_per_second * heap->seconds <=
           class_bytes * jfrf_growth_in(c->stats, "classes.live_over_time").gain;
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_live_heap heap = jfrf_live_heap_of(c->input);
    if (!jfrf_heap_leaks(&heap))
        return heap.trend == JFRF_STEADY || heap.was_emptied;
    const double room = heap.ran_short ? 0
                                       : JFRF_MAX((double)heap.most_bytes -
                                                      (double)JFRF_MAX(heap.bytes, heap.to_bytes),
                                                  0),
                 seconds_left = heap.most_bytes > 0 ? room / heap.bytes_per_second : -1;
    const struct jfrf_rule_finding finding = {
        .cost = heap.seconds / (heap.seconds + JFRF_MAX(seconds_left, 0)),
        .view = jfrf_view_of_old_objects(c),
        .figures = JFRF_FIGURES(
            {"bytes_per_second", heap.bytes_per_second}, {"live_bytes", (double)heap.bytes},
            {"limit_bytes", (double)heap.most_bytes}, {"seconds_left", seconds_left}),
        .message =
            jfrf_phrase(c, "The live heap keeps growing, %s.%s%s", jfrf_growth_phrase(c, &heap),
                        outlook(c, &heap, seconds_left), jfrf_old_objects_sentences(c, &heap)),
        .advice = advise(c),
        .cause = may_be_of_classes(c, &heap) ? "class-leak" : NULL,
        .stands_alone = !causes_the_collections(c, &heap),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_heap_leak_rule = {
    .code = "heap-leak",
    .is_warning = true,
    .urgency = JFRF_FAILING,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.GCHeapSummary"),
    .evidence = "too few collections: record for longer",
    .explains = JFRF_WORDS("heap-full", "humongous-objects", "allocation-stalls", "gc-pauses"),
};
