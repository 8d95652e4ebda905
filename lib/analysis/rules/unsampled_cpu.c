#include "analysis/rule.h"
#include "profile/class_lookup.h"

/* The JVM's sampler misses the collector, the compiler and some ticks, and so accounts for half or
 * more of a healthy process. */
static const double most_accounted = 0.3;

/* Below these, the JVM's housekeeping and the recorder itself are most of the load. */
static const double least_cores = 0.3, least_cpu_seconds = 2;

/* The JVM's sampler takes five Java threads a tick. Beyond that it thins out without bias. */
static const double most_sampled_cores = 5;

/* async-profiler does not run on Windows, and jdk.CPUTimeSample needs JDK 25 on Linux. */
static const char *advise(struct jfrf_rule_input *c, bool is_java_only)
{
    const jfrf_recording *r = &c->input->recording;
    const char *profiler = jfrf_equal(r->os, "windows")
                               ? "A profiler of the whole system counts them all."
                               : "async-profiler counts them all.";
    if (is_java_only)
        return jfrf_phrase(
            c,
            "The JVM's sampler misses native code, the kernel, the collector, the compiler, and "
            "Java code whose stack it cannot walk, as in some hot loops. %s%s",
            profiler,
            jfrf_java_release(r->jvm) >= 25 && jfrf_equal(r->os, "linux")
                ? " -XX:StartFlightRecording=jdk.CPUTimeSample#enabled=true adds the time of Java "
                  "threads in native code and the kernel, but no other threads."
                : "");
    if (jfrf_equal(c->cpu->measure.sampler->event, "jdk.CPUTimeSample"))
        return jfrf_phrase(c,
                           "jdk.CPUTimeSample sees only Java threads, not the collector's, the "
                           "compiler's or those of native libraries. %s",
                           profiler);
    return "The sampler missed threads or ticks. Check its filters, or try another engine or a "
           "longer interval.";
}

/* An estimate of the CPU time of the compiler and the collector. Where the JVM gives only time on
 * the clock, that stands for one busy thread. */
static double own_work_seconds(const struct jfrf_rule_input *c, double seconds)
{
    const double compiling =
        jfrf_share((uint64_t)jfrf_stat_or(c->stats, "cpu.compiling_ns", 0),
                   (uint64_t)jfrf_stat_or(c->stats, "cpu.compiling_span_ns", 0));
    const int64_t pausing = jfrf_stat_or(c->stats, "cpu.gc_used_ns", 0),
                  collecting = jfrf_stat_or(c->stats, "cpu.collecting_ns", 0);
    return compiling * seconds + (double)JFRF_MAX(pausing, collecting) / 1e9;
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_measure_summary *measure = &c->cpu->measure;
    const jfrf_recording *r = &c->input->recording;
    const struct jfrf_sampler_type *sampler = measure->sampler;
    bool has_samples = sampler;
    bool knows_period = has_samples ? sampler->unit == JFRF_UNIT_NANOSECONDS &&
                                          jfrf_sampler_knows_period(sampler, c->stats)
                                    : jfrf_stat_or(c->stats, "settings.records_cpu", false);
    if (r->cores_user < 0 || !knows_period)
        return false;

    bool is_java_only = !has_samples || sampler->sees_only_java;
    double cores = jfrf_cores_used(r), seconds = jfrf_sampled_seconds(c);
    double used = cores * seconds, sampled = (double)measure->samples.weight / 1e9;
    /* A profiler samples the JVM's own threads too. */
    double own_work = measure->is_profiler ? 0 : own_work_seconds(c, seconds),
           rest = used - own_work;
    double expected = is_java_only ? JFRF_MIN(rest, most_sampled_cores * seconds) : rest;
    if (rest < least_cores * seconds || rest < least_cpu_seconds ||
        sampled >= most_accounted * expected)
        return true;
    /* The samples may have been taken, and then lost. */
    if (!measure->is_profiler && (jfrf_stat_or(c->stats, "gaps.dropped_buffers", 0) ||
                                  (jfrf_stat_or(c->stats, "gaps.overwritten_chunks", 0) &&
                                   c->samples < JFRF_ENOUGH_SAMPLES)))
        return false;
    const struct jfrf_rule_finding finding = {
        .cost = 1 - sampled / used,
        .figures = JFRF_FIGURES({"sampled_seconds", sampled}, {"used_seconds", used},
                                {"kernel_share", r->cores_system / cores},
                                {"jit_and_gc_seconds", own_work > 0 ? own_work : -1}),
        .message = jfrf_phrase(
            c,
            "The samples account for only %s of the %s CPU seconds that the process used (%s in "
            "the kernel%s), so this profile leaves out most of the cost.",
            jfrf_fixed(sampled, 1).text, jfrf_fixed(used, 1).text,
            jfrf_percent(r->cores_system / cores).text,
            own_work >= used / 20 ? jfrf_phrase(c, ", and about %s in the compiler and GC",
                                                jfrf_percent(own_work / used).text)
                                  : ""),
        .advice = advise(c, is_java_only),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_unsampled_cpu_rule = {
    .code = "unsampled-cpu",
    .is_warning = true,
    .urgency = JFRF_DOUBT,
    .needs = JFRF_NEEDS_UNFILTERED | JFRF_NEEDS_CPU_COUNTED,
    .apply = apply,
};
