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
    {"gc.explicit_sites", .type = &jfrf_by_method_and_name}, /* the same, and by line */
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
    JFRF_EACH_EVENT(each, c->open, "jdk.SystemGC") {
        const uint32_t caller = find_caller(c, each.event);
        const int64_t ns = jfrf_ns_of(c->open, each.event, "duration");
        jfrf_collect_by(c, "gc.explicit_callers", caller, 0, ns);
        jfrf_collect_by(c, "gc.explicit_sites", caller, jfrf_site_of(c->sites, each.event).line,
                        ns);
    }
}

const struct jfrf_collector jfrf_gc_collector = {stats, read_all};
