#include "request/kinds.h"

#include "base/intern.h"

const struct jfrf_kind jfrf_kinds[] = {
    {JFRF_PROFILE_CPU, "cpu", .is_periodic = true, .samples_running_code = true,
     .advice =
         "enable jdk.ExecutionSample, as the JVM's `profile` settings do, or use `asprof -e cpu`"},
    {JFRF_PROFILE_WALL, "wall", .is_periodic = true, .samples_running_code = true,
     .advice = "use async-profiler: `asprof -e wall`"},
    {JFRF_PROFILE_NATIVE, "native", .is_periodic = true, .has_only_shares = true,
     .advice = "enable jdk.NativeMethodSample, as the JVM's `profile` settings do"},
    {JFRF_PROFILE_ALLOC, "alloc",
     .advice = "use the JVM's `profile` settings, or `asprof -e alloc`"},
    {JFRF_PROFILE_LIVE, "live",
     .advice = "enable jdk.OldObjectSample with stack traces, or use `asprof -e alloc --live`"},
    {JFRF_PROFILE_MALLOC, "malloc", .advice = "use async-profiler: `asprof -e nativemem`"},
    {JFRF_PROFILE_UNFREED, "unfreed",
     .advice = "use async-profiler: `asprof -e nativemem`, without --nofree"},
    {JFRF_PROFILE_LOCK, "lock",
     .advice =
         "lower the threshold of jdk.JavaMonitorEnter and jdk.ThreadPark, or use `asprof -e lock`"},
    {JFRF_PROFILE_IO, "io",
     .advice = "lower the thresholds of jdk.SocketRead, jdk.FileRead and their like"},
    {JFRF_PROFILE_EXCEPTIONS, "exceptions",
     .advice = "enable jdk.JavaExceptionThrow in the recording's settings, a copy of the JVM's "
               "profile.jfc",
     .advice_since_17 = "start the JVM with -XX:StartFlightRecording=exceptions=all"},
    {JFRF_PROFILE_EVENT, "event", .advice = "enable it in the recording's settings",
     .is_only_a_result = true},
    {JFRF_PROFILE_DURATION, "duration", .advice = "name an event with --event",
     .is_only_a_result = true},
};

const size_t jfrf_kind_count = JFRF_COUNT(jfrf_kinds);

size_t jfrf_kind_rank(jfrf_profile_kind kind)
{
    size_t rank = 0;
    while (rank < jfrf_kind_count && jfrf_kinds[rank].kind != kind)
        rank++;
    return rank;
}

const struct jfrf_kind *jfrf_kind_of(jfrf_profile_kind kind)
{
    size_t rank = jfrf_kind_rank(kind);
    return rank < jfrf_kind_count ? &jfrf_kinds[rank] : NULL;
}

const struct jfrf_kind *jfrf_kind_named(const char *name)
{
    for (size_t i = 0; i < jfrf_kind_count; i++)
        if (jfrf_equal(jfrf_kinds[i].name, name))
            return &jfrf_kinds[i];
    return NULL;
}

const char *jfrf_profile_kind_name(jfrf_profile_kind kind)
{
    const struct jfrf_kind *known = jfrf_kind_of(kind);
    return known ? known->name : kind == JFRF_PROFILE_AUTO ? "auto" : NULL;
}

const char *jfrf_advice_for(jfrf_profile_kind kind, unsigned release)
{
    const struct jfrf_kind *known = jfrf_kind_of(kind);
    if (known && known->advice_since_17 && release >= 17)
        return known->advice_since_17;
    return known ? known->advice
                 : "start the JVM with -XX:StartFlightRecording=settings=profile, and let it do "
                   "some work";
}

const char *jfrf_unit_name(jfrf_unit unit)
{
    return unit == JFRF_UNIT_NANOSECONDS ? "nanoseconds"
           : unit == JFRF_UNIT_BYTES     ? "bytes"
                                         : "events";
}

const struct jfrf_grouping_info *jfrf_grouping_of(jfrf_grouping by)
{
    static const struct jfrf_grouping_info groupings[] = {
        [JFRF_BY_METHOD] = {"method", "Hottest methods", JFRF_METHOD_ROWS},
        [JFRF_BY_LINE] = {"line", "Hottest lines", JFRF_FRAME_ROWS},
        [JFRF_BY_CLASS] = {"class", "Hottest classes", JFRF_FRAME_ROWS},
        [JFRF_BY_PACKAGE] = {"package", "Hottest packages", JFRF_FRAME_ROWS},
        [JFRF_BY_THREAD] = {"thread", "Threads", JFRF_NAMED_ROWS},
        [JFRF_BY_POOL] = {"pool", "Thread pools", JFRF_NAMED_ROWS},
        [JFRF_BY_INPUT] = {"input", "Inputs", JFRF_NAMED_ROWS},
        [JFRF_BY_FIELD] = {"field", "Values", JFRF_NAMED_ROWS},
    };
    return (size_t)by < JFRF_COUNT(groupings) ? &groupings[by] : NULL;
}

const char *jfrf_grouping_name(jfrf_grouping by)
{
    const struct jfrf_grouping_info *grouping = jfrf_grouping_of(by);
    return grouping ? grouping->name : NULL;
}
