/* What stops a whole JVM, apart from its collector: safepoints, a full machine and a crash. Also
 * the CPU time that the JVM's own work explains. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

#define TICKS ":long@Timespan=TICKS "

static struct chunk *jvm_of(int64_t seconds)
{
    struct chunk *c = chunk_begin((struct layout){.duration_ms = seconds * 1000});
    pose_as_hotspot(c, "10 ms");
    declare_event(c, "jdk.SafepointBegin", "duration" TICKS);
    declare_event(c, "jdk.ExecuteVMOperation",
                  "duration" TICKS
                  "operation:java.lang.String safepoint:boolean caller:java.lang.Thread*");
    declare_event(c, "jdk.ThreadDump", "result:java.lang.String");
    declare_event(c, "jdk.GCCPUTime", "userTime" TICKS "systemTime" TICKS "realTime" TICKS);
    declare_event(c, "jdk.CompilerStatistics", "totalTimeSpent" TICKS);
    declare_event(c, "jdk.DumpReason", "reason:java.lang.String");
    declare_event(c, "jdk.Shutdown",
                  "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
                  "reason:java.lang.String");
    return c;
}

static void expect_raised(const char *codes, struct chunk *c)
{
    expect_warnings(codes, save_chunks("a.jfr", c));
}

static void expect_said(const char *code, const char *words, struct chunk *c)
{
    const char *path = save_chunks("a.jfr", c);
    expect_warnings(code, path);
    expect_exit(0, words, "--json", path);
}

/* One in each of the first `count` seconds. */
static struct chunk *reaching(struct chunk *c, int64_t count, int64_t ms)
{
    for (int64_t i = 0; i < count; i++)
        add_event(c, "jdk.SafepointBegin",
                  FIELDS({"startTime", v_time(c, i * 1000)}, {"duration", v_span(c, ms)}));
    return c;
}

/* One at 5 s. */
static struct chunk *operating(struct chunk *c, const char *operation, const char *caller,
                               int64_t ms)
{
    add_event(c, "jdk.ExecuteVMOperation",
              FIELDS({"startTime", v_time(c, 5000)}, {"duration", v_span(c, ms)},
                     {"operation", v_text(operation)}, {"caller", v_thread(c, caller)},
                     {"safepoint", v_int(!strstr(operation, "Handshake"))}));
    return c;
}

Test(stalls, safepoints_need_a_tenth_of_the_time_and_half_a_second)
{
    expect_said("vm-pauses", "1 s was time to safepoint", reaching(jvm_of(10), 10, 100));
    expect_raised("", reaching(jvm_of(10), 10, 99));
    expect_raised("", reaching(jvm_of(2), 2, 249));
}

Test(stalls, a_long_recording_is_judged_by_its_worst_stretch_and_longest_stop)
{
    expect_said("vm-pauses", "(25% at worst)", reaching(jvm_of(600), 10, 250));
    expect_raised("", reaching(jvm_of(600), 10, 249));
    expect_said("vm-pauses", "up to 1 s at once", reaching(jvm_of(600), 1, 1000));
    expect_raised("", reaching(jvm_of(600), 1, 999));
}

Test(stalls, the_costliest_operation_is_named_with_its_caller)
{
    struct chunk *c = operating(jvm_of(10), "FindDeadlocks", "health", 700);
    operating(c, "ThreadDump", "monitor-1", 400);
    expect_said("vm-pauses",
                "800 ms went on 2 ThreadDump operations, chiefly for threads named \\\"monitor-#",
                operating(c, "ThreadDump", "monitor-2", 400));
}

Test(stalls, a_single_caller_is_named_with_the_line_that_samples_show)
{
    for (unsigned samples = 4; samples <= 5; samples++) {
        struct chunk *c = operating(jvm_of(10), "ThreadDump", "monitor-1", 2000);
        add_leaves(c, "a/App.work()V:3", 20, 0);
        add_sample(c, (struct sample){FRAMES("sun/management/ThreadImpl.dumpThreads0()V",
                                             "a/Health.check()V:54"),
                                      .times = samples});
        expect_said("vm-pauses",
                    samples == 5 ? "such calls are at Health.check:54."
                                 : "for the thread \\\"monitor-1\\\".\"",
                    c);
    }
}

Test(stalls, collections_handshakes_and_the_recorder_are_no_vm_pauses)
{
    static const char *const operations[][2] = {{"G1CollectForAllocation", "main"},
                                                {"ParallelGCSystemGC", "main"},
                                                {"GenCollectFull", "main"},
                                                {"ZMarkEndOld", "ZDriverMajor"},
                                                {"HandshakeAllThreads", "main"},
                                                {"JFROldObject", "main"},
                                                {"PrintThreads", "JFR Periodic Tasks"}};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        expect_raised("", operating(jvm_of(10), operations[i][0], operations[i][1], 2000));

    expect_raised("vm-pauses", operating(jvm_of(10), "PrintThreads", "Attach Listener", 2000));
    struct chunk *c = operating(jvm_of(10), "PrintThreads", "Attach Listener", 2000);
    add_event(c, "jdk.ThreadDump", FIELDS({"startTime", v_time(c, 7000)}));
    expect_raised("", c);
}

Test(stalls, the_collection_within_a_heap_dump_is_not_counted_twice)
{
    struct chunk *c = operating(jvm_of(10), "HeapDumper", "main", 2000);
    for (int64_t at_ms = 1000; at_ms < 10000; at_ms += 4000)
        add_event(c, "jdk.GarbageCollection",
                  FIELDS({"startTime", v_time(c, at_ms)}, {"sumOfPauses", v_span(c, 300)}));
    expect_said("vm-pauses", "1.7 s went on 1 HeapDumper operation,", c);
}

