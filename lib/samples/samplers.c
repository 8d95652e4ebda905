#include "samples/samplers.h"

#include "base/quantity.h"

#define NS JFRF_UNIT_NANOSECONDS
#define BYTES JFRF_UNIT_BYTES
#define EVENTS JFRF_UNIT_EVENTS
#define EVERY(fact, ms) .period = JFRF_FACT_##fact, .default_period = (ms)*JFRF_MILLISECOND

enum { PROFILER_CPU, PROFILER_WALL, PROFILER_COUNTER }; /* the first rows */

const struct jfrf_sampler_type jfrf_sampler_types[] = {
    {"jdk.ExecutionSample", JFRF_PROFILE_CPU, NS, 0, EVERY(PROFILER_INTERVAL, 10),
     .written_by = JFRF_PROFILER_ONLY},
    {"jdk.ExecutionSample", JFRF_PROFILE_WALL, NS, 0, EVERY(PROFILER_WALL_INTERVAL, 50),
     .written_by = JFRF_BY_SETTINGS},
    {"jdk.ExecutionSample", JFRF_PROFILE_CPU, EVENTS, 4, .written_by = JFRF_BY_SETTINGS},

    {"datadog.ExecutionSample", JFRF_PROFILE_CPU, NS, 1, .weight_field = "weight",
     EVERY(DATADOG_CPU_PERIOD, 10)},
    {"jdk.CPUTimeSample", JFRF_PROFILE_CPU, NS, 2, .weight_field = "samplingPeriod"},
    {"jdk.ExecutionSample", JFRF_PROFILE_CPU, NS, 3, EVERY(JVM_CPU_PERIOD, 20),
     .written_by = JFRF_JVM_ONLY},

    {"profiler.WallClockSample", JFRF_PROFILE_WALL, NS, 0, .count_field = "samples",
     EVERY(PROFILER_WALL_INTERVAL, 50)},
    {"profiler.WallClockSleeping", JFRF_PROFILE_WALL, NS, 0, .count_field = "samplesCount",
     EVERY(PROFILER_WALL_INTERVAL, 50)},
    {"datadog.MethodSample", JFRF_PROFILE_WALL, NS, 1, .weight_field = "weight",
     EVERY(DATADOG_WALL_PERIOD, 50)},

    {"jdk.NativeMethodSample", JFRF_PROFILE_NATIVE, NS, 0, EVERY(JVM_NATIVE_PERIOD, 20)},

    {"jdk.ObjectAllocationInNewTLAB", JFRF_PROFILE_ALLOC, BYTES, 0, .weight_field = "tlabSize",
     .class_field = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", JFRF_PROFILE_ALLOC, BYTES, 0,
     .weight_field = "allocationSize", .class_field = "objectClass", .state = JFRF_OUTSIDE_TLAB},
    {"jdk.ObjectAllocationSample", JFRF_PROFILE_ALLOC, BYTES, 1, .weight_field = "weight",
     .class_field = "objectClass"},
    {"datadog.ObjectSample", JFRF_PROFILE_ALLOC, BYTES, 2, .weight_field = "size",
     .factor_field = "weight", .class_field = "objectClass"},

    {"profiler.LiveObject", JFRF_PROFILE_LIVE, BYTES, 0, .weight_field = "allocationSize",
     .class_field = "objectClass"},
    {"datadog.HeapLiveObject", JFRF_PROFILE_LIVE, BYTES, 1, .weight_field = "size",
     .factor_field = "weight", .class_field = "objectClass"},
    {"jdk.OldObjectSample", JFRF_PROFILE_LIVE, BYTES, 2, .weight_field = "objectSize",
     .class_field = "object"},
    {"jdk.OldObjectSample", JFRF_PROFILE_LIVE, EVENTS, 3,
     .class_field = "object"}, /* older JDKs give no size */

    {"profiler.Malloc", JFRF_PROFILE_MALLOC, BYTES, 0, .weight_field = "size"},

    {"jdk.JavaMonitorEnter", JFRF_PROFILE_LOCK, NS, 0, .weight_field = "duration",
     .class_field = "monitorClass"},
    {"jdk.ThreadPark", JFRF_PROFILE_LOCK, NS, 0, .weight_field = "duration",
     .class_field = "parkedClass"},
    {"profiler.NativeLock", JFRF_PROFILE_LOCK, NS, 0, .weight_field = "duration"},

    {"jdk.SocketRead", JFRF_PROFILE_IO, NS, 0, .weight_field = "duration"},
    {"jdk.SocketWrite", JFRF_PROFILE_IO, NS, 0, .weight_field = "duration"},
    {"jdk.FileRead", JFRF_PROFILE_IO, NS, 0, .weight_field = "duration"},
    {"jdk.FileWrite", JFRF_PROFILE_IO, NS, 0, .weight_field = "duration"},
    {"jdk.FileForce", JFRF_PROFILE_IO, NS, 0, .weight_field = "duration"},

    /* An Error is a JavaExceptionThrow from Throwable's constructor, another from its own, and a
     * JavaErrorThrow as well. */
    {"jdk.JavaExceptionThrow", JFRF_PROFILE_EXCEPTIONS, EVENTS, 0, .class_field = "thrownClass",
     .repeated_from = "java.lang.Error"},
    {"datadog.ExceptionSample", JFRF_PROFILE_EXCEPTIONS, EVENTS, 1, .class_field = "type"},
    {"jdk.JavaErrorThrow", JFRF_PROFILE_EXCEPTIONS, EVENTS, 2, .class_field = "thrownClass"},

    /* These count only when they are asked for by name. */
    {"jdk.ThreadSleep", JFRF_PROFILE_EVENT, NS, 0, .weight_field = "duration"},
    {"jdk.JavaMonitorWait", JFRF_PROFILE_EVENT, NS, 0, .weight_field = "duration",
     .class_field = "monitorClass"},
    {"jdk.VirtualThreadPinned", JFRF_PROFILE_EVENT, NS, 0, .weight_field = "duration"},
    {.event = "", .kind = JFRF_PROFILE_EVENT, .unit = EVENTS},
};

