/* Which events make each profile, and what they weigh. */
#include "support/reports.h"

#include <criterion/criterion.h>

#define WORK FRAMES("a/App.work()V:7")
#define STACK "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
#define CLASS "objectClass:java.lang.Class* "
#define TIMED "duration:long@Timespan=TICKS " STACK
#define add(c, type, ...)                                                                          \
    add_sample(c, (struct sample){WORK, .event = (type), .with = FIELDS(__VA_ARGS__)})

static struct chunk *datadog_chunk(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_event(c, "jdk.ActiveRecording", FIELDS({"name", v_text("java-profiler 1.34.0")}));
    declare_event(c, "datadog.DatadogProfilerConfig",
                  "cpuInterval:long@Timespan=MILLISECONDS wallInterval:long@Timespan=MILLISECONDS");
    add_event(c, "datadog.DatadogProfilerConfig",
              FIELDS({"cpuInterval", v_int(7)}, {"wallInterval", v_int(30)}));
    return c;
}

Test(profiles, the_jvms_samples_weigh_the_period_that_was_recorded)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "9 ms");
    add_setting(c, "jdk.NativeMethodSample", "period", "1 s");
    add_sample(c, (struct sample){WORK, .times = 3});
    add_sample(c, (struct sample){WORK, .event = "jdk.NativeMethodSample", .times = 2});
    const char *path = save_chunks("a.jfr", c);
    expect_total(3, 27 * MS, path);
    expect_total(2, 2000 * MS, "--profile", "native", path);
}

Test(profiles, cpu_time_samples_replace_execution_samples)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){WORK, .times = 5});
    add(c, "jdk.CPUTimeSample", {"samplingPeriod", v_span(c, 4)});
    add(c, "jdk.CPUTimeSample", {"samplingPeriod", v_span(c, 13)});
    const char *path = save_chunks("a.jfr", c);
    expect_total(2, 17 * MS, path);
    expect_total(5, 50 * MS, "--event", "jdk.ExecutionSample", path);
    expect_exit(0, "--event jdk.ExecutionSample (5)", path);
}

Test(profiles, a_profiler_is_preferred_unless_it_covers_under_half_of_the_time)
{
    for (int64_t last_ms = 3000; last_ms <= 4000; last_ms += 1000) {
        struct chunk *jvm = jvm_chunk(), *profiler = profiler_chunk("cpu");
        add_steady_leaves(jvm, "a/App.byJvm()V", 1);
        add_leaves(profiler, "a/App.byProfiler()V", 1, 0);
        add_leaves(profiler, "a/App.byProfiler()V", 1, last_ms);
        expect_rows("methods", last_ms == 3000 ? "a.App.byJvm=10" : "a.App.byProfiler=2",
                    save_chunks("a.jfr", jvm, profiler));
    }
}

Test(profiles, a_profilers_settings_split_cpu_from_wall_clock_in_later_chunks_too)
{
    struct chunk *first = profiler_chunk("cpu");
    struct chunk *later = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000});
    add_setting(first, "jdk.ExecutionSample", "wall", "200000000");
    declare_type(later, "profiler.types.LogLevel", "name:java.lang.String");
    for (struct chunk **c = (struct chunk *[]){first, later, NULL}; *c; c++) {
        add_sample(*c, (struct sample){WORK, .state = "STATE_DEFAULT", .times = 4});
        add_sample(*c, (struct sample){WORK, .state = "STATE_RUNNABLE"});
        add_sample(*c,
                   (struct sample){FRAMES("a/App.nap()V"), .state = "STATE_SLEEPING", .times = 2});
    }
    const char *path = save_chunks("a.jfr", first, later);
    expect_total(8, 80 * MS, path);
    expect_total(6, 1200 * MS, "--profile", "wall", "-j", "3", path);
    expect_rows("running_methods", "a.App.work=2", "--profile", "wall", path);
    expect_exit(0, "67% of the samples are asleep", "--profile", "wall", path);
}

