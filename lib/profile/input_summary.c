#include "profile/input_summary.h"

const struct jfrf_measure_summary *jfrf_input_measure(const struct jfrf_input_summary *input,
                                                      jfrf_profile_kind key)
{
    JFRF_EACH(measure, input->measures)
        if (measure->key == key)
            return measure;
    return NULL;
}

bool jfrf_input_lacks(const struct jfrf_input_summary *input, jfrf_profile_kind kind)
{
    bool is_recorded = false, is_counted = false;
    JFRF_EACH(sampler, input->samplers) {
        is_recorded |= sampler->info.type->kind == kind;
        is_counted |= sampler->info.type->kind == kind && sampler->is_chosen;
    }
    return is_recorded && !is_counted;
}

static const char *writer_of(const struct jfrf_input_summary *input, struct jfrf_symbols *symbols)
{
    const char *profiler = jfrf_stat_text(&input->stats, "recording.profiler_name", symbols);
    bool has_jvm = jfrf_stat(&input->stats, "recording.jvm_span_ns");
    bool has_profiler = jfrf_stat(&input->stats, "recording.profiler_span_ns");
    jfrf_putf(jfrf_buffer_reset(&symbols->scratch), "%s%s%s", has_jvm ? "JVM" : "",
              has_jvm && has_profiler ? " + " : "",
              has_profiler && !*profiler ? "async-profiler" : profiler);
    return jfrf_name_at(symbols, jfrf_add_name(symbols, jfrf_buffer_bytes(&symbols->scratch)));
}

/* One stat over another, or -1 if either is unknown. */
static double ratio(const jfrf_stats *stats, const char *part, const char *whole)
{
    int64_t divisor = jfrf_stat_or(stats, whole, 0);
    return jfrf_stat(stats, part) && divisor > 0
               ? (double)jfrf_stat_or(stats, part, 0) / (double)divisor
               : -1;
}

static double cores(const jfrf_stats *stats, const char *load, const char *readings,
                    int64_t processors)
{
    double millionths = ratio(stats, load, readings);
    return millionths < 0 || processors <= 0 ? -1 : millionths / 1e6 * (double)processors;
}

/* A load is a share of the processors, which Datadog counts within the container and the JVM on the
 * host. So the two writers' readings are never mixed. */
static void describe_load(jfrf_recording *r, const jfrf_stats *stats)
{
    int64_t of_jvm = jfrf_stat_or(stats, "cpu.jvm_processors", -1);
    int64_t of_profiler = jfrf_stat_or(stats, "cpu.profiler_processors", of_jvm);
    r->cores_user = cores(stats, "cpu.jvm_user_ppm", "cpu.jvm_load_readings", of_jvm);
    r->cores_system = cores(stats, "cpu.jvm_system_ppm", "cpu.jvm_load_readings", of_jvm);
    if (r->cores_user < 0) {
        r->cores_user =
            cores(stats, "cpu.profiler_user_ppm", "cpu.profiler_load_readings", of_profiler);
        r->cores_system =
            cores(stats, "cpu.profiler_system_ppm", "cpu.profiler_load_readings", of_profiler);
    }
    r->cores_allowed = jfrf_stat(stats, "cpu.allowed_millicores")
                           ? (double)jfrf_stat_or(stats, "cpu.allowed_millicores", 0) / 1000
                           : (double)(of_jvm > 0 ? of_jvm : of_profiler);
}

static int64_t either(const jfrf_stats *stats, const char *name, const char *otherwise)
{
    return jfrf_stat_or(stats, name, jfrf_stat_or(stats, otherwise, 0));
}

/* Pauses are timed by the events' clock, so the whole must be too. */
static double pause_share(const jfrf_stats *stats)
{
    int64_t span = jfrf_stat_or(stats, "recording.jvm_span_ns", 0) +
                   jfrf_stat_or(stats, "gaps.jvm_late_ns", 0);
    if (!jfrf_stat(stats, "gc.pause_ns") || span <= 0)
        return -1;
    double share = (double)jfrf_stat_or(stats, "gc.pause_ns", 0) / (double)span;
    return JFRF_MIN(share, 1);
}

