/* Memory outside the Java heap. A container's usage is left out, since it includes the page cache,
 * which grows to the limit on a healthy system. */
#include "jvm/chunk_times.h"
#include "jvm/collector.h"
#include "request/frame_words.h"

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
    /* Samples in calls that take such memory, by line with caller. Only where much is gained. */
    {"native.buffer_sites", .type = &jfrf_by_name},
    {"native.zlib_sites", .type = &jfrf_by_name},
    {0},
};

/* If a chunk gains less outside the heap, the samples are not worth reading. */
static const double least_buffer_gain = 16 << 20, least_resident_gain = 64 << 20;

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

static void collect_call(const struct jfrf_collecting *c, const char *stat,
                         const char *const *class_names, const char *name)
{
    JFRF_EACH(frame, c->sites->frames) {
        const struct jfrf_frame_names m = jfrf_names_of(c->open->symbols, frame);
        if (jfrf_equal(m.name, name) && jfrf_equals_any(m.class_name, class_names)) {
            jfrf_collect_site(c, stat);
            return;
        }
    }
}

static void read_buffer_sample(const struct jfrf_collecting *c)
{
    collect_call(c, "native.buffer_sites", JFRF_WORDS("java.nio.ByteBuffer"), "allocateDirect");
}

static void read_zlib_sample(const struct jfrf_collecting *c)
{
    collect_call(c, "native.zlib_sites",
                 JFRF_WORDS("java.util.zip.Deflater", "java.util.zip.Inflater"), "<init>");
}

static double gain_in(struct jfrf_open_chunk *open, const char *type, const char *field)
{
    double first = -1, last = -1;
    JFRF_EACH_EVENT(each, open, type) {
        last = (double)jfrf_integer_of(open, each.event, field);
        first = first < 0 ? last : first;
    }
    return last - first;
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
    if (gain_in(open, BUFFERS, "totalCapacity") >= least_buffer_gain)
        jfrf_read_some_samples(c, read_buffer_sample);
    const double heap = (double)jfrf_stat_or(c->stats, "native.heap_most_used", 0);
    if (gain_in(open, "jdk.ResidentSetSize", "size") - heap >= least_resident_gain)
        jfrf_read_some_stacks(c, "jdk.NativeMethodSample", read_zlib_sample);
}

const struct jfrf_collector jfrf_native_collector = {stats, read_all};
