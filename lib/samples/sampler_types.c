#include "samples/sampler_types.h"

#include "jvm/profiler_event.h"

#define NS JFRF_UNIT_NANOSECONDS
#define BYTES JFRF_UNIT_BYTES
#define EVENTS JFRF_UNIT_EVENTS
#define WAIT .weight_field = "duration", .length_field = "duration"
#define EVERY(stat, ms) .period = (stat), .default_period = (ms)*JFRF_MILLISECOND

const struct jfrf_sampler_type jfrf_sampler_types[] = {
    {"jdk.ExecutionSample", JFRF_PROFILE_CPU, NS, 0, EVERY("profiler.interval_ns", 10),
     .awaits_settings = true, .written_by = JFRF_PROFILER_ONLY},
    {"jdk.ExecutionSample", JFRF_PROFILE_WALL, NS, 0, EVERY("profiler.wall_interval_ns", 50),
     .written_by = JFRF_BY_SETTINGS},
    {"jdk.ExecutionSample", JFRF_PROFILE_CPU, EVENTS, 4, .is_last_resort = true,
     .written_by = JFRF_BY_SETTINGS},

    {"datadog.ExecutionSample", JFRF_PROFILE_CPU, NS, 1, .weight_field = "weight",
     EVERY("profiler.datadog_cpu_period_ns", 10)},
    {"jdk.CPUTimeSample", JFRF_PROFILE_CPU, NS, 2, .weight_field = "samplingPeriod"},
    {"jdk.ExecutionSample", JFRF_PROFILE_CPU, NS, 3, EVERY("settings.cpu_period_ns", 20),
     .sees_only_java = true, .written_by = JFRF_JVM_ONLY},

    {"profiler.WallClockSample", JFRF_PROFILE_WALL, NS, 0, .count_field = "samples",
     .length_field = "timeSpan", EVERY("profiler.wall_interval_ns", 50)},
    {"profiler.WallClockSleeping", JFRF_PROFILE_WALL, NS, 0, .count_field = "samplesCount",
     .length_field = "timeSpan", EVERY("profiler.wall_interval_ns", 50)},
    {"datadog.MethodSample", JFRF_PROFILE_WALL, NS, 1, .weight_field = "weight",
     EVERY("profiler.datadog_wall_period_ns", 50)},

    {"jdk.NativeMethodSample", JFRF_PROFILE_NATIVE, NS, 0, EVERY("settings.native_period_ns", 20)},

    {"jdk.ObjectAllocationInNewTLAB", JFRF_PROFILE_ALLOC, BYTES, 0, .weight_field = "tlabSize",
     .class_path = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", JFRF_PROFILE_ALLOC, BYTES, 0,
     .weight_field = "allocationSize", .class_path = "objectClass", .state = JFRF_OUTSIDE_TLAB},
    {"jdk.ObjectAllocationSample", JFRF_PROFILE_ALLOC, BYTES, 1, .weight_field = "weight",
     .carries_past = true, .class_path = "objectClass"},
    {"datadog.ObjectSample", JFRF_PROFILE_ALLOC, BYTES, 2, .weight_field = "size",
     .factor_field = "weight", .class_path = "objectClass"},

    {"profiler.LiveObject", JFRF_PROFILE_LIVE, BYTES, 0, .is_snapshot = true,
     .weight_field = "allocationSize", .class_path = "objectClass"},
    {"datadog.HeapLiveObject", JFRF_PROFILE_LIVE, BYTES, 1, .is_snapshot = true,
     .weight_field = "size", .factor_field = "weight", .class_path = "objectClass"},
    {"jdk.OldObjectSample", JFRF_PROFILE_LIVE, BYTES, 2, .is_snapshot = true,
     .weight_field = "objectSize", .ranks_by_count = true, .class_path = "object.type"},
    {"jdk.OldObjectSample", JFRF_PROFILE_LIVE, EVENTS, 3, .is_snapshot = true,
     .class_path = "object.type"}, /* older JDKs give no size */

    {"profiler.Malloc", JFRF_PROFILE_MALLOC, BYTES, 0, .weight_field = "size",
     .factor_field = "weight", .least_weight = "profiler.malloc_interval_bytes"},
    {"profiler.Malloc", JFRF_PROFILE_UNFREED, BYTES, 0, .weight_field = "size",
     .factor_field = "weight", .least_weight = "profiler.malloc_interval_bytes",
     .freed_by = "profiler.Free"},

    {"jdk.JavaMonitorEnter", JFRF_PROFILE_LOCK, NS, 0, WAIT, .class_path = "monitorClass"},
    {"jdk.ThreadPark", JFRF_PROFILE_LOCK, NS, 0, WAIT, .class_path = "parkedClass",
     .may_wait_for_work = true},
    {"profiler.NativeLock", JFRF_PROFILE_LOCK, NS, 0, WAIT},

    {"jdk.SocketRead", JFRF_PROFILE_IO, NS, 0, WAIT},
    {"jdk.SocketWrite", JFRF_PROFILE_IO, NS, 0, WAIT},
    {"jdk.FileRead", JFRF_PROFILE_IO, NS, 0, WAIT},
    {"jdk.FileWrite", JFRF_PROFILE_IO, NS, 0, WAIT},
    {"jdk.FileForce", JFRF_PROFILE_IO, NS, 0, WAIT},

    /* An Error is a JavaExceptionThrow from Throwable's constructor, another from its own, and a
     * JavaErrorThrow as well. */
    {"jdk.JavaExceptionThrow", JFRF_PROFILE_EXCEPTIONS, EVENTS, 0, .starts_in_constructors = true,
     .class_path = "thrownClass", .repeated_from = "java.lang.Error"},
    {"datadog.ExceptionSample", JFRF_PROFILE_EXCEPTIONS, EVENTS, 1, .starts_in_constructors = true,
     .class_path = "type"},
    {"jdk.JavaErrorThrow", JFRF_PROFILE_EXCEPTIONS, EVENTS, 2, .starts_in_constructors = true,
     .class_path = "thrownClass"},

    /* These count only when they are asked for by name. */
    {"jdk.ThreadSleep", JFRF_PROFILE_EVENT, NS, 0, .weight_field = "duration"},
    {"jdk.JavaMonitorWait", JFRF_PROFILE_EVENT, NS, 0, .weight_field = "duration",
     .class_path = "monitorClass"},
    {"jdk.VirtualThreadPinned", JFRF_PROFILE_EVENT, NS, 0, .weight_field = "duration"},

    /* These take any event: a caller's own samples, and what no other row names. */
    {"", JFRF_PROFILE_CPU, NS, .rank = 0},
    {"", JFRF_PROFILE_WALL, NS, .rank = 0},
    {"", JFRF_PROFILE_NATIVE, NS, .rank = 0},
    {"", JFRF_PROFILE_ALLOC, BYTES, .rank = 0},
    {"", JFRF_PROFILE_LIVE, BYTES, .rank = 0},
    {"", JFRF_PROFILE_MALLOC, BYTES, .rank = 0},
    {"", JFRF_PROFILE_UNFREED, BYTES, .rank = 0},
    {"", JFRF_PROFILE_LOCK, NS, .rank = 0},
    {"", JFRF_PROFILE_IO, NS, .rank = 0},
    {"", JFRF_PROFILE_EXCEPTIONS, EVENTS, .rank = 0},
    {"", JFRF_PROFILE_EVENT, EVENTS, .rank = 0},
    {"", JFRF_PROFILE_DURATION, NS, 0, .weight_field = "duration"},
};

