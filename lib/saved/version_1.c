/* Version 1 has no sections, and only the samples of one measure. */
#include "saved/loader.h"

/* Its keys, and the stats that they became. */
static const struct {
    const char *key, *stat;
} facts[] = {
    {"CHUNKS", "recording.chunks"},
    {"BYTES", "recording.bytes"},
    {"START_NS", "recording.start_ns"},
    {"END_NS", "recording.end_ns"},
    {"JVM_SPAN_NS", "recording.jvm_span_ns"},
    {"PROFILER_SPAN_NS", "recording.profiler_span_ns"},
    {"ZONE_MS", "recording.zone_ms"},
    {"JVM_FORMAT", "recording.jvm_format"},
    {"PROFILER_NAME", "recording.profiler_name"},
    {"JVM_NAME", "process.jvm_name"},
    {"OS_NAME", "process.os"},
    {"ARCHITECTURE", "process.architecture"},
    {"JVM_START_MS", "process.start_ms"},
    {"PID", "process.pid"},
    {"USE_COMPILER", "flags.UseCompiler"},
    {"TIERED_COMPILATION", "flags.TieredCompilation"},
    {"TOP_TIER", "flags.TieredStopAtLevel"},
    {"SKIPS_HUGE_METHODS", "flags.DontCompileHugeMethods"},
    {"CODE_CACHE_SIZE", "flags.ReservedCodeCacheSize"},
    {"RECORDS_GC", "settings.records_gc"},
    {"RECORDS_CPU", "settings.records_cpu"},
    {"JVM_CPU_PERIOD", "settings.cpu_period_ns"},
    {"JVM_NATIVE_PERIOD", "settings.native_period_ns"},
    {"PROFILER_EVENT", "profiler.event"},
    {"PROFILER_INTERVAL", "profiler.interval_ns"},
    {"PROFILER_WALL_INTERVAL", "profiler.wall_interval_ns"},
    {"PROFILER_DEPTH", "profiler.stack_depth"},
    {"PROFILER_SEES_TIERS", "profiler.sees_tiers"},
    {"PROFILER_SEES_KERNEL", "profiler.sees_kernel"},
    {"DATADOG_CPU_PERIOD", "profiler.datadog_cpu_period_ns"},
    {"DATADOG_WALL_PERIOD", "profiler.datadog_wall_period_ns"},
    {"JVM_PROCESSORS", "cpu.jvm_processors"},
    {"JVM_LOAD_READINGS", "cpu.jvm_load_readings"},
    {"JVM_USER_PPM", "cpu.jvm_user_ppm"},
    {"JVM_SYSTEM_PPM", "cpu.jvm_system_ppm"},
    {"PROFILER_PROCESSORS", "cpu.profiler_processors"},
    {"PROFILER_LOAD_READINGS", "cpu.profiler_load_readings"},
    {"PROFILER_USER_PPM", "cpu.profiler_user_ppm"},
    {"PROFILER_SYSTEM_PPM", "cpu.profiler_system_ppm"},
    {"ALLOWED_MILLICORES", "cpu.allowed_millicores"},
    {"FIRST_SLICES", "cpu.first_slices"},
    {"LAST_SLICES", "cpu.last_slices"},
    {"FIRST_THROTTLED", "cpu.first_throttled"},
    {"LAST_THROTTLED", "cpu.last_throttled"},
    {"LOST_SAMPLES", "cpu.lost_samples"},
    {"GC_PAUSE_NS", "gc.pause_ns"},
    {"JVM_ALLOCATED", "heap.jvm_allocated_bytes"},
    {"PROFILER_ALLOCATED", "heap.profiler_allocated_bytes"},
    {"CODE_CACHE_FULL", "jit.code_cache_full"},
    {"CODE_CACHE_EVER_FULL", "jit.code_cache_ever_full"},
    {"CODE_CACHE_FREE_PPM", "jit.code_cache_free_ppm"},
};

static void load_fact(struct jfrf_loader *l)
{
    const char *key = jfrf_load_name(l);
    const struct jfrf_stat *stat = NULL;
    for (size_t i = 0; i < JFRF_COUNT(facts); i++)
        if (jfrf_equal(key, facts[i].key))
            stat = jfrf_stat_named(facts[i].stat);
    int64_t value =
        jfrf_decode_column(&l->in, stat ? stat->type->columns.number : JFRF_PLAIN_COLUMN);
    if (stat)
        jfrf_stats_add(l->in.context, &l->input.stats, stat->name, value);
}

static void load_entry(struct jfrf_loader *l)
{
    static const char *const tables[] = {"recording.events", "gc.collections", "jit.compilations",
                                         "jit.failures", "jit.deoptimizations"};
    const struct jfrf_stat *stat =
        jfrf_stat_named(tables[jfrf_decode_below(&l->in, JFRF_COUNT(tables))]);
    struct jfrf_count count = jfrf_decode_count(&l->in, stat->type->columns);
    struct jfrf_aggregate *aggregate = jfrf_stats_open(l->in.context, &l->input.stats, stat);
    if (aggregate)
        jfrf_counts_add(l->in.context, &aggregate->counts, count.key, count.amount);
}

static void load_key(struct jfrf_loader *l, struct jfrf_group_key *key)
{
    key->thread = jfrf_add_thread(
        &l->profile->symbols, (struct jfrf_thread){.name = jfrf_decode_id(&l->in, &l->in.names)});
    key->fields = jfrf_load_fields(l);
}

/* The groups are those of all the counted samplers together. They go to the first. */
static void load_samples(struct jfrf_loader *l, int64_t interval_ms)
{
    struct jfrf_saved_samples unused = {0}, *samples = &unused;
    size_t counted = 0;
    for (size_t i = 0; i < l->samples.count; i++)
        if (l->input.samplers.items[i].info.is_counted && !counted++)
            samples = &l->samples.items[i];
    JFRF_EACH(sampler, l->input.samplers) {
        sampler->info.is_mixed = sampler->info.is_counted && counted > 1;
        if (sampler->info.is_counted && sampler->info.is_by_event)
            l->input.choice.event = sampler->info.event;
    }
    jfrf_load_samples(l, samples, interval_ms, load_key);
    JFRF_RELEASE(l->in.context, unused.groups);
}

static void load_input(struct jfrf_loader *l, int64_t interval_ms)
{
    const char *name = jfrf_load_name(l);
    JFRF_EACH_SAVED(l)
        load_fact(l);
    JFRF_EACH_SAVED(l)
        load_entry(l);
    JFRF_EACH_SAVED(l)
        jfrf_load_sampler(l);
    load_samples(l, interval_ms);
    jfrf_loader_end_input(l, name);
}

void jfrf_load_version_1(struct jfrf_loader *l)
{
    jfrf_load_flags(l);
    int64_t interval_ms = jfrf_load_interval_ms(l);
    jfrf_load_remarks(l);
    jfrf_load_names(l);
    jfrf_load_types(l);
    jfrf_load_methods(l);
    jfrf_load_frames(l);
    jfrf_load_stacks(l);
    JFRF_EACH_SAVED(l)
        load_input(l, interval_ms);
}
