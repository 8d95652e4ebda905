/* Each rule on both sides of its threshold, and how findings are put together. */
#include "support/legacy_builder.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#define FAST "a/App.fast()V"
#define SLOW "a/App.slow()V@12[Interpreted]"
#define HUGE_ONE "a/App.slow()V@8000[Interpreted]"

/* 1,000 samples, of which `percent` are steadily in `frame`. */
static struct chunk *mixed(const char *frame, unsigned percent)
{
    struct chunk *c = jvm_chunk();
    add_steady_leaves(c, frame, percent);
    add_steady_leaves(c, FAST, 100 - percent);
    return c;
}

static struct chunk *with_flag(struct chunk *c, const char *event, const char *name, int64_t value)
{
    add_event(c, event, FIELDS({"name", v_text(name)}, {"value", v_int(value)}));
    return c;
}

static struct chunk *with_arguments(const char *arguments)
{
    struct chunk *c = profiler_chunk("cpu");
    add_event(c, "jdk.JVMInformation", FIELDS({"jvmArguments", v_text(arguments)}));
    return c;
}

/* The last that a chunk says of its JVM holds. */
static struct chunk *on_jvm(struct chunk *c, const char *version)
{
    add_event(
        c, "jdk.JVMInformation",
        FIELDS({"jvmName", v_text("OpenJDK 64-Bit Server VM")}, {"jvmVersion", v_text(version)}));
    return c;
}

static struct chunk *with_load(struct chunk *c, double cores)
{
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(32)}));
    add_event(c, "jdk.CPULoad",
              FIELDS({"startTime", v_time(c, 0)}, {"jvmUser", v_real(cores / 32)}));
    return c;
}

static struct chunk *with_pause(struct chunk *c, int64_t ms, const char *cause)
{
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"startTime", v_time(c, 0)}, {"name", v_text("G1Full")},
                     {"cause", v_text(cause)}, {"sumOfPauses", v_span(c, ms)}));
    return c;
}

static void expect_raised(const char *codes, struct chunk *c)
{
    expect_warnings(codes, save_chunks("a.jfr", c));
}

/* `words` are in the finding's message or advice; NULL if there must be no such finding. */
static void expect_finding(const char *code, const char *words, struct chunk *c)
{
    cJSON *report = json_report(save_chunks("a.jfr", c));
    const cJSON *finding = json_row(report, "findings", "code", code);
    cr_expect_eq(!finding, !words, "%s is %s", code, words ? "missing" : "raised");
    if (finding && words)
        cr_expect(strstr(json_text(finding, "message"), words) ||
                      strstr(json_text(finding, "advice"), words),
                  "no \"%s\" in: %s", words, json_text(finding, "message"));
    cJSON_Delete(report);
}

Test(findings, flags_and_arguments_tell_of_the_compiler_without_any_samples)
{
    expect_raised("jit-disabled", with_flag(jvm_chunk(), "jdk.BooleanFlag", "UseCompiler", 0));
    expect_raised("jit-disabled", with_flag(jvm_chunk(), "jdk.LongFlag", "TieredStopAtLevel", 0));
    expect_raised("c1-only", with_flag(jvm_chunk(), "jdk.IntFlag", "TieredStopAtLevel", 3));
    expect_raised("", with_flag(jvm_chunk(), "jdk.IntFlag", "TieredStopAtLevel", 4));
    expect_raised("jit-disabled", with_arguments("-Xmx1g -Xint"));
    expect_raised("", with_arguments("-Xint -Xmixed -Dmode=-Xint"));
    expect_raised("c1-only", with_arguments("-XX:TieredStopAtLevel=1"));
    expect_raised("", with_arguments("-XX:TieredStopAtLevel=1 -XX:-TieredCompilation"));
}

static struct chunk *with_mode(const char *mode)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.StringFlag", "name:java.lang.String value:java.lang.String");
    add_event(c, "jdk.StringFlag",
              FIELDS({"name", v_text("CompilationMode")}, {"value", v_text(mode)}));
    return c;
}

static struct chunk *as_client(bool profiles_in_interpreter)
{
    struct chunk *c = with_flag(jvm_chunk(), "jdk.BooleanFlag", "NeverActAsServerClassMachine", 1);
    return with_flag(c, "jdk.BooleanFlag", "ProfileInterpreter", profiles_in_interpreter);
}

