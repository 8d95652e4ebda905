/* What async-profiler, or Datadog's fork of it, was told to record. */
#include "jvm/collector.h"
#include "jvm/profiler_event.h"

static const struct jfrf_stat stats[] = {
    {"profiler.event", .type = &jfrf_latest}, /* enum jfrf_profiler_event */
    {"profiler.interval_ns", .type = &jfrf_latest},
    {"profiler.wall_interval_ns", .type = &jfrf_latest},
    {"profiler.malloc_interval_bytes", .type = &jfrf_latest},
    {"profiler.stack_depth", .type = &jfrf_latest},
    {"profiler.sees_tiers", .type = &jfrf_latest},
    {"profiler.sees_kernel", .type = &jfrf_latest},
    {"profiler.datadog_cpu_period_ns", .type = &jfrf_latest},
    {"profiler.datadog_wall_period_ns", .type = &jfrf_latest},
    {0},
};

/* They come in any order, and only make sense together. */
struct settings {
    bool are_present, hides_kernel, sees_tiers;
    enum jfrf_profiler_event event;
    int64_t interval, wall, depth, malloc_interval;
};

static void read_setting(struct jfrf_open_chunk *open, struct jfrf_value event, struct settings *s)
{
    static const char *const cpu_events[] = {"cpu",        "itimer", "ctimer", "cpu-clock",
                                             "task-clock", "",       NULL};
    static const char *const timers[] = {"itimer", "ctimer", "wall", NULL};
    const char *name =
        jfrf_name_at(open->symbols, jfrf_symbol_of(open, event, "name", JFRF_AS_NAME));
    const char *value = jfrf_text_of(open, event, "value");
    int64_t number = -1;
    jfrf_parse_duration(value, 1, &number);
    if (jfrf_equal(name, "event")) {
        s->are_present = true;
        s->event = jfrf_equal(value, "wall")            ? JFRF_SAMPLES_WALL
                   : jfrf_equals_any(value, cpu_events) ? JFRF_SAMPLES_CPU
                                                        : JFRF_SAMPLES_COUNTER;
    } else if (jfrf_equal(name, "interval")) {
        s->are_present = true;
        s->interval = number;
    } else if (jfrf_equal(name, "wall")) {
        s->are_present = true;
        s->wall = number;
    } else if (jfrf_equal(name, "jstackdepth")) {
        s->depth = number;
    } else if (jfrf_equal(name, "nativemem")) {
        s->malloc_interval = number;
    } else if (jfrf_equal(name, "cstack")) {
        s->sees_tiers = jfrf_starts_with(value, "vm");
    }
    /* Only perf_events, with the kernel's symbols, walks the kernel's stack. */
    s->hides_kernel |= ((jfrf_equal(name, "event") || jfrf_equal(name, "engine")) &&
                        jfrf_equals_any(value, timers)) ||
                       (jfrf_equal(name, "kernelSymbols") && jfrf_equal(value, "false")) ||
                       (jfrf_equal(name, "alluser") && jfrf_equal(value, "true")) ||
                       (jfrf_equal(name, "ring") && jfrf_equal(value, "user"));
}

/* They are in a run's first chunk only, and replace all those of an earlier run. */
static void read_settings(const struct jfrf_collecting *c)
{
    struct settings s = {.wall = -1};
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.ActiveSetting")
    read_setting(c->open, each.event, &s);
    if (s.are_present || s.malloc_interval)
        jfrf_collect(c, "profiler.malloc_interval_bytes", s.malloc_interval);
    if (!s.are_present)
        return;
    if (s.event == JFRF_SAMPLES_CPU && s.wall >= 0)
        s.event = JFRF_SAMPLES_CPU_AND_WALL;
    jfrf_collect(c, "profiler.event", s.event);
    jfrf_collect(c, "profiler.interval_ns", s.interval);
    jfrf_collect(c, "profiler.wall_interval_ns",
                 s.event == JFRF_SAMPLES_WALL && s.wall <= 0 ? s.interval : s.wall);
    jfrf_collect(c, "profiler.stack_depth", s.depth);
    jfrf_collect(c, "profiler.sees_tiers", s.sees_tiers);
    jfrf_collect(c, "profiler.sees_kernel", !s.hides_kernel);
}

static void read_all(const struct jfrf_collecting *c)
{
    JFRF_EACH_UNFILTERED(each, c->open, "datadog.DatadogProfilerConfig")
    {
        jfrf_collect(c, "profiler.datadog_cpu_period_ns",
                     jfrf_ns_of(c->open, each.event, "cpuInterval"));
        jfrf_collect(c, "profiler.datadog_wall_period_ns",
                     jfrf_ns_of(c->open, each.event, "wallInterval"));
    }
    if (c->open->is_profiler)
        read_settings(c);
}

const struct jfrf_collector jfrf_profiler_collector = {stats, read_all};