Test(profiles, a_profilers_event_decides_what_its_samples_measure)
{
    static const struct {
        const char *event, *kind;
        int64_t weight;
    } cases[] = {{"itimer", "cpu", 20 * MS}, {"wall", "wall", 20 * MS}, {"cache-misses", "cpu", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct chunk *c = profiler_chunk(cases[i].event);
        add_sample(c, (struct sample){WORK, .state = "STATE_RUNNABLE", .times = 2});
        expect_total(2, cases[i].weight, "--profile", cases[i].kind, save_chunks("a.jfr", c));
    }
}

Test(profiles, a_batched_wall_clock_event_counts_as_its_samples)
{
    struct chunk *c = profiler_chunk("wall");
    add(c, "profiler.WallClockSample", {"samples", v_int(40)});
    add(c, "profiler.WallClockSample", {"samples", v_int(1)});
    expect_total(41, 410 * MS, save_chunks("a.jfr", c));
}

Test(profiles, tlab_events_add_up_and_allocation_samples_are_not_added_to_them)
{
    struct chunk *c = jvm_chunk();
    add(c, "jdk.ObjectAllocationInNewTLAB", {"objectClass", v_class("a/Small")},
        {"allocationSize", v_int(16)}, {"tlabSize", v_int(4000)});
    add(c, "jdk.ObjectAllocationOutsideTLAB", {"objectClass", v_class("a/Large")},
        {"allocationSize", v_int(90000)});
    add(c, "jdk.ObjectAllocationSample", {"objectClass", v_class("a/Any")}, {"weight", v_int(555)});
    const char *path = save_chunks("a.jfr", c);
    expect_total(2, 94000, "--profile", "alloc", path);
    expect_rows("classes", "a.Large=1, a.Small=1", "--profile", "alloc", path);
    expect_total(1, 555, "--event", "jdk.ObjectAllocationSample", path);
}

Test(profiles, two_writers_of_the_same_allocations_are_not_added)
{
    struct chunk *jvm = jvm_chunk(), *profiler = profiler_chunk("alloc");
    add(jvm, "jdk.ObjectAllocationInNewTLAB", {"tlabSize", v_int(1000)});
    add(profiler, "jdk.ObjectAllocationInNewTLAB", {"tlabSize", v_int(1024)});
    expect_total(1, 1024, save_chunks("a.jfr", jvm, profiler));
}

Test(profiles, old_objects_weigh_their_size_if_it_was_recorded)
{
    for (int has_size = 0; has_size < 2; has_size++) {
        struct chunk *c = jvm_chunk();
        declare_type(c, "jdk.types.OldObject", "address:long type:java.lang.Class*");
        declare_event(c, "jdk.OldObjectSample",
                      has_size ? STACK "object:jdk.types.OldObject* objectSize:long"
                               : STACK "object:jdk.types.OldObject*");
        add(c, "jdk.OldObjectSample", {"object", v_struct({"type", v_class("a/Leak")})},
            {has_size ? "objectSize" : NULL, v_int(48)});
        const char *path = save_chunks("a.jfr", c);
        expect_total(1, has_size ? 48 : 1, "--profile", "live", path);
        expect_rows("classes", "a.Leak=1", path);
    }
}

Test(profiles, a_profilers_live_objects_mallocs_and_native_locks_have_their_weights)
{
    struct chunk *c = profiler_chunk("cpu");
    declare_event(c, "profiler.LiveObject", STACK CLASS "allocationSize:long");
    declare_event(c, "profiler.Malloc", STACK "address:long size:long");
    declare_event(c, "profiler.NativeLock", TIMED);
    add(c, "profiler.LiveObject", {"allocationSize", v_int(24)});
    add(c, "profiler.Malloc", {"size", v_int(4096)});
    add(c, "profiler.NativeLock", {"duration", v_span(c, 3)});
    add(c, "jdk.ThreadPark", {"duration", v_span(c, 5)});
    const char *path = save_chunks("a.jfr", c);
    expect_total(1, 24, "--profile", "live", path);
    expect_total(1, 4096, "--profile", "malloc", path);
    expect_total(2, 8 * MS, "--profile", "lock", path);
}

Test(profiles, datadogs_events_have_their_weights)
{
    struct chunk *c = datadog_chunk();
    declare_event(c, "datadog.ExecutionSample", STACK "weight:long");
    declare_event(c, "datadog.MethodSample", STACK "weight:long");
    declare_event(c, "datadog.ObjectSample", STACK CLASS "size:long weight:float");
    declare_event(c, "datadog.HeapLiveObject", STACK CLASS "size:long weight:float");
    declare_event(c, "datadog.ExceptionSample", STACK "type:java.lang.String");
    add(c, "datadog.ExecutionSample", {"weight", v_int(2)});
    add(c, "datadog.MethodSample", {"weight", v_int(3)});
    add(c, "datadog.ObjectSample", {"size", v_int(100)}, {"weight", v_real(2.5)});
    add(c, "datadog.HeapLiveObject", {"size", v_int(10)}, {"weight", v_real(1.5)});
    add(c, "datadog.ExceptionSample", {"type", v_text("a.Oops")});
    const char *path = save_chunks("a.jfr", c);
    expect_total(1, 14 * MS, path);
    expect_total(1, 90 * MS, "--profile", "wall", path);
    expect_total(1, 250, "--profile", "alloc", path);
    expect_total(1, 15, "--profile", "live", path);
    expect_rows("classes", "a.Oops=1", "--profile", "exceptions", path);
}

Test(profiles, locks_and_io_weigh_their_durations_and_waiting_is_no_contention)
{
    static const char *const io[] = {"jdk.SocketRead", "jdk.SocketWrite", "jdk.FileRead",
                                     "jdk.FileWrite", "jdk.FileForce"};
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.FileForce", TIMED);
    declare_event(c, "jdk.JavaMonitorWait", TIMED);
    for (size_t i = 0; i < COUNT_OF(io); i++)
        add(c, io[i], {"duration", v_span(c, 1 << i)});
    add(c, "jdk.JavaMonitorEnter", {"duration", v_span(c, 30)}, {"monitorClass", v_class("a/M")});
    add(c, "jdk.ThreadPark", {"duration", v_span(c, 70)}, {"parkedClass", v_class("a/P")});
    add(c, "jdk.JavaMonitorWait", {"duration", v_span(c, 5000)});
    const char *path = save_chunks("a.jfr", c);
    expect_total(5, 31 * MS, "--profile", "io", path);
    expect_total(2, 100 * MS, "--profile", "lock", path);
    expect_rows("classes", "a.P=1, a.M=1", "--profile", "lock", path);
}

Test(profiles, sleeping_and_waiting_weigh_their_durations_but_only_when_asked_for)
{
    const char *const waits[] = {"jdk.ThreadSleep", "jdk.JavaMonitorWait",
                                 "jdk.VirtualThreadPinned"};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        struct chunk *c = jvm_chunk();
        declare_event(c, waits[i], TIMED);
        add(c, waits[i], {"duration", v_span(c, 30)});
        add(c, waits[i], {"duration", v_span(c, 5000)});
        const char *path = save_chunks("a.jfr", c), *saved = scratch_path("a.jfrp");
        expect_total(0, 0, path);
        expect_total(2, 5030 * MS, "--event", waits[i], path);
        expect_exit(0, "", "--event", waits[i], "-o", saved, path);
        expect_total(2, 5030 * MS, saved);
    }
}