/* Each case is as `java -version` tells it, with "emulated-client" or without. */
Test(findings, other_flags_that_turn_the_optimizing_compiler_off_are_named)
{
    expect_finding("c1-only", "(-XX:CompilationMode=quick-only)", with_mode("quick-only"));
    expect_raised("", with_mode("default"));
    expect_raised("c1-only",
                  with_arguments("-XX:CompilationMode=quick-only -XX:-TieredCompilation"));
    expect_raised("", with_arguments("-XX:CompilationMode=quick-only -XX:CompilationMode=default"));

    const char *flag = "-XX:+NeverActAsServerClassMachine";
    expect_finding("c1-only", flag, as_client(false));
    expect_raised("", as_client(true));
    expect_finding("c1-only", flag, with_arguments(flag));
    expect_raised("", with_arguments("-XX:+NeverActAsServerClassMachine -XX:+TieredCompilation"));
    expect_raised("", on_jvm(with_arguments(flag), "1.8.0_472"));
}

Test(findings, a_huge_method_needs_five_percent_and_an_index_past_the_limit)
{
    expect_finding("huge-method", "a.App.slow is never compiled", mixed(HUGE_ONE, 5));
    expect_raised("", mixed(HUGE_ONE, 4));
    expect_raised("", mixed("a/App.slow()V@7999[Interpreted]", 5));
    expect_raised("interpreted-hot-method",
                  with_flag(mixed(HUGE_ONE, 50), "jdk.BooleanFlag", "DontCompileHugeMethods", 0));
}

Test(findings, an_interpreted_method_needs_ten_percent)
{
    expect_raised("interpreted-hot-method", mixed(SLOW, 10));
    expect_raised("", mixed(SLOW, 9));
}

Test(findings, a_method_that_is_interpreted_for_a_moment_is_no_finding_at_any_interval)
{
    struct chunk *c = mixed(FAST, 0);
    for (int64_t ms = 5000; ms < 5900; ms += 100)
        add_leaves(c, SLOW, 20, ms);
    const char *path = save_chunks("a.jfr", c);
    expect_warnings("", path);
    expect_warnings("", "--interval", "100ms", path);
}

Test(findings, rules_on_samples_need_two_hundred)
{
    for (unsigned samples = 199; samples <= 200; samples++) {
        struct chunk *c = jvm_chunk(), *same = jvm_chunk();
        add_leaves(c, SLOW, samples, 0);
        add_leaves(same, FAST, samples, 0);
        expect_raised(samples == 200 ? "interpreted-hot-method" : "", c);
        expect_finding("few-samples", samples == 200 ? NULL : "With 199", same);
    }
}

static struct chunk *warming(int64_t cold_seconds, unsigned percent)
{
    struct chunk *c = jvm_chunk();
    for (int64_t second = 0; second < 10; second++) {
        unsigned cold = second < cold_seconds ? percent : 0;
        add_leaves(c, SLOW, cold, second * 1000);
        add_leaves(c, "a/App.slow()V", 100 - cold, second * 1000);
    }
    return c;
}

Test(findings, warm_up_must_start_high_and_cost_a_tenth_and_its_advice_removes_it)
{
    expect_finding("warm-up", "--from 3s", warming(3, 40));
    expect_raised("", warming(3, 39));
    expect_raised("", warming(1, 99));
    expect_exit(0, "Use --from 5s", "--from", "1s", save_chunks("a.jfr", warming(5, 90)));
    expect_warnings("", "--from", "3s", save_chunks("a.jfr", warming(3, 90)));
}

static struct chunk *with_failures(struct chunk *c, unsigned count, const char *message)
{
    for (unsigned id = 0; id < count; id++)
        add_event(c, "jdk.CompilationFailure",
                  FIELDS({"startTime", v_time(c, 0)}, {"failureMessage", v_text(message)}));
    return c;
}

static struct chunk *with_deoptimizations(struct chunk *c, unsigned count)
{
    declare_event(c, "jdk.Deoptimization", "method:jdk.types.Method* reason:java.lang.String");
    for (unsigned i = 0; i < count; i++)
        add_event(c, "jdk.Deoptimization",
                  FIELDS({"startTime", v_time(c, 0)}, {"method", v_method(c, "a/App.trap()V")},
                         {"reason", v_text("unstable_if")}));
    return c;
}

