/* What the JVM's own recorder was told to record, and how often. */
#include "jvm/collector.h"
#include "jvm/periods.h"

static const struct jfrf_stat stats[] = {
    {"settings.records_gc", .type = &jfrf_most}, /* whether the events were ever enabled */
    {"settings.records_cpu", .type = &jfrf_most},
    {"settings.cpu_period_ns", .type = &jfrf_latest},
    {"settings.native_period_ns", .type = &jfrf_latest},
    {0},
};

static void read_enabled(const struct jfrf_collecting *c, const char *event, const char *stat)
{
    const struct jfrf_type *type = jfrf_type_named(&c->open->chunk.types, event);
    JFRF_EACH_SETTING(each, c->open, "jdk.ActiveSetting")
        if (jfrf_is_setting(c->open, each.event, type, "enabled"))
            jfrf_collect(c, stat, jfrf_equal(jfrf_text_of(c->open, each.event, "value"), "true"));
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
    read_enabled(c, "jdk.GarbageCollection", "settings.records_gc");
    read_enabled(c, "jdk.ExecutionSample", "settings.records_cpu");
    read_period(c, "jdk.ExecutionSample", "settings.cpu_period_ns");
    read_period(c, "jdk.NativeMethodSample", "settings.native_period_ns");
}

const struct jfrf_collector jfrf_settings_collector = {stats, read_all};
