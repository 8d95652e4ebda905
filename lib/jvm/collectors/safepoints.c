/* The time for which the JVM stops all threads, beyond GC pauses. With default settings it records
 * only what takes 10 ms, so sums are lower bounds. */
#include "jvm/collector.h"
#include "request/classify.h"

static const struct jfrf_stat stats[] = {
    /* From the request until the last thread stops. No GC pause or operation includes it. */
    {"safepoints.reaching_ns", .type = &jfrf_sum},
    {"safepoints.operation_ns", .type = &jfrf_sum}, /* at a safepoint, but for GC pauses */
    /* The rest leave out the recorder's own operations. */
    {"safepoints.operations", .type = &jfrf_by_name},
    {"safepoints.callers", .type = &jfrf_by_two_names}, /* a pool of threads, and its operation */
    /* A thread that asked for most of a chunk's operations, and its operation. */
    {"safepoints.main_callers", .type = &jfrf_by_two_names},
    {"safepoints.dump_sites", .type = &jfrf_by_name}, /* samples in calls that dump threads */
    {"safepoints.stops_over_time", .type = &jfrf_series},
    {"safepoints.longest_ns", .type = &jfrf_most},
    {0},
};

/* With less time in a chunk's thread dumps, the samples are not worth reading. */
static const uint64_t least_dumping_ns = 100 * JFRF_MILLISECOND;

struct operation {
    uint32_t name;
    int64_t start_ns, duration_ns;
};

/* The times of a chunk's first and last jdk.ThreadDump. */
struct dump_times {
    double first_ns, last_ns;
};

static bool is_collection(const char *operation)
{
    return jfrf_starts_with_any(operation,
                                JFRF_WORDS("G1", "CGC_", "CMS_", "GenCollect", "Serial", "Parallel",
                                           "CollectFor", "Shenandoah", "Z", "X"));
}

static double end_ns(struct operation operation)
{
    return (double)operation.start_ns + (double)operation.duration_ns;
}

/* A heap dump or histogram starts with a collection. One thread writes both kinds of event, in
 * order, so one pass over the collections serves all operations. */
static int64_t gc_pauses_within(struct jfrf_event_iterator *collections, struct operation operation)
{
    struct jfrf_open_chunk *open = collections->open;
    double pauses = 0;
    for (struct jfrf_event_iterator next = *collections; jfrf_iterator_next(&next);
         *collections = next) {
        const int64_t start_ns = jfrf_ns_of(open, next.event, "startTime");
        if ((double)start_ns >= end_ns(operation))
            break;
        if (start_ns >= operation.start_ns)
            pauses += (double)jfrf_ns_of(open, next.event, "sumOfPauses");
    }
    const int64_t sum = jfrf_clamp(pauses);
    return sum < 0 ? 0 : JFRF_MIN(sum, operation.duration_ns);
}

static struct dump_times find_dumps(struct jfrf_open_chunk *open)
{
    struct dump_times times = {1e30, -1e30};
    JFRF_EACH_UNFILTERED(each, open, "jdk.ThreadDump")
    {
        const double ns = (double)jfrf_ns_of(open, each.event, "startTime");
        times = (struct dump_times){JFRF_MIN(times.first_ns, ns), JFRF_MAX(times.last_ns, ns)};
    }
    return times;
}

static bool is_about(struct operation operation, double ns)
{
    return ns > (double)operation.start_ns - 1e9 && ns < end_ns(operation) + 1e9;
}

/* What opens and closes a chunk runs on whichever thread starts, dumps or stops the recording. So
 * does the recorder's instrumenting of the JDK's classes. */
static bool is_of_recorder(const struct jfrf_collecting *c, struct operation operation,
                           const char *caller, struct dump_times dumps)
{
    const char *name = jfrf_name_at(c->open->symbols, operation.name);
    if (jfrf_starts_with(name, "JFR") || jfrf_equal(name, "ClassLoaderStatsOperation") ||
        jfrf_starts_with_any(caller, JFRF_WORDS("JFR ", "VM JFR")))
        return true;
    if (jfrf_equal(name, "RedefineClasses"))
        return is_about(operation, (double)c->open->chunk.header.start_ns);
    return jfrf_equal(name, "PrintThreads") &&
           (is_about(operation, dumps.first_ns) || is_about(operation, dumps.last_ns));
}

/* A stop counts in the second in which it starts. */
static void collect_stop(const struct jfrf_collecting *c, int64_t start_ns, int64_t duration_ns)
{
    jfrf_collect_at(c, "safepoints.stops_over_time", start_ns, duration_ns);
    jfrf_collect(c, "safepoints.longest_ns", duration_ns);
}