const size_t jfrf_sampler_type_count = JFRF_COUNT(jfrf_sampler_types);

#define KIND(id, name, its_unit, advice)                                                           \
    [JFRF_PROFILE_##                                                                               \
        id] = {name, advice, {.event = "", .kind = JFRF_PROFILE_##id, .unit = (its_unit)}}

static const struct {
    const char *name, *advice;
    struct jfrf_sampler_type of_caller;
} kinds[] = {
    KIND(AUTO, "auto", NS,
         "start the JVM with -XX:StartFlightRecording:settings=profile, and let it do some work"),
    KIND(CPU, "cpu", NS,
         "enable jdk.ExecutionSample, as the JVM's `profile` settings do, or use `asprof -e cpu`"),
    KIND(WALL, "wall", NS, "use async-profiler: `asprof -e wall`"),
    KIND(NATIVE, "native", NS, "enable jdk.NativeMethodSample, as the JVM's `profile` settings do"),
    KIND(ALLOC, "alloc", BYTES, "use the JVM's `profile` settings, or `asprof -e alloc`"),
    KIND(LIVE, "live", BYTES,
         "enable jdk.OldObjectSample with stack traces, or use `asprof -e alloc --live`"),
    KIND(MALLOC, "malloc", BYTES, "use async-profiler: `asprof -e nativemem`"),
    KIND(LOCK, "lock", NS,
         "lower the threshold of jdk.JavaMonitorEnter and jdk.ThreadPark, or use `asprof -e lock`"),
    KIND(IO, "io", NS, "lower the thresholds of jdk.SocketRead, jdk.FileRead and their like"),
    KIND(EXCEPTIONS, "exceptions", EVENTS,
         "enable jdk.JavaExceptionThrow: -XX:StartFlightRecording:exceptions=all"),
    KIND(EVENT, "event", EVENTS, "enable it in the recording's settings"),
};

const char *jfrf_profile_kind_name(jfrf_profile_kind kind)
{
    return (size_t)kind < JFRF_COUNT(kinds) ? kinds[kind].name : NULL;
}

const char *jfrf_recording_advice(jfrf_profile_kind kind)
{
    return kinds[kind].advice;
}

const char *jfrf_unit_name(jfrf_unit unit)
{
    return unit == NS ? "nanoseconds" : unit == BYTES ? "bytes" : "events";
}

const struct jfrf_sampler_type *jfrf_callers_source(jfrf_profile_kind kind)
{
    return &kinds[kind].of_caller;
}

const struct jfrf_sampler_type *jfrf_sampler_type_named(const char *event, const char *kind,
                                                        const char *unit, bool is_profiler)
{
    for (const struct jfrf_sampler_type *source = jfrf_sampler_types;
         source < jfrf_sampler_types + jfrf_sampler_type_count; source++) {
        bool is_its_writer = source->written_by == JFRF_ANY_WRITER ||
                             is_profiler == (source->written_by != JFRF_JVM_ONLY);
        if (is_its_writer && (!*source->event || jfrf_equal(event, source->event)) &&
            jfrf_equal(kind, kinds[source->kind].name) &&
            jfrf_equal(unit, jfrf_unit_name(source->unit)))
            return source;
    }
    for (jfrf_profile_kind own = JFRF_PROFILE_CPU; kinds[own].name; own++)
        if (jfrf_equal(kind, kinds[own].name) &&
            jfrf_equal(unit, jfrf_unit_name(jfrf_callers_source(own)->unit)))
            return jfrf_callers_source(own);
    return NULL;
}

const struct jfrf_sampler_type *jfrf_first_source(const struct jfrf_request *request)
{
    const struct jfrf_sampler_type *source = jfrf_sampler_types;
    while (*source->event && (request->event ? !jfrf_equal(source->event, request->event)
                                             : source->kind < request->profile))
        source++;
    return source;
}

bool jfrf_sampler_type_depends_on_settings(const struct jfrf_sampler_type *source)
{
    return source == &jfrf_sampler_types[PROFILER_CPU];
}

const struct jfrf_sampler_type *
jfrf_sampler_type_by_settings(const struct jfrf_sampler_type *source,
                              enum jfrf_sampler_counts_states states,
                              const struct jfrf_facts *facts)
{
    if (!jfrf_sampler_type_depends_on_settings(source))
        return source;
    /* Without settings, only a wall clock can have sampled a thread that was waiting. */
    int64_t guess = states == JFRF_SOME_WAITING ? JFRF_SAMPLES_WALL : JFRF_SAMPLES_CPU;
    int64_t event = jfrf_fact_or(facts, JFRF_FACT_PROFILER_EVENT, guess);
    bool has_wall_clock = jfrf_fact_or(facts, JFRF_FACT_PROFILER_WALL_INTERVAL, -1) > 0 ||
                          event == JFRF_SAMPLES_CPU_AND_WALL;
    if (event == JFRF_SAMPLES_WALL || (has_wall_clock && states != JFRF_DEFAULT_STATE))
        return &jfrf_sampler_types[PROFILER_WALL];
    return &jfrf_sampler_types[event == JFRF_SAMPLES_COUNTER ? PROFILER_COUNTER : PROFILER_CPU];
}

int64_t jfrf_sampler_type_period(const struct jfrf_sampler_type *source,
                                 const struct jfrf_facts *facts)
{
    if (!source->default_period)
        return 1;
    int64_t period = jfrf_fact_or(facts, source->period, 0);
    return period > 0 ? period : source->default_period;
}

bool jfrf_sampler_type_knows_period(const struct jfrf_sampler_type *source,
                                    const struct jfrf_facts *facts)
{
    return !source->default_period || jfrf_fact_known(facts, source->period);
}