Test(findings, recompilation_needs_a_storm_and_interpreted_samples)
{
    const char *stale = "call site target change";
    expect_raised("recompilation", with_failures(mixed(SLOW, 10), 20, stale));
    expect_raised("interpreted-hot-method", with_failures(mixed(SLOW, 10), 19, stale));
    expect_raised("interpreted-hot-method", with_failures(mixed(SLOW, 10), 20, "out of nodes"));
    expect_raised("", with_failures(mixed(SLOW, 9), 500, stale));
    expect_finding("recompilation", "a.App.trap", with_deoptimizations(mixed(SLOW, 10), 50));
    expect_finding("recompilation", NULL, with_deoptimizations(mixed(SLOW, 10), 49));
}

Test(findings, a_method_that_changes_tier_all_through_the_run_is_being_recompiled)
{
    expect_raised("recompilation", warming(10, 20));
    expect_raised("", warming(10, 19));
}

static struct chunk *with_code_heap(struct chunk *c, int64_t percent_free)
{
    declare_event(
        c, "jdk.CodeCacheStatistics",
        "startAddress:long reservedTopAddress:long unallocatedCapacity:long fullCount:int");
    add_event(c, "jdk.CodeCacheStatistics",
              FIELDS({"reservedTopAddress", v_int(100 << 20)},
                     {"unallocatedCapacity", v_int(percent_free << 20)}));
    return c;
}

Test(findings, the_code_cache_is_full_by_its_event_or_starved_without_one)
{
    struct chunk *full = jvm_chunk();
    add_event(full, "jdk.CodeCacheFull", FIELDS({"startTime", v_time(full, 0)}));
    expect_finding("code-cache", "has been full", full);
    expect_finding("code-cache", "too small", with_code_heap(mixed(SLOW, 20), 9));
    expect_finding("code-cache", NULL, with_code_heap(mixed(SLOW, 20), 10));
    expect_finding("code-cache", NULL, with_code_heap(mixed(SLOW, 19), 9));
}

Test(findings, gc_pauses_need_a_tenth_of_the_time_and_the_advice_fits_their_cause)
{
    expect_finding("gc-pauses", "G1Full, caused by \"Allocation Failure\"",
                   with_pause(jvm_chunk(), 1000, "Allocation Failure"));
    expect_raised("", with_pause(jvm_chunk(), 999, "Allocation Failure"));
    expect_raised("", with_pause(chunk_begin((struct layout){.duration_ms = 500}), 299, "Any"));
    expect_finding("gc-pauses", "Find what calls", with_pause(jvm_chunk(), 2000, "System.gc()"));
    expect_finding("gc-pauses", "or allocate less.", with_pause(jvm_chunk(), 2000, "Any"));
    expect_finding("gc-pauses", "A tool", with_pause(jvm_chunk(), 2000, "Heap Dump Initiated GC"));
}

static struct chunk *collected_by(const char *caller)
{
    struct chunk *c = with_pause(jvm_chunk(), 2000, "System.gc()");
    declare_event(c, "jdk.SystemGC",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "stackTrace:jdk.types.StackTrace*");
    add_sample(c, (struct sample){FRAMES("java/lang/Runtime.gc()V", "java/lang/System.gc()V",
                                         caller, "a/App.main()V"),
                                  .event = "jdk.SystemGC"});
    return c;
}

Test(findings, advice_on_explicit_collections_goes_by_their_caller)
{
    expect_finding("gc-pauses", "App.tidy:51 makes", collected_by("a/App.tidy()V:51"));
    expect_finding("gc-pauses", "raise -XX:MaxDirectMemorySize. Don't disable",
                   collected_by("java/nio/Bits.reserveMemory(JJ)V"));
}

/* A cache of 32 MiB in format 0.9, whose room is in KiB, and 300 samples that are interpreted. */
static const char *save_legacy_cache(int free_kib)
{
    enum { STATISTICS = 200 };
    struct legacy l = {0};
    legacy_producer(&l, "http://www.oracle.com/hotspot/jvm/");
    legacy_event_type(&l, STATISTICS, "vm/code_cache/stats", 0,
                      "startAddress:8 reservedTopAddress:8 unallocatedCapacity:8/1 fullCount:5");
    char values[64];
    snprintf(values, sizeof values, "L100 L0 L%d L%d I0", 32 << 20, free_kib);
    legacy_event(&l, STATISTICS, values);
    struct bytes file = {0};
    legacy_end(&l, &file);
    chunk_end(mixed(SLOW, 20), &file);
    const char *path = scratch_file("legacy.jfr", file);
    bytes_free(&file);
    return path;
}