void jfrf_input_describe(struct jfrf_input_summary *input, struct jfrf_symbols *symbols)
{
    const jfrf_stats *stats = &input->stats;
    jfrf_recording *r = &input->recording;
    r->jvm = jfrf_stat_text(stats, "process.jvm_name", symbols);
    r->writer = writer_of(input, symbols);
    r->os = jfrf_stat_text(stats, "process.os", symbols);
    r->architecture = jfrf_stat_text(stats, "process.architecture", symbols);
    r->chunks = (uint64_t)jfrf_stat_or(stats, "recording.chunks", 0);
    r->bytes = (uint64_t)jfrf_stat_or(stats, "recording.bytes", 0);
    r->start_ms = either(stats, "recording.from_ns", "recording.start_ns") / JFRF_MILLISECOND;
    r->end_ms = either(stats, "recording.to_ns", "recording.end_ns") / JFRF_MILLISECOND;
    r->zone_ms = jfrf_stat_or(stats, "recording.zone_ms", 0);
    int64_t jvm_span = jfrf_stat_or(stats, "recording.jvm_span_ns", 0);
    int64_t profiler_span = jfrf_stat_or(stats, "recording.profiler_span_ns", 0);
    r->duration_ms = JFRF_MAX(jvm_span, profiler_span) / JFRF_MILLISECOND;

    describe_load(r, stats);
    r->gc_pause_share = pause_share(stats);
    /* Of an overwritten recording, each thread's samples survive from a different time. */
    double allocation = jfrf_stat_or(stats, "gaps.overwritten_chunks", 0)
                            ? -1
                            : ratio(stats, "heap.jvm_allocated_bytes", "recording.jvm_span_ns");
    if (allocation < 0)
        allocation = ratio(stats, "heap.profiler_allocated_bytes", "recording.profiler_span_ns");
    r->allocated_bytes_per_second = allocation < 0 ? -1 : allocation * 1e9;

    r->samples = input->shown.with_stack;
    r->unrecorded_kinds = input->shown.unrecorded_kinds;
}

static const char *common(const char *a, const char *b)
{
    return !*a ? b : !*b || jfrf_equal(a, b) ? a : "several";
}

/* Of one of the doubles in jfrf_recording, by recorded time. In whole numbers, sums do not depend
 * on the order of the inputs. */
static double mean(const struct jfrf_input_summary *inputs, size_t count, size_t offset)
{
    uint64_t high = 0, low = 0, time = 0;
    for (size_t i = 0; i < count; i++) {
        double value;
        memcpy(&value, (const char *)&inputs[i].recording + offset, sizeof value);
        if (count == 1)
            return value;
        const uint64_t span = value < 0 ? 0 : (uint64_t)inputs[i].recording.duration_ms + 1;
        const XXH128_hash_t product = XXH_mult64to128(span, (uint64_t)jfrf_clamp(value * 1e6));
        high += product.high64 + __builtin_add_overflow(low, product.low64, &low);
        time += span;
    }
    return time ? ((double)high * 0x1p64 + (double)low) / (double)time / 1e6 : -1;
}

static bool is_outside_window(const jfrf_recording *r)
{
    return !r->duration_ms && r->end_ms > r->start_ms + 1;
}

#define MEAN(member) all.member = mean(inputs, count, offsetof(jfrf_recording, member))

jfrf_recording jfrf_inputs_describe(const struct jfrf_input_summary *inputs, size_t count)
{
    jfrf_recording all = {
        count == 1 ? inputs->recording.name : "", "", "", "", "", .start_ms = INT64_MAX,
        .zone_ms = inputs->recording.zone_ms};
    bool has_time = false;
    for (size_t i = 0; i < count; i++)
        has_time |= !is_outside_window(&inputs[i].recording);
    for (const struct jfrf_input_summary *input = inputs; input < inputs + count; input++) {
        const jfrf_recording *r = &input->recording;
        all.jvm = common(all.jvm, r->jvm);
        all.writer = common(all.writer, r->writer);
        all.os = common(all.os, r->os);
        all.architecture = common(all.architecture, r->architecture);
        all.chunks += r->chunks;
        all.bytes += r->bytes;
        if (!has_time || !is_outside_window(r)) {
            all.start_ms = JFRF_MIN(all.start_ms, r->start_ms);
            all.end_ms = JFRF_MAX(all.end_ms, r->end_ms);
        }
        all.zone_ms = all.zone_ms == r->zone_ms ? r->zone_ms : 0;
        all.duration_ms = JFRF_MIN(all.duration_ms + r->duration_ms, INT64_MAX / JFRF_MILLISECOND);
        if (input->is_in_profile) {
            jfrf_amount_add(&all.samples, r->samples);
            all.unrecorded_kinds |= r->unrecorded_kinds;
        }
    }
    MEAN(cores_user);
    MEAN(cores_system);
    MEAN(cores_allowed);
    MEAN(gc_pause_share);
    MEAN(allocated_bytes_per_second);
    return all;
}

void jfrf_input_summary_release(struct jfrf_context *context, struct jfrf_input_summary *input)
{
    jfrf_stats_release(context, &input->stats);
    jfrf_stats_release(context, &input->whole_stats);
    JFRF_EACH(sampler, input->samplers)
        jfrf_saved_samples_release(context, &sampler->saved);
    JFRF_RELEASE(context, input->samplers);
    JFRF_RELEASE(context, input->measures);
    JFRF_RELEASE(context, input->top_sites);
}
