/* Garbage collections. Most of a concurrent one's duration is no pause, so only pauses count. */
#include "jvm/collector.h"

#define COLLECTION "jdk.GarbageCollection"

static const struct jfrf_stat stats[] = {
    {"gc.pause_ns", &jfrf_sum, COLLECTION, .value = "sumOfPauses"},
    {"gc.pauses_over_time", &jfrf_series, COLLECTION, .value = "sumOfPauses"},
    {"gc.longest_pauses", &jfrf_histogram, COLLECTION, .value = "longestPause"},
    {"gc.collections", &jfrf_by_two_names, COLLECTION, .value = "sumOfPauses", .symbol = "cause",
     .number = "name"},
    /* By the method that called System.gc(), with the calls' durations. From JDK 17. */
    {"gc.explicit_callers", .type = &jfrf_by_method_and_number},
    {0},
};

/* 0 if it is unknown. */
static uint32_t find_caller(struct jfrf_open_chunk *open, struct jfrf_value event)
{
    enum { OWN_FRAMES = 2 }; /* Runtime.gc and System.gc */
    struct jfrf_stack_decoder *stacks = &open->resolver.stacks;
    struct jfrf_value stack = jfrf_member(&open->chunk, event, "stackTrace");
    if (!stack.is_key || stack.field->type != stacks->type)
        return 0;
    struct jfrf_cursor frames;
    uint32_t depth =
        jfrf_stack_open(stacks, jfrf_pool_find(&open->chunk, stacks->type, stack.bits), &frames)
            .fresh;
    for (uint32_t i = 0; i < depth && i <= OWN_FRAMES; i++) {
        uint32_t method = jfrf_resolve_as(
            &open->resolver, jfrf_stack_read_frame(stacks, &frames).method, JFRF_AS_METHOD);
        const char *owner =
            jfrf_name_at(open->symbols, jfrf_method_at(open->symbols, method)->class_name);
        if (!jfrf_equal(owner, "java.lang.Runtime") && !jfrf_equal(owner, "java.lang.System"))
            return method;
    }
    return 0;
}

static void read_all(const struct jfrf_collecting *c)
{
    JFRF_EACH_EVENT(each, c->open, "jdk.SystemGC")
        jfrf_observe(c, "gc.explicit_callers",
                     (struct jfrf_observation){jfrf_ns_of(c->open, each.event, "duration"),
                                               .symbol = find_caller(c->open, each.event)});
}

const struct jfrf_collector jfrf_gc_collector = {stats, read_all};
