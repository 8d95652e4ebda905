/* What the JVM's own recorder was told to record, and how often. */
#include "jvm/settings.h"
#include "jvm/collector.h"
#include "jvm/periods.h"

static const struct jfrf_stat stats[] = {
    {"settings.records_gc", .type = &jfrf_most}, /* whether the events were ever enabled */
    {"settings.records_cpu", .type = &jfrf_most},
    {"settings.events", .type = &jfrf_most_by_name}, /* see jvm/settings.h */
    {"settings.cpu_period_ns", .type = &jfrf_latest},
    {"settings.native_period_ns", .type = &jfrf_latest},
    {0},
};

static const struct {
    const char *name, *stat;
} events[] = {
    {"jdk.GarbageCollection", "settings.records_gc"},
    {"jdk.ExecutionSample", "settings.records_cpu"},
    {"jdk.ClassLoadingStatistics", NULL},
    {"jdk.CPULoad", NULL},
    {"jdk.DirectBufferStatistics", NULL},
    {"jdk.ExceptionStatistics", NULL},
    {"jdk.ExecuteVMOperation", NULL},
    {"jdk.FileForce", NULL},
    {"jdk.FileRead", NULL},
    {"jdk.FileWrite", NULL},
    {"jdk.GCHeapSummary", NULL},
    {"jdk.JavaMonitorEnter", NULL},
    {"jdk.JavaThreadStatistics", NULL},
    {"jdk.ResidentSetSize", NULL},
    {"jdk.SafepointBegin", NULL},
    {"jdk.SocketRead", NULL},
    {"jdk.SocketWrite", NULL},
    {"jdk.ThreadDump", NULL},
    {"jdk.ThreadPark", NULL},
    {"jdk.VirtualThreadPinned", NULL},
};

static void read_enabled(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_type *types[JFRF_COUNT(events)];
    for (size_t i = 0; i < JFRF_COUNT(events); i++)
        types[i] = jfrf_type_named(&open->chunk.types, events[i].name);
    JFRF_EACH_UNFILTERED(each, open, "jdk.ActiveSetting")
    {
        const uint64_t id = (uint64_t)jfrf_integer_of(open, each.event, "id");
        for (size_t i = 0; i < JFRF_COUNT(events); i++) {
            if (!types[i] || types[i]->key != id ||
                !jfrf_equal(jfrf_text_of(open, each.event, "name"), "enabled"))
                continue;
            const bool is_on = jfrf_equal(jfrf_text_of(open, each.event, "value"), "true");
            if (events[i].stat)
                jfrf_collect(c, events[i].stat, is_on);
            jfrf_collect_by(c, "settings.events",
                            jfrf_add_name(open->symbols, jfrf_bytes_of(events[i].name)), 0,
                            is_on ? JFRF_EVENT_ON : JFRF_EVENT_OFF);
        }
    }
}

static void read_period(const struct jfrf_collecting *c, const char *event, const char *stat)
{
    jfrf_periods periods = {0};
    jfrf_read_periods(c->open, event, &periods);
    JFRF_EACH(period, periods)
        jfrf_collect(c, stat, period->period_ns);
    JFRF_RELEASE(c->open->chunk.context, periods);
}

static void read_all(const struct jfrf_collecting *c)
{
    if (c->open->is_profiler)
        return;
    read_enabled(c);
    read_period(c, "jdk.ExecutionSample", "settings.cpu_period_ns");
    read_period(c, "jdk.NativeMethodSample", "settings.native_period_ns");
}

const struct jfrf_collector jfrf_settings_collector = {stats, read_all};