static void collect_operation(const struct jfrf_collecting *c, struct operation operation,
                              uint32_t pool)
{
    jfrf_collect_by(c, "safepoints.operations", operation.name, 0, operation.duration_ns);
    jfrf_collect_by(c, "safepoints.callers", pool, operation.name, operation.duration_ns);
    collect_stop(c, operation.start_ns, operation.duration_ns);
}

static const char *caller_of(struct jfrf_open_chunk *open, struct jfrf_value event)
{
    const struct jfrf_value thread = jfrf_member(&open->chunk, event, "caller");
    const char *name = jfrf_text_of(open, thread, "javaName");
    return *name ? name : jfrf_text_of(open, thread, "osName");
}

/* A thread reads its own stack by other methods, which need no safepoint. */
static bool dumps_threads(const struct jfrf_symbols *symbols, const struct jfrf_frame_key *frame)
{
    const struct jfrf_method_key *key = jfrf_method_at(symbols, frame->method);
    return jfrf_equals_any(jfrf_name_at(symbols, key->class_name),
                           JFRF_WORDS("java.lang.Thread", "sun.management.ThreadImpl")) &&
           jfrf_equals_any(jfrf_name_at(symbols, key->name),
                           JFRF_WORDS("dumpThreads", "dumpThreads0", "getThreadInfo1"));
}

static void read_sample(const struct jfrf_collecting *c)
{
    JFRF_EACH(frame, c->sites->frames) {
        if (dumps_threads(c->open->symbols, frame)) {
            jfrf_collect_by(c, "safepoints.dump_sites", jfrf_find_site(c->sites).line, 0, 1);
            return;
        }
    }
}

/* `callers` is by thread and operation. Threads may be countless, so only a main one is kept. */
static void read_callers(const struct jfrf_collecting *c, const jfrf_counts *callers)
{
    const uint64_t all_ns = jfrf_counts_sum(callers).weight;
    uint64_t dumping_ns = 0;
    JFRF_EACH(caller, *callers) {
        if (caller->amount.weight > all_ns / 2)
            jfrf_collect_by(c, "safepoints.main_callers", caller->key.symbol, caller->key.number,
                            jfrf_clamp((double)caller->amount.weight));
        if (jfrf_equal(jfrf_name_at(c->open->symbols, (uint32_t)caller->key.number), "ThreadDump"))
            dumping_ns = jfrf_add_weights(dumping_ns, caller->amount.weight);
    }
    if (dumping_ns >= least_dumping_ns)
        jfrf_read_some_samples(c, read_sample);
}

static void read_operations(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    const struct dump_times dumps = find_dumps(open);
    struct jfrf_event_iterator collections =
        jfrf_events_named(open, "jdk.GarbageCollection", false);
    struct jfrf_buffer pool = {.context = open->chunk.context};
    jfrf_counts callers = {0};
    JFRF_EACH_EVENT(each, open, "jdk.ExecuteVMOperation") {
        if (!jfrf_integer_of(open, each.event, "safepoint"))
            continue;
        struct operation operation = {jfrf_symbol_of(open, each.event, "operation", JFRF_AS_NAME),
                                      jfrf_ns_of(open, each.event, "startTime"),
                                      jfrf_ns_of(open, each.event, "duration")};
        const char *name = jfrf_name_at(open->symbols, operation.name);
        if (operation.duration_ns < 0 || is_collection(name))
            continue;
        if (strstr(name, "Heap"))
            operation.duration_ns -= gc_pauses_within(&collections, operation);
        jfrf_collect(c, "safepoints.operation_ns", operation.duration_ns);
        const char *caller = caller_of(open, each.event);
        if (is_of_recorder(c, operation, caller, dumps))
            continue;
        jfrf_put_pool_name(jfrf_buffer_reset(&pool), caller);
        collect_operation(c, operation, jfrf_add_name(open->symbols, jfrf_buffer_bytes(&pool)));
        const uint32_t thread = jfrf_add_name(open->symbols, jfrf_bytes_of(caller));
        jfrf_counts_add(open->chunk.context, &callers, jfrf_count_key(0, thread, operation.name, 0),
                        (jfrf_amount){1, (uint64_t)operation.duration_ns});
    }
    read_callers(c, &callers);
    JFRF_TABLE_RELEASE(open->chunk.context, callers);
    jfrf_buffer_release(&pool);
}

static void read_all(const struct jfrf_collecting *c)
{
    JFRF_EACH_EVENT(each, c->open, "jdk.SafepointBegin") {
        const int64_t duration_ns = jfrf_ns_of(c->open, each.event, "duration");
        jfrf_collect(c, "safepoints.reaching_ns", duration_ns);
        collect_stop(c, jfrf_ns_of(c->open, each.event, "startTime"), duration_ns);
    }
    read_operations(c);
}

const struct jfrf_collector jfrf_safepoints_collector = {stats, read_all};