const size_t jfrf_sampler_type_count = JFRF_COUNT(jfrf_sampler_types);

#define EACH_TYPE(type)                                                                            \
    for (const struct jfrf_sampler_type *(type) = jfrf_sampler_types;                              \
         (type) < jfrf_sampler_types + jfrf_sampler_type_count; (type)++)

bool jfrf_names_event(const char *option, const char *event)
{
    const char *dot = strrchr(event, '.');
    return *event && (jfrf_equal(option, event) || (dot && jfrf_equal(option, dot + 1)));
}

const struct jfrf_sampler_type *jfrf_callers_sampler(jfrf_profile_kind kind)
{
    EACH_TYPE(type)
        if (!*type->event && type->kind == kind)
            return type;
    return NULL;
}

const struct jfrf_sampler_type *jfrf_sampler_for(const struct jfrf_open_chunk *open,
                                                 const struct jfrf_type *event)
{
    EACH_TYPE(type) {
        bool is_its_writer =
            type->written_by == JFRF_ANY_WRITER ||
            type->written_by == (open->is_profiler ? JFRF_PROFILER_ONLY : JFRF_JVM_ONLY);
        if (is_its_writer && *type->event && jfrf_equal(type->event, event->name) &&
            (!type->weight_field || type->period || jfrf_field_named(event, type->weight_field)))
            return type;
    }
    return jfrf_callers_sampler(JFRF_PROFILE_EVENT);
}

