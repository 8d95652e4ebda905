/* Memory outside the Java heap. A container's usage is left out, since it includes the page cache,
 * which grows to the limit on a healthy system. */
#include "jvm/chunk_times.h"
#include "jvm/collector.h"

#define BUFFERS "jdk.DirectBufferStatistics"
#define TRACKED "jdk.NativeMemoryUsage"

static const struct jfrf_stat stats[] = {
    {"native.direct_over_time", &jfrf_series, BUFFERS, .value = "totalCapacity"},
    {"native.direct_limit", .type = &jfrf_latest},
    {"native.resident_over_time", &jfrf_series, "jdk.ResidentSetSize", .value = "size"},
    {"native.container_limit", .type = &jfrf_latest},
    /* What native memory tracking finds committed, but for the kinds that have a bound. A chunk
     * starts about as the last one ended, so the sums by kind differ by what the input gained. */
    {"native.tracked_over_time", .type = &jfrf_series},
    {"native.at_chunk_starts", .type = &jfrf_by_name},
    {"native.at_chunk_ends", .type = &jfrf_by_name},
    /* How much of the resident size the heap can account for. Only beside that size. */
    {"native.heap_committed", .type = &jfrf_most},
    {"native.heap_most_used", .type = &jfrf_most},
    {"native.heap_used_over_time", .type = &jfrf_series},
    {"native.heap_mappings", .type = &jfrf_most},
    {0},
};

static bool has_bound(const char *kind)
{
    return jfrf_equals_any(kind, JFRF_WORDS("Java Heap", "GC", "GCCardSet", "Code", "Compiler",
                                            "Arena Chunk", "Tracing"));
}

/* The events of one reading follow each other, and have one time. */
static void read_tracked(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_window all = jfrf_time_of_events(open, TRACKED);
    struct jfrf_observation total = {0};
    JFRF_EACH_EVENT(each, open, TRACKED) {
        const struct jfrf_observation kind = {
            jfrf_integer_of(open, each.event, "committed"),
            jfrf_symbol_of(open, each.event, "type", JFRF_AS_NAME),
            .time_ns = jfrf_ns_of(open, each.event, "startTime")};
        if (has_bound(jfrf_name_at(open->symbols, kind.symbol)))
            continue;
        if (kind.time_ns != total.time_ns) {
            if (total.value > 0)
                jfrf_observe(c, "native.tracked_over_time", total);
            total = (struct jfrf_observation){.time_ns = kind.time_ns};
        }
        total.value = jfrf_clamp((double)total.value + (double)kind.value);
        if (kind.time_ns == all.from_ns)
            jfrf_observe(c, "native.at_chunk_starts", kind);
        if (kind.time_ns == all.to_ns)
            jfrf_observe(c, "native.at_chunk_ends", kind);
    }
    if (total.value > 0)
        jfrf_observe(c, "native.tracked_over_time", total);
}

static void read_heap_use(const struct jfrf_collecting *c, struct jfrf_value event,
                          const char *field)
{
    const struct jfrf_observation used = {jfrf_integer_of(c->open, event, field),
                                          .time_ns = jfrf_ns_of(c->open, event, "startTime")};
    jfrf_observe(c, "native.heap_most_used", used);
    jfrf_observe(c, "native.heap_used_over_time", used);
}

static void read_heap(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    JFRF_EACH_EVENT(each, open, "jdk.GCHeapSummary") {
        const struct jfrf_value space = jfrf_member(&open->chunk, each.event, "heapSpace");
        jfrf_collect(c, "native.heap_committed", jfrf_integer_of(open, space, "committedSize"));
        if (jfrf_equal(jfrf_text_of(open, each.event, "when"), "Before GC"))
            read_heap_use(c, each.event, "heapUsed");
    }
    /* Whatever the time filter: a stretch without collections has no other reading. */
    JFRF_EACH_UNFILTERED(each, open, "jdk.GCHeapMemoryUsage")
    {
        jfrf_collect(c, "native.heap_committed", jfrf_integer_of(open, each.event, "committed"));
        read_heap_use(c, each.event, "used");
    }
    /* ZGC without generations maps its heap three times, and the resident size counts each. */
    JFRF_EACH_UNFILTERED(each, open, "jdk.GCConfiguration")
    if (jfrf_equal(jfrf_text_of(open, each.event, "oldCollector"), "Z"))
        jfrf_collect(c, "native.heap_mappings", 3);
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    JFRF_EACH_EVENT(each, open, BUFFERS)
        jfrf_collect(c, "native.direct_limit", jfrf_integer_of(open, each.event, "maxCapacity"));
    JFRF_EACH_UNFILTERED(each, open, "jdk.ContainerConfiguration")
    jfrf_collect(c, "native.container_limit", jfrf_integer_of(open, each.event, "memoryLimit"));
    read_tracked(c);
    if (jfrf_stat(c->stats, "native.resident_over_time"))
        read_heap(c);
}

const struct jfrf_collector jfrf_native_collector = {stats, read_all};
