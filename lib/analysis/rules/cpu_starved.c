#include "analysis/crowding.h"
#include "analysis/rule.h"

/* The JVM's sampler counts a thread in Java code whether or not it has a processor. The load
 * includes threads that it never sees, so the true ratio is higher. */
static const double least_ratio = 2, least_wanted_cores = 0.5;

/* A pause keeps at least one thread busy, so it takes no longer than its CPU time unless that
 * thread waits. CPU time comes in steps of 10 ms, so only a large sum says anything. */
static const double least_gc_ratio = 3, least_gc_ns = 500e6;

/* A shorter stretch is another process's burst. */
static const double stretch_ms = 10000;
enum { FEWEST_READINGS = 3, FEWEST_SAMPLES = 50 };

struct stretch {
    double from_ms, to_ms;
    double machine_share, jvm_share; /* -1 if unknown */
    double used_cores, wanted_cores;
};

/* Of a series in millionths; -1 if it has too few readings. */
static double mean_of(const struct jfrf_rule_input *c, const char *stat, double from_ms,
                      double to_ms)
{
    const struct jfrf_aggregate *series = jfrf_stat(c->stats, stat);
    if (!series)
        return -1;
    const double width_ms = (double)jfrf_bucket_width_ms(jfrf_series_axis(series));
    jfrf_amount sum = {0};
    JFRF_EACH(bucket, series->counts) {
        const double start_ms = (double)bucket->key.number * width_ms;
        if (start_ms + width_ms > from_ms && start_ms < to_ms)
            jfrf_amount_add(&sum, bucket->amount);
    }
    return sum.count < FEWEST_READINGS ? -1 : jfrf_share(sum.weight, sum.count) / 1e6;
}

/* Other samplers tick by CPU time, and older JDKs on Apple processors misread their own load. */
static bool samples_show_demand(const struct jfrf_rule_input *c)
{
    const jfrf_recording *r = &c->input->recording;
    return jfrf_sampled_threads(c) >= 0 && c->cpu->measure.sampler->sees_only_java &&
           !(jfrf_equal(r->os, "bsd") && jfrf_equal(r->architecture, "aarch64"));
}

static struct stretch measure(const struct jfrf_rule_input *c, double from_ms, double to_ms,
                              double seconds, uint64_t samples)
{
    struct stretch s = {from_ms, to_ms, mean_of(c, "cpu.machine_over_time", from_ms, to_ms),
                        .jvm_share = mean_of(c, "cpu.jvm_over_time", from_ms, to_ms)};
    s.used_cores = s.jvm_share * (double)jfrf_stat_or(c->stats, "cpu.jvm_processors", 0);
    if (samples >= FEWEST_SAMPLES && seconds > 0 && samples_show_demand(c)) {
        const jfrf_amount all = c->cpu->measure.samples;
        const double threads = (double)samples * jfrf_share(all.weight, all.count) / 1e9 / seconds;
        /* Late ticks are made up for only if the samples already show more than the load. */
        const double tick = mean_of(c, "ticks.length_over_time", from_ms, to_ms),
                     wanted = threads >= s.used_cores && tick > 1 ? threads * tick : threads;
        s.wanted_cores = JFRF_MIN(wanted, c->input->recording.cores_allowed);
    }
    return s;
}

/* The cores that it went without, or 0 if it was not starved. */
static double missing_cores(struct stretch s)
{
    return jfrf_is_crowded(s.machine_share, s.jvm_share) && s.wanted_cores >= least_wanted_cores &&
                   s.wanted_cores >= least_ratio * s.used_cores
               ? s.wanted_cores - s.used_cores
               : 0;
}

