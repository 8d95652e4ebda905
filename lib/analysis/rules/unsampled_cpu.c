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
    const struct jfrf_input_summary *input = c->input;
    const jfrf_recording *r = &input->recording;
    const struct jfrf_sampler_type *sampler = input->sampler;
    bool has_samples = sampler && sampler->kind == JFRF_PROFILE_CPU;
    bool knows_period = has_samples ? sampler->unit == JFRF_UNIT_NANOSECONDS &&
                                          jfrf_sampler_type_knows_period(sampler, c->facts)
                                    : jfrf_fact_or(c->facts, JFRF_FACT_RECORDS_CPU, false);
    if (r->cores_user < 0 || !knows_period)
        return false;

    bool is_java_only = !has_samples || sampler->period == JFRF_FACT_JVM_CPU_PERIOD;
    double cores = r->cores_user + r->cores_system, seconds = jfrf_seconds(c);
    if (input->is_profiler) /* it may have been attached for part of the time */
        seconds = (double)jfrf_fact_or(c->facts, JFRF_FACT_PROFILER_SPAN_NS, 0) / 1e9;
    double used = cores * seconds,
           sampled = has_samples ? (double)c->evidence->samples.weight / 1e9 : 0;
    double expected = is_java_only ? JFRF_MIN(cores, most_sampled_cores) * seconds : used;
    if (cores < least_cores || used < least_cpu_seconds || sampled >= most_accounted * expected)
        return true;
    return jfrf_raise(
        c, (struct jfrf_rule_finding){
               .cost = 1 - sampled / used,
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

const struct jfrf_rule jfrf_unsampled_cpu_rule = {"unsampled-cpu", true, JFRF_NEEDS_NOTHING, apply,
                                                  ""};
