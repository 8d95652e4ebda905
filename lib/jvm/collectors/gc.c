/* Garbage collections. Most of a concurrent one's duration is no pause, so only pauses count. */
#include "jvm/collector.h"
#include "request/frame_words.h"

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
static uint32_t find_caller(const struct jfrf_collecting *c, struct jfrf_value event)
{
    jfrf_read_stack(c->sites, jfrf_stack_handle_of(c->open, event));
    for (size_t i = c->sites->frames.count; i--;) {
        const struct jfrf_frame_key *frame = &c->sites->frames.items[i];
        if (!jfrf_equals_any(jfrf_names_of(c->open->symbols, frame).class_name,
                             JFRF_WORDS("java.lang.Runtime", "java.lang.System")))
            return frame->method;
    }
    return 0;
}

static void read_all(const struct jfrf_collecting *c)
{
    JFRF_EACH_EVENT(each, c->open, "jdk.SystemGC")
        jfrf_collect_by(c, "gc.explicit_callers", find_caller(c, each.event), 0,
                        jfrf_ns_of(c->open, each.event, "duration"));
}

const struct jfrf_collector jfrf_gc_collector = {stats, read_all};
