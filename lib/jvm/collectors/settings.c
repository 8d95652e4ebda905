/* What the JVM's own recorder was told to record, and how often. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"settings.records_gc", .type = &jfrf_most}, /* whether the events were ever enabled */
    {"settings.records_cpu", .type = &jfrf_most},
    {"settings.cpu_period_ns", .type = &jfrf_latest},
    {"settings.native_period_ns", .type = &jfrf_latest},
    {0},
};

static const struct {
    const char *event, *setting, *stat;
} settings[] = {
    {"jdk.GarbageCollection", "enabled", "settings.records_gc"},
    {"jdk.ExecutionSample", "enabled", "settings.records_cpu"},
    {"jdk.ExecutionSample", "period", "settings.cpu_period_ns"},
    {"jdk.NativeMethodSample", "period", "settings.native_period_ns"},
};

static void read_setting(const struct jfrf_collecting *c, struct jfrf_value event)
{
    struct jfrf_open_chunk *open = c->open;
    uint64_t id = (uint64_t)jfrf_integer_of(open, event, "id");
    uint32_t index = JFRF_FIND(open->chunk.context, open->chunk.types.table, &id);
    for (size_t i = 0; index != JFRF_NONE && i < JFRF_COUNT(settings); i++) {
        if (!jfrf_equal(open->chunk.types.table.items[index].name, settings[i].event) ||
            !jfrf_equal(jfrf_text_of(open, event, "name"), settings[i].setting))
            continue;
        const char *value = jfrf_text_of(open, event, "value");
        int64_t ns;
        if (jfrf_equal(settings[i].setting, "enabled"))
            jfrf_collect(c, settings[i].stat, jfrf_equal(value, "true"));
        else if (jfrf_parse_duration(value, 1, &ns) && ns)
            jfrf_collect(c, settings[i].stat, ns);
    }
}

static void read_all(const struct jfrf_collecting *c)
{
    if (!c->open->is_profiler)
        JFRF_EACH_SETTING(each, c->open, "jdk.ActiveSetting")
            read_setting(c, each.event);
}

const struct jfrf_collector jfrf_settings_collector = {stats, read_all};
