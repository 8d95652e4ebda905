/* The processors: how many there are, how busy the JVM and the machine kept them, how much of that
 * the JVM's own compiler and collector claim, and its container's quota. */
#include "jvm/collector.h"

/* A load is in millionths of the processors, which Datadog counts within the container and the JVM
 * on the host. So each writer has stats of its own. */
static const struct jfrf_stat stats[] = {
    {"cpu.jvm_processors", .type = &jfrf_latest},
    {"cpu.jvm_load_readings", .type = &jfrf_sum},
    {"cpu.jvm_user_ppm", .type = &jfrf_sum},
    {"cpu.jvm_system_ppm", .type = &jfrf_sum},
    {"cpu.jvm_over_time", .type = &jfrf_series},
    {"cpu.machine_over_time", .type = &jfrf_series},
    {"cpu.profiler_processors", .type = &jfrf_latest},
    {"cpu.profiler_load_readings", .type = &jfrf_sum},
    {"cpu.profiler_user_ppm", .type = &jfrf_sum},
    {"cpu.profiler_system_ppm", .type = &jfrf_sum},
    {"cpu.allowed_millicores", .type = &jfrf_latest},
    /* The container's running totals of the scheduler's periods. */
    {"cpu.first_slices", .type = &jfrf_least},
    {"cpu.last_slices", .type = &jfrf_most},
    {"cpu.first_throttled", .type = &jfrf_least},
    {"cpu.last_throttled", .type = &jfrf_most},
    {"cpu.lost_samples", &jfrf_sum, "jdk.CPUTimeSamplesLost", .value = "lostSamples"},
    /* The time on the clock that compilations took, and the time over which that was counted. */
    {"cpu.compiling_ns", .type = &jfrf_sum},
    {"cpu.compiling_span_ns", .type = &jfrf_sum},
    /* With the concurrent phases. */
    {"cpu.collecting_ns", &jfrf_sum, "jdk.GarbageCollection", .value = "duration"},
    /* Of GC pauses, from JDK 17: on the clock, and on all processors. */
    {"cpu.gc_real_ns", .type = &jfrf_sum},
    {"cpu.gc_used_ns", .type = &jfrf_sum},
    {0},
};

static int64_t millionths(struct jfrf_open_chunk *open, struct jfrf_value event, const char *field)
{
    double share = jfrf_real_of(open, event, field);
    return jfrf_clamp(JFRF_MIN(share, 1) * 1e6 + 0.5);
}

static void read_load(const struct jfrf_collecting *c, struct jfrf_value event)
{
    bool is_profiler = c->open->is_profiler;
    int64_t user = millionths(c->open, event, "jvmUser"),
            system = millionths(c->open, event, "jvmSystem");
    jfrf_collect(c, is_profiler ? "cpu.profiler_load_readings" : "cpu.jvm_load_readings", 1);
    jfrf_collect(c, is_profiler ? "cpu.profiler_user_ppm" : "cpu.jvm_user_ppm", user);
    jfrf_collect(c, is_profiler ? "cpu.profiler_system_ppm" : "cpu.jvm_system_ppm", system);
    if (is_profiler)
        return;
    int64_t time_ns = jfrf_ns_of(c->open, event, "startTime");
    jfrf_collect_at(c, "cpu.jvm_over_time", time_ns, user + system);
    jfrf_collect_at(c, "cpu.machine_over_time", time_ns,
                    millionths(c->open, event, "machineTotal"));
}

/* The JVM's first reading has none before it to differ from, and is all zeros. A negative one is an
 * error. */
static void read_loads(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    const int64_t first_ns = jfrf_earliest(open, "jdk.CPULoad");
    JFRF_EACH_EVENT(each, open, "jdk.CPULoad") {
        double load =
            jfrf_real_of(open, each.event, "jvmUser") + jfrf_real_of(open, each.event, "jvmSystem");
        bool may_be_placeholder =
            !open->is_profiler && jfrf_ns_of(open, each.event, "startTime") == first_ns;
        if (load > 0 || (load == 0 && !may_be_placeholder))
            read_load(c, each.event);
    }
}

/* The total runs from the JVM's start, and the next chunk may be another JVM's. */
static void read_compiling(const struct jfrf_collecting *c)
{
    struct reading {
        int64_t time_ns, total_ns;
    } first = {INT64_MAX, 0}, last = {INT64_MIN, 0};
    JFRF_EACH_EVENT(each, c->open, "jdk.CompilerStatistics") {
        const struct reading reading = {jfrf_ns_of(c->open, each.event, "startTime"),
                                        jfrf_ns_of(c->open, each.event, "totalTimeSpent")};
        first = reading.time_ns < first.time_ns ? reading : first;
        last = reading.time_ns > last.time_ns ? reading : last;
    }
    if (last.time_ns <= first.time_ns)
        return;
    jfrf_collect(c, "cpu.compiling_ns", jfrf_clamp((double)last.total_ns - (double)first.total_ns));
    jfrf_collect(c, "cpu.compiling_span_ns",
                 jfrf_clamp((double)last.time_ns - (double)first.time_ns));
}

static void read_gc_time(const struct jfrf_collecting *c, struct jfrf_value event)
{
    jfrf_collect(c, "cpu.gc_real_ns", jfrf_ns_of(c->open, event, "realTime"));
    jfrf_collect(c, "cpu.gc_used_ns", jfrf_ns_of(c->open, event, "userTime"));
    jfrf_collect(c, "cpu.gc_used_ns", jfrf_ns_of(c->open, event, "systemTime"));
}

static void read_throttling(const struct jfrf_collecting *c, struct jfrf_value event)
{
    int64_t slices = jfrf_integer_of(c->open, event, "cpuElapsedSlices");
    int64_t throttled = jfrf_integer_of(c->open, event, "cpuThrottledSlices");
    if (slices < 0 || throttled < 0)
        return;
    jfrf_collect(c, "cpu.first_slices", slices);
    jfrf_collect(c, "cpu.last_slices", slices);
    jfrf_collect(c, "cpu.first_throttled", throttled);
    jfrf_collect(c, "cpu.last_throttled", throttled);
}

static void read_container(const struct jfrf_collecting *c, struct jfrf_value event)
{
    double quota = (double)jfrf_ns_of(c->open, event, "cpuQuota"),
           period = (double)jfrf_ns_of(c->open, event, "cpuSlicePeriod");
    double cores = quota > 0 && period > 0
                       ? quota / period
                       : (double)jfrf_integer_of(c->open, event, "effectiveCpuCount");
    if (cores > 0)
        jfrf_collect(c, "cpu.allowed_millicores", jfrf_clamp(cores * 1000 + 0.5));
}

static void read_all(const struct jfrf_collecting *c)
{
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.CPUInformation")
    {
        int64_t threads = jfrf_integer_of(c->open, each.event, "hwThreads");
        if (threads > 0)
            jfrf_collect(c, c->open->is_profiler ? "cpu.profiler_processors" : "cpu.jvm_processors",
                         threads);
    }
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.ContainerConfiguration")
    read_container(c, each.event);
    read_loads(c);
    read_compiling(c);
    JFRF_EACH_EVENT(each, c->open, "jdk.GCCPUTime")
        read_gc_time(c, each.event);
    JFRF_EACH_EVENT(each, c->open, "jdk.ContainerCPUThrottling")
        read_throttling(c, each.event);
}

const struct jfrf_collector jfrf_cpu_collector = {stats, read_all};