const struct jfrf_sampler_type *jfrf_sampler_named(const char *event, jfrf_profile_kind kind,
                                                   const char *unit, bool is_profiler)
{
    const struct jfrf_sampler_type *any = NULL;
    EACH_TYPE(type) {
        bool is_its_writer = type->written_by == JFRF_ANY_WRITER ||
                             is_profiler == (type->written_by != JFRF_JVM_ONLY);
        if (!is_its_writer || type->kind != kind || !jfrf_equal(unit, jfrf_unit_name(type->unit)))
            continue;
        if (jfrf_equal(event, type->event))
            return type;
        any = *type->event ? any : type;
    }
    return any;
}

const struct jfrf_sampler_type *jfrf_likeliest_sampler(const char *event, jfrf_profile_kind kind)
{
    if (!event)
        return jfrf_callers_sampler(kind ? kind : jfrf_kinds[0].kind);
    EACH_TYPE(type)
        if (jfrf_names_event(event, type->event))
            return type;
    return jfrf_callers_sampler(JFRF_PROFILE_EVENT);
}

bool jfrf_event_replaces(const char *event, jfrf_profile_kind kind)
{
    EACH_TYPE(type)
        if (type->kind == kind && jfrf_names_event(event, type->event))
            return true;
    return kind == JFRF_PROFILE_EVENT;
}

const struct jfrf_sampler_type *jfrf_sampler_by_settings(const struct jfrf_sampler_type *type,
                                                         enum jfrf_sample_states states,
                                                         const jfrf_stats *stats)
{
    if (!type->awaits_settings)
        return type;
    /* Without settings, only a wall clock can have sampled a thread that was waiting. */
    int64_t guess = states == JFRF_SOME_WAITING ? JFRF_SAMPLES_WALL : JFRF_SAMPLES_CPU;
    int64_t event = jfrf_stat_or(stats, "profiler.event", guess);
    bool has_wall_clock = jfrf_stat_or(stats, "profiler.wall_interval_ns", -1) > 0 ||
                          event == JFRF_SAMPLES_CPU_AND_WALL;
    bool is_wall = event == JFRF_SAMPLES_WALL || (has_wall_clock && states != JFRF_DEFAULT_STATE);
    jfrf_unit unit = !is_wall && event == JFRF_SAMPLES_COUNTER ? EVENTS : NS;
    return jfrf_sampler_named(type->event, is_wall ? JFRF_PROFILE_WALL : JFRF_PROFILE_CPU,
                              jfrf_unit_name(unit), true);
}

int64_t jfrf_sampler_period(const struct jfrf_sampler_type *type, const jfrf_stats *stats)
{
    if (!type->period)
        return 1;
    int64_t period = jfrf_stat_or(stats, type->period, 0);
    return period > 0 ? period : type->default_period;
}
