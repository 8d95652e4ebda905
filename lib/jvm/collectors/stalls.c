/* Threads that wait for ZGC to free memory. No pause shows them. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"stalls.durations", .type = &jfrf_histogram},
    /* The time in which any thread was stalled. */
    {"stalls.over_time", .type = &jfrf_series},
    {0},
};

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    /* JDK 11 has no event for stalls, but writes the page allocations that were slow. */
    const char *type = jfrf_type_named(&open->chunk.types, "jdk.ZAllocationStall")
                           ? "jdk.ZAllocationStall"
                           : "jdk.ZPageAllocation";
    JFRF_ARRAY(struct jfrf_window) stalls = {0};
    JFRF_EACH_EVENT(each, open, type) {
        const int64_t start = jfrf_ns_of(open, each.event, "startTime"),
                      duration = jfrf_ns_of(open, each.event, "duration");
        struct jfrf_window stall = {start, 0};
        if (start < 0 || duration <= 0 || __builtin_add_overflow(start, duration, &stall.to_ns) ||
            jfrf_integer_of(open, each.event, "nonBlocking"))
            continue;
        jfrf_collect(c, "stalls.durations", duration);
        (void)JFRF_PUSH(open->chunk.context, stalls, stall);
    }
    JFRF_SORT(stalls, jfrf_by_int64);
    int64_t counted_ns = 0;
    JFRF_EACH(stall, stalls) {
        const int64_t from = JFRF_MAX(stall->from_ns, counted_ns);
        if (stall->to_ns > from)
            jfrf_collect_at(c, "stalls.over_time", from, stall->to_ns - from);
        counted_ns = JFRF_MAX(counted_ns, stall->to_ns);
    }
    JFRF_RELEASE(open->chunk.context, stalls);
}

const struct jfrf_collector jfrf_stalls_collector = {stats, read_all};