Test(findings, the_code_caches_room_is_in_kib_in_format_0_9)
{
    expect_warnings("interpreted-hot-method", save_legacy_cache(31413));
    expect_exit(0, "too small (5.0% free)", save_legacy_cache(1639));
}

static struct chunk *throttled(int64_t times, int64_t periods)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.ContainerCPUThrottling", "cpuElapsedSlices:long cpuThrottledSlices:long");
    for (int64_t last = 0; last < 2; last++)
        add_event(c, "jdk.ContainerCPUThrottling",
                  FIELDS({"startTime", v_time(c, last * 9000)},
                         {"cpuElapsedSlices", v_int(5000 + last * periods)},
                         {"cpuThrottledSlices", v_int(4000 + last * times)}));
    return c;
}

Test(findings, throttling_needs_a_fifth_of_the_periods_within_the_recording)
{
    expect_finding("cpu-throttled", "20 of 100 periods", throttled(20, 100));
    expect_raised("", throttled(19, 100));
    expect_raised("", throttled(19, 19));
}

Test(findings, unsampled_cpu_needs_samples_for_under_three_tenths_of_a_real_load)
{
    expect_finding("unsampled-cpu", "10.0 of the 34.0", with_load(mixed(FAST, 0), 3.4));
    expect_raised("", with_load(mixed(FAST, 0), 3.3));
    expect_raised("", with_load(jvm_chunk(), 0.29));

    struct chunk *crowded = mixed(FAST, 0); /* the sampler takes five threads of the thirty */
    add_steady_leaves(crowded, FAST, 300);
    expect_raised("", with_load(crowded, 30));
}

static char *advice_on_unsampled(struct chunk *c)
{
    cJSON *report = json_report(save_chunks("a.jfr", with_load(c, 4)));
    char *advice =
        strdup(json_text(json_row(report, "findings", "code", "unsampled-cpu"), "advice"));
    cJSON_Delete(report);
    return advice;
}

Test(findings, only_samplers_that_the_jvm_can_have_are_advised)
{
    static const struct {
        const char *version;
        bool has_cpu_time, has_profiler;
    } jvms[] = {
        {"VM (25+36) for linux-amd64 JRE (25+36)", true, true},
        {"VM (21.0.2) for linux-amd64 JRE (21.0.2)", false, true},
        {"VM (25+36) for bsd-aarch64 JRE (25+36)", false, true},
        {"VM (25+36) for windows-amd64 JRE (25+36)", false, false},
    };
    for (size_t i = 0; i < COUNT_OF(jvms); i++) {
        char *advice = advice_on_unsampled(on_jvm(mixed(FAST, 0), jvms[i].version));
        cr_expect_eq(!!strstr(advice, "jdk.CPUTimeSample"), jvms[i].has_cpu_time, "%s", advice);
        cr_expect_eq(!!strstr(advice, "async-profiler"), jvms[i].has_profiler, "%s", advice);
        cr_expect(strstr(advice, "Java code whose stack it cannot walk"), "%s", advice);
        free(advice);
    }
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES(FAST), .event = "jdk.CPUTimeSample",
                                  .with = FIELDS({"samplingPeriod", v_span(c, 10)})});
    expect_finding("unsampled-cpu", "only Java threads, not the collector's", with_load(c, 4));
}

Test(findings, exceptions_are_turned_on_in_a_way_that_the_jvm_accepts)
{
    const char *path = save_chunks("17.jfr", on_jvm(jvm_chunk(), "17.0.2"));
    expect_exit(0, "exceptions=all", "--profile", "exceptions", path);
    path = save_chunks("11.jfr", on_jvm(jvm_chunk(), "11.0.30"));
    expect_exit(0, "a copy of the JVM's profile.jfc", "--profile", "exceptions", path);
}

static struct chunk *with_waits(struct chunk *c, const char *event)
{
    add_sample(c, (struct sample){FRAMES(FAST), .event = event});
    return c;
}

Test(findings, the_idle_note_suggests_only_profiles_that_are_there)
{
    expect_finding("idle", "has no profile of waits", with_load(jvm_chunk(), 0.1));
    expect_finding("idle", "--profile io.",
                   with_waits(with_load(jvm_chunk(), 0.1), "jdk.FileRead"));
    struct chunk *c = with_waits(with_load(jvm_chunk(), 0.1), "jdk.FileRead");
    expect_finding("idle", "--profile lock or io.", with_waits(c, "jdk.JavaMonitorEnter"));
}

