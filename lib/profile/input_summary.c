#include "profile/input_summary.h"

#include "base/quantity.h"

#define BIT(kind) (1U << JFRF_##kind)

/* async-profiler writes "JIT compiled" for "not known", unless it walks stacks with the JVM's own
 * structures. Then the frames near a thread's root, which are never compiled, show as interpreted.
 */
static bool profiler_sees_tiers(const struct jfrf_input_summary *input)
{
    const uint64_t *frames = input->evidence.frames;
    if (input->sampler->kind > JFRF_PROFILE_WALL)
        return false;
    uint64_t java = frames[JFRF_INTERPRETED] + frames[JFRF_JIT_COMPILED] + frames[JFRF_INLINED];
    return jfrf_fact_or(&input->facts, JFRF_FACT_PROFILER_SEES_TIERS, false) ||
           jfrf_share(frames[JFRF_INTERPRETED], java) >= 0.005;
}

static unsigned unrecorded_kinds(const struct jfrf_input_summary *input)
{
    if (!input->sampler || !*input->sampler->event)
        return 0;
    unsigned kinds = BIT(CPP) | BIT(KERNEL);
    int64_t format = jfrf_fact_or(&input->facts, JFRF_FACT_JVM_FORMAT, 21);
    if (!input->is_profiler) /* 2.1 came with JDK 14, and 2.0 with JDK 11 */
        kinds |= (format < 21 ? BIT(INLINED) : 0) | (format < 20 ? BIT(NATIVE) : 0);
    else if (input->sampler->kind == JFRF_PROFILE_CPU &&
             jfrf_fact_or(&input->facts, JFRF_FACT_PROFILER_SEES_KERNEL, false))
        kinds = 0;
    else
        kinds = BIT(KERNEL);
    for (unsigned kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        if (input->evidence.frames[kind])
            kinds &= ~(1U << kind);
    return input->is_profiler && !profiler_sees_tiers(input) ? kinds | BIT(INTERPRETED) : kinds;
}

static const char *name_in(const struct jfrf_input_summary *input,
                           const struct jfrf_symbols *symbols, enum jfrf_fact fact)
{
    return jfrf_name_at(symbols, (uint32_t)jfrf_fact_or(&input->facts, fact, 0));
}

static const char *writer_of(const struct jfrf_input_summary *input, struct jfrf_symbols *symbols)
{
    const char *profiler = name_in(input, symbols, JFRF_FACT_PROFILER_NAME);
    bool has_jvm = jfrf_fact_known(&input->facts, JFRF_FACT_JVM_SPAN_NS);
    bool has_profiler = jfrf_fact_known(&input->facts, JFRF_FACT_PROFILER_SPAN_NS);
    jfrf_putf(jfrf_buffer_reset(&symbols->scratch), "%s%s%s", has_jvm ? "JVM" : "",
              has_jvm && has_profiler ? " + " : "",
              has_profiler && !*profiler ? "async-profiler" : profiler);
    return jfrf_name_at(symbols, jfrf_add_name(symbols, jfrf_buffer_span(&symbols->scratch)));
}

/* One fact over another, or -1 if either is unknown. */
static double ratio(const struct jfrf_facts *facts, enum jfrf_fact part, enum jfrf_fact whole)
{
    if (!jfrf_fact_known(facts, part) || jfrf_fact_or(facts, whole, 0) <= 0)
        return -1;
    return (double)facts->values[part] / (double)facts->values[whole];
}

static double cores(const struct jfrf_facts *facts, enum jfrf_fact load, enum jfrf_fact readings,
                    int64_t processors)
{
    double millionths = ratio(facts, load, readings);
    return millionths < 0 || processors <= 0 ? -1 : millionths / 1e6 * (double)processors;
}

/* A load is a share of the processors, which Datadog counts within the container and the JVM on the
 * host. So the two writers' readings are never mixed. */
static void describe_load(jfrf_recording *r, const struct jfrf_facts *facts)
{
    int64_t of_jvm = jfrf_fact_or(facts, JFRF_FACT_JVM_PROCESSORS, -1);
    int64_t of_profiler = jfrf_fact_or(facts, JFRF_FACT_PROFILER_PROCESSORS, of_jvm);
    r->cores_user = cores(facts, JFRF_FACT_JVM_USER_PPM, JFRF_FACT_JVM_LOAD_READINGS, of_jvm);
    r->cores_system = cores(facts, JFRF_FACT_JVM_SYSTEM_PPM, JFRF_FACT_JVM_LOAD_READINGS, of_jvm);
    if (r->cores_user < 0) {
        r->cores_user = cores(facts, JFRF_FACT_PROFILER_USER_PPM, JFRF_FACT_PROFILER_LOAD_READINGS,
                              of_profiler);
        r->cores_system = cores(facts, JFRF_FACT_PROFILER_SYSTEM_PPM,
                                JFRF_FACT_PROFILER_LOAD_READINGS, of_profiler);
    }
    r->cores_allowed = jfrf_fact_known(facts, JFRF_FACT_ALLOWED_MILLICORES)
                           ? (double)facts->values[JFRF_FACT_ALLOWED_MILLICORES] / 1000
                           : (double)(of_jvm > 0 ? of_jvm : of_profiler);
}

void jfrf_input_describe(struct jfrf_input_summary *input, struct jfrf_symbols *symbols)
{
    const struct jfrf_facts *facts = &input->facts;
    jfrf_recording *r = &input->recording;
    r->jvm = name_in(input, symbols, JFRF_FACT_JVM_NAME);
    r->writer = writer_of(input, symbols);
    r->os = name_in(input, symbols, JFRF_FACT_OS_NAME);
    r->architecture = name_in(input, symbols, JFRF_FACT_ARCHITECTURE);
    r->chunks = (uint64_t)jfrf_fact_or(facts, JFRF_FACT_CHUNKS, 0);
    r->bytes = (uint64_t)jfrf_fact_or(facts, JFRF_FACT_BYTES, 0);
    r->start_ms = jfrf_fact_or(facts, JFRF_FACT_START_NS, 0) / JFRF_MILLISECOND;
    r->end_ms = jfrf_fact_or(facts, JFRF_FACT_END_NS, 0) / JFRF_MILLISECOND;
    r->zone_ms = jfrf_fact_or(facts, JFRF_FACT_ZONE_MS, 0);
    int64_t jvm_span = jfrf_fact_or(facts, JFRF_FACT_JVM_SPAN_NS, 0);
    int64_t profiler_span = jfrf_fact_or(facts, JFRF_FACT_PROFILER_SPAN_NS, 0);
    r->duration_ms = JFRF_MAX(jvm_span, profiler_span) / JFRF_MILLISECOND;

    describe_load(r, facts);
    double pauses = ratio(facts, JFRF_FACT_GC_PAUSE_NS, JFRF_FACT_JVM_SPAN_NS);
    r->gc_pause_share = JFRF_MIN(pauses, 1);
    double allocation = ratio(facts, JFRF_FACT_JVM_ALLOCATED, JFRF_FACT_JVM_SPAN_NS);
    if (allocation < 0)
        allocation = ratio(facts, JFRF_FACT_PROFILER_ALLOCATED, JFRF_FACT_PROFILER_SPAN_NS);
    r->allocated_bytes_per_second = allocation < 0 ? -1 : allocation * 1e9;

    r->samples = (jfrf_amount){0};
    for (size_t kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        jfrf_amount_add(&r->samples, input->evidence.leaves[kind]);
    r->unrecorded_kinds = unrecorded_kinds(input);
}

static const char *common(const char *a, const char *b)
{
    return !*a ? b : !*b || jfrf_equal(a, b) ? a : "several";
}

/* Of one of the doubles in jfrf_recording, by recorded time. In whole numbers, sums do not depend
 * on the order of the inputs. */
static double mean(const struct jfrf_input_summary *inputs, size_t count, size_t offset)
{
    __extension__ unsigned __int128 sum = 0, time = 0;
    for (size_t i = 0; i < count; i++) {
        double value;
        memcpy(&value, (const char *)&inputs[i].recording + offset, sizeof value);
        if (count == 1)
            return value;
        __typeof__(sum) span = value < 0 ? 0 : (uint64_t)inputs[i].recording.duration_ms + 1;
        sum += span * (uint64_t)jfrf_clamp(value * 1e6);
        time += span;
    }
    return time ? (double)sum / (double)time / 1e6 : -1;
}

#define MEAN(member) all.member = mean(inputs, count, offsetof(jfrf_recording, member))

jfrf_recording jfrf_inputs_describe(const struct jfrf_input_summary *inputs, size_t count)
{
    jfrf_recording all = {
        count == 1 ? inputs->recording.name : "", "", "", "", "", .start_ms = INT64_MAX,
        .zone_ms = inputs->recording.zone_ms};
    for (const struct jfrf_input_summary *input = inputs; input < inputs + count; input++) {
        const jfrf_recording *r = &input->recording;
        all.jvm = common(all.jvm, r->jvm);
        all.writer = common(all.writer, r->writer);
        all.os = common(all.os, r->os);
        all.architecture = common(all.architecture, r->architecture);
        all.chunks += r->chunks;
        all.bytes += r->bytes;
        all.start_ms = JFRF_MIN(all.start_ms, r->start_ms);
        all.end_ms = JFRF_MAX(all.end_ms, r->end_ms);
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