struct load {
    double machine, jvm;      /* shares of four processors */
    unsigned running_percent; /* of one thread */
};

static struct chunk *loaded(struct chunk *c, int64_t from_s, int64_t to_s, struct load load)
{
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(4)}));
    for (int64_t at_ms = from_s * 1000; at_ms < to_s * 1000; at_ms += 1000) {
        add_event(c, "jdk.CPULoad",
                  FIELDS({"startTime", v_time(c, at_ms)}, {"jvmUser", v_real(load.jvm)},
                         {"machineTotal", v_real(load.machine)}));
        if (load.running_percent)
            add_leaves(c, "a/App.work()V", load.running_percent, at_ms);
    }
    return c;
}

static struct chunk *steadily(double machine, double jvm, unsigned running_percent)
{
    return loaded(jvm_of(10), 0, 10, (struct load){machine, jvm, running_percent});
}

Test(stalls, starvation_needs_a_full_machine_and_twice_the_demand)
{
    expect_said("cpu-starved", "got 0.48 cores, and had work for an estimated 1.0",
                steadily(0.91, 0.12, 100));
    expect_raised("", steadily(0.89, 0.12, 100));
    expect_raised("", steadily(1, 0.13, 100));
    expect_raised("", steadily(1, 0.01, 49));
    expect_raised("", steadily(1, 0.95, 1000)); /* it fills the machine by itself */
}

Test(stalls, a_starved_stretch_of_a_long_recording_is_found)
{
    const struct load free = {0.3, 0.25, 100};
    struct chunk *c = loaded(loaded(jvm_of(32), 0, 20, free), 30, 32, free);
    expect_said("cpu-starved", "from 20 s to 30 s", loaded(c, 20, 30, (struct load){1, 0.1, 100}));
}

/* 0.32 cores are used, and one thread is sampled at steady gaps. */
static struct chunk *sampled_every(int64_t gap_ms)
{
    struct chunk *c = steadily(1, 0.08, 0);
    for (int64_t at_ms = 0; at_ms < 10000; at_ms += gap_ms)
        add_leaves(c, "a/App.work()V", 1, at_ms);
    return c;
}

Test(stalls, a_late_sampler_hides_no_demand)
{
    expect_said("cpu-starved", "got 0.32 cores, and had work for an estimated 1.0",
                sampled_every(25));
    expect_raised("", sampled_every(20)); /* on time, and the thread runs at every other tick */
    expect_raised("", sampled_every(45)); /* the load is enough for all of the samples */
}

static struct chunk *with_gc_time(struct chunk *c, int64_t real_ms, int64_t user_ms)
{
    add_event(c, "jdk.GCCPUTime",
              FIELDS({"startTime", v_time(c, 0)}, {"realTime", v_span(c, real_ms)},
                     {"userTime", v_span(c, user_ms)}));
    return c;
}

Test(stalls, gc_pauses_that_get_no_processor_show_starvation)
{
    expect_said("cpu-starved", "took 600 ms for 200 ms",
                with_gc_time(steadily(1, 0.05, 10), 600, 200));
    expect_raised("", with_gc_time(steadily(1, 0.05, 10), 600, 201));
    expect_raised("", with_gc_time(steadily(1, 0.05, 10), 499, 0));
    expect_raised("", with_gc_time(steadily(0.5, 0.05, 10), 600, 200));
}

/* The JVM had been compiling for a minute before. */
static struct chunk *compiling(struct chunk *c, int64_t ms_a_second)
{
    for (int64_t i = 1; i < 10; i++)
        add_event(c, "jdk.CompilerStatistics",
                  FIELDS({"startTime", v_time(c, i * 1000)},
                         {"totalTimeSpent", v_span(c, 60000 + i * ms_a_second)}));
    return c;
}

/* Samples account for 3 of 20 CPU seconds, which is enough if the JVM's work explains 10. */
Test(stalls, cpu_that_the_compiler_and_collector_explain_is_not_unsampled)
{
    expect_raised("", compiling(steadily(0.5, 0.5, 30), 1010));
    expect_said("unsampled-cpu", "about 45% in the compiler and GC",
                compiling(steadily(0.5, 0.5, 30), 900));
    expect_raised("", with_gc_time(compiling(steadily(0.5, 0.5, 30), 900), 400, 1100));
}

static struct chunk *ended(const char *shutdown, const char *dump)
{
    struct chunk *c = jvm_of(10);
    if (shutdown)
        add_sample(c, (struct sample){FRAMES("sun/misc/Unsafe.putLong(JJ)V", "a/Ring.put()V:17"),
                                      .event = "jdk.Shutdown", .thread = "writer",
                                      .with = FIELDS({"reason", v_text(shutdown)})});
    if (dump)
        add_event(c, "jdk.DumpReason",
                  FIELDS({"startTime", v_time(c, 0)}, {"reason", v_text(dump)}));
    return c;
}

Test(stalls, a_crash_is_named_with_its_reason_and_line)
{
    expect_said("crash", "\\\"writer\\\", at Ring.put:17", ended("VM Error", "Crash"));
    expect_said("crash", "reason \\\"Crash", ended(NULL, "Crash"));
    expect_said("crash", "reason \\\"VM Error", ended("VM Error", NULL));
    expect_exit(0, "reason \\\"Out of Memory", "--json",
                save_chunks("a.jfr", ended(NULL, "Out of Memory")));
}

Test(stalls, an_exit_is_no_crash)
{
    expect_raised("", ended("No remaining non-daemon Java threads", NULL));
    expect_raised("", ended("Shutdown requested from Java", NULL));
    expect_raised("", ended("Shutdown requested from Java", "Out of Memory"));
}
