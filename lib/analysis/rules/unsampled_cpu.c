#include "analysis/rule.h"

/* The JVM's sampler misses the collector, the compiler and some ticks, and so accounts for half or
 * more of a healthy process. */
static const double most_accounted = 0.3;

/* Below these, the JVM's housekeeping and the recorder itself are most of the load. */
static const double least_cores = 0.3, least_cpu_seconds = 2;

/* The JVM's sampler takes five Java threads a tick. Beyond that it thins out evenly, without bias.
 */
static const double most_sampled_cores = 5;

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
    double cores = r->cores_user + r->cores_system, seconds = jfrf_seconds(c);
    if (measure->is_profiler) /* it may have been attached for part of the time */
        seconds = (double)jfrf_stat_or(c->stats, "recording.profiler_span_ns", 0) / 1e9;
    double used = cores * seconds, sampled = (double)measure->samples.weight / 1e9;
    double expected = is_java_only ? JFRF_MIN(cores, most_sampled_cores) * seconds : used;
    if (cores < least_cores || used < least_cpu_seconds || sampled >= most_accounted * expected)
        return true;
    return jfrf_raise(
        c, (struct jfrf_rule_finding){
               .cost = 1 - sampled / used,
               .figures = JFRF_FIGURES({"sampled_seconds", sampled}, {"used_seconds", used},
                                       {"kernel_share", r->cores_system / cores}),
               .message = jfrf_phrase(c,
                                      "The samples account for only %s of the %s CPU seconds that "
                                      "the process used (%s in the kernel), "
                                      "so this profile leaves out most of the cost.",
                                      jfrf_fixed(sampled, 1).text, jfrf_fixed(used, 1).text,
                                      jfrf_percent(r->cores_system / cores).text),
               .advice =
                   is_java_only
                       ? "The JVM's sampler sees only running Java code, not native code, the "
                         "kernel, the collector or "
                         "the compiler. Record with jdk.CPUTimeSample (JDK 25) or async-profiler."
                       : "The sampler missed threads or ticks. Check its filters, or try another "
                         "engine or a longer interval.",
           });
}

const struct jfrf_rule jfrf_unsampled_cpu_rule = {
    .code = "unsampled-cpu",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED | JFRF_NEEDS_CPU_COUNTED,
    .apply = apply,
};