/* The whole, if no stretch of it was starved. */
static struct stretch worst_stretch(const struct jfrf_rule_input *c, struct stretch whole)
{
    const struct jfrf_cpu_summary *cpu = c->cpu;
    struct stretch worst = whole;
    for (size_t first = 0; first < cpu->slice_count; first++) {
        const double from_ms = (double)cpu->slices[first].start_ms;
        double to_ms = from_ms;
        uint64_t samples = 0;
        for (size_t i = first; i < cpu->slice_count && to_ms - from_ms < stretch_ms; i++) {
            samples += cpu->slices[i].samples;
            to_ms = i + 1 < cpu->slice_count ? (double)cpu->slices[i + 1].start_ms : whole.to_ms;
        }
        if (to_ms - from_ms < stretch_ms)
            break;
        const struct stretch s = measure(c, from_ms, to_ms, (to_ms - from_ms) / 1000, samples);
        if (missing_cores(s) > missing_cores(worst))
            worst = s;
    }
    return worst;
}

static bool raise_starved(struct jfrf_rule_input *c, struct stretch s, double cost,
                          const char *when, const char *evidence)
{
    const double others = s.machine_share - s.jvm_share;
    const struct jfrf_rule_finding finding = {
        .cost = cost,
        .figures =
            JFRF_FIGURES({"machine_share", s.machine_share}, {"others_share", others},
                         {"used_cores", s.used_cores},
                         {"wanted_cores", s.wanted_cores > s.used_cores ? s.wanted_cores : -1}),
        .message = jfrf_phrase(c,
                               "The JVM is starved of CPU%s: the machine is %s busy, and other "
                               "processes take %s of it. %s",
                               when, jfrf_percent(s.machine_share).text, jfrf_percent(others).text,
                               evidence),
        .advice = "Move the other work away, or reserve processors for this JVM. See jfrframes "
                  "events --event CPULoad, and top on that machine.",
    };
    return jfrf_raise(c, finding);
}

static const char *describe_stretch(struct jfrf_rule_input *c, struct stretch s)
{
    return jfrf_phrase(c, " at times, as from %s s to %s s",
                       jfrf_fixed(jfrf_seconds_into(c, s.from_ms * 1e6), 0).text,
                       jfrf_fixed(jfrf_seconds_into(c, s.to_ms * 1e6), 0).text);
}

static bool apply(struct jfrf_rule_input *c)
{
    const jfrf_recording *r = &c->input->recording;
    const double seconds = jfrf_seconds(c),
                 processors = (double)jfrf_stat_or(c->stats, "cpu.jvm_processors", 0);
    const struct stretch whole =
        measure(c, (double)r->start_ms, (double)r->end_ms, seconds, c->cpu->measure.samples.count);
    if (whole.machine_share < 0 || processors <= 0 || seconds <= 0)
        return false;

    const bool is_throughout = missing_cores(whole) > 0;
    const struct stretch s = is_throughout ? whole : worst_stretch(c, whole);
    if (missing_cores(s) > 0) {
        const double part = is_throughout ? 1 : (s.to_ms - s.from_ms) / 1000 / seconds;
        return raise_starved(
            c, s, missing_cores(s) / processors * JFRF_MIN(part, 1),
            is_throughout ? "" : describe_stretch(c, s),
            jfrf_phrase(c, "The JVM got %s cores, and had work for an estimated %s.",
                        jfrf_fixed(s.used_cores, 2).text, jfrf_fixed(s.wanted_cores, 1).text));
    }

    const int64_t gc_real = jfrf_stat_or(c->stats, "cpu.gc_real_ns", 0),
                  gc_cpu = jfrf_stat_or(c->stats, "cpu.gc_used_ns", 0);
    if (!jfrf_is_crowded(whole.machine_share, whole.jvm_share) || (double)gc_real < least_gc_ns ||
        (double)gc_real < least_gc_ratio * (double)gc_cpu)
        return true;
    return raise_starved(c, whole, (double)(gc_real - gc_cpu) / 1e9 / seconds, "",
                         jfrf_phrase(c, "GC pauses took %s for %s of CPU time.",
                                     jfrf_duration((uint64_t)gc_real).text,
                                     jfrf_duration((uint64_t)gc_cpu).text));
}

const struct jfrf_rule jfrf_cpu_starved_rule = {
    .code = "cpu-starved",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED | JFRF_NEEDS_CPU_COUNTED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.CPULoad"),
    .explains = JFRF_WORDS("unsampled-cpu", "doubtful-load", "idle"),
};