Test(findings, a_load_that_the_samples_contradict_is_doubted_and_not_called_idle)
{
    /* The samples are of one thread that is always running. */
    expect_finding("idle", NULL, with_load(mixed(FAST, 0), 0.1));
    expect_finding("doubtful-load", "0.24 cores, but the samples found 1.0 threads",
                   with_load(mixed(FAST, 0), 0.24));
    expect_finding("doubtful-load", NULL, with_load(mixed(FAST, 0), 0.26));
}

static struct chunk *with_truncated(struct chunk *c, unsigned percent)
{
    add_sample(c, (struct sample){FRAMES(FAST, FAST), .truncated = true, .times = percent * 10});
    add_steady_leaves(c, FAST, 100 - percent);
    return c;
}

Test(findings, truncated_stacks_need_a_fifth_and_a_profilers_failed_walks_are_only_a_note)
{
    expect_raised("truncated-stacks", with_truncated(jvm_chunk(), 20));
    expect_raised("", with_truncated(jvm_chunk(), 19));
    expect_raised("", with_truncated(profiler_chunk("cpu"), 50));
    expect_finding("failed-walks", "5.0%", with_truncated(profiler_chunk("cpu"), 5));
    expect_finding("failed-walks", NULL, with_truncated(profiler_chunk("cpu"), 4));
}

Test(findings, notes_tell_of_idleness_lost_samples_and_unrecorded_types)
{
    expect_finding("idle", "0.14 cores", with_load(jvm_chunk(), 0.14));
    expect_finding("idle", NULL, with_load(jvm_chunk(), 0.16));
    expect_finding("unrecorded-types", "C++ and kernel", mixed(FAST, 0));
    for (int lost = 10; lost <= 11; lost++) {
        struct chunk *c = mixed(FAST, 0);
        declare_event(c, "jdk.CPUTimeSamplesLost", "lostSamples:int");
        add_event(c, "jdk.CPUTimeSamplesLost",
                  FIELDS({"startTime", v_time(c, 0)}, {"lostSamples", v_int(lost)}));
        expect_finding("lost-samples", lost == 11 ? "lost 11" : NULL, c);
    }
}

Test(findings, symptoms_are_folded_under_their_cause)
{
    struct chunk *c = with_flag(mixed(SLOW, 100), "jdk.BooleanFlag", "UseCompiler", 0);
    const char *path = save_chunks("a.jfr", c);
    expect_warnings("jit-disabled", path);
    expect_exit(0, "This explains interpreted-hot-method: a.App.slow", path);
    expect_exit(4, "holds", "--fail-on", "interpreted-hot-method", path);
}

Test(findings, each_input_is_judged_alone_and_a_finding_names_those_it_holds_for)
{
    const char *mild = save_chunks("mild.jfr", mixed(HUGE_ONE, 5));
    const char *worst = save_chunks("worst.jfr", mixed(HUGE_ONE, 6));
    cJSON *report = json_report(mild, save_chunks("well.jfr", mixed(FAST, 0)), worst);
    const cJSON *finding = json_row(report, "findings", "code", "huge-method");
    const cJSON *inputs = json_at(finding, "inputs");
    cr_assert_eq(cJSON_GetArraySize(inputs), 2);
    cr_expect_str_eq(inputs->child->valuestring, mild);
    cr_expect_str_eq(inputs->child->next->valuestring, worst);
    cr_expect(strstr(json_text(finding, "message"), "6.0%"));
    cJSON_Delete(report);
}

Test(findings, only_time_may_narrow_what_is_judged)
{
    const char *path = save_chunks("a.jfr", mixed(HUGE_ONE, 50));
    expect_warnings("huge-method", "--from", "2s", path);
    expect_warnings("", "--thread", "main", path);
    expect_exit(0, "not judged, since a filter", "--thread", "main", path);
}

Test(findings, they_are_judged_whichever_profile_is_shown)
{
    const char *path = save_chunks("a.jfr", with_waits(mixed(HUGE_ONE, 50), "jdk.FileRead"));
    expect_warnings("huge-method", "--profile", "io", path);
    expect_warnings("huge-method", "--profile", "alloc", path);
    expect_exit(4, "holds", "--fail-on", "huge-method", "--profile", "io", path);
}