Test(profiles, inputs_with_different_periods_add_up_by_time)
{
    struct chunk *often = jvm_chunk(), *seldom = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(seldom, "50 ms");
    add_leaves(often, "a/App.often()V", 4, 0);
    add_leaves(seldom, "a/App.seldom()V", 1, 0);
    const char *a = save_chunks("a.jfr", often), *b = save_chunks("b.jfr", seldom);
    expect_total(5, 90 * MS, a, b);
    expect_rows("methods", "a.App.seldom=1, a.App.often=4", a, b);
}

Test(profiles, an_input_in_another_unit_is_left_out_with_a_warning)
{
    struct chunk *timed = jvm_chunk(), *counted = profiler_chunk("cache-misses");
    add_sample(timed, (struct sample){WORK, .times = 2});
    add_sample(counted, (struct sample){WORK, .times = 9});
    const char *a = save_chunks("a.jfr", timed), *b = save_chunks("b.jfr", counted);
    expect_total(2, 20 * MS, a, b);
    expect_total(2, 20 * MS, b, a);
    expect_exit(0, "b.jfr: has no cpu samples in nanoseconds", b, a);
}

Test(profiles, asking_for_a_missing_profile_names_the_others_and_how_to_record_it)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){WORK});
    add(c, "jdk.ThreadPark", {"duration", v_span(c, 5)});
    expect_exit(0, "no wall profile (the input has: cpu, lock); to record one, use async-profiler",
                "--profile", "wall", save_chunks("a.jfr", c));
}

Test(profiles, a_batch_of_no_samples_is_passed_over)
{
    struct chunk *c = profiler_chunk("wall");
    static const struct {
        const char *frame;
        int samples;
    } batches[] = {{"a/B.f()V", 2}, {"a/B.none()V", 0}, {"a/B.none()V", -1}, {"a/B.g()V", 1}};
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        add_sample(c, (struct sample){FRAMES(batches[i].frame), .event = "profiler.WallClockSample",
                                      .with = FIELDS({"samples", v_int(batches[i].samples)})});
    expect_rows("methods", "a.B.f=2, a.B.g=1", save_chunks("a.jfr", c));
}

Test(profiles, an_error_counts_once_even_among_the_samples_that_a_filter_leaves_out)
{
    struct chunk *c = jvm_chunk();
    for (const char *const *thread = ARGS("main", "other"); *thread; thread++)
        for (const char *const *leaf =
                 ARGS("java/lang/Throwable.<init>()V", "java/lang/Error.<init>()V");
             *leaf; leaf++)
            add_sample(c, (struct sample){FRAMES(*leaf, **thread == 'm' ? "a/B.f()V" : "a/B.g()V"),
                                          .event = "jdk.JavaExceptionThrow", .thread = *thread});
    const char *path = save_chunks("a.jfr", c);
    expect_total(2, 2, "--profile", "exceptions", path);
    expect_exit(0, "keeps 50% of the profile", "--profile", "exceptions", "--thread", "main", path);
}
