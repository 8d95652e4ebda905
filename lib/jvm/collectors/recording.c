/* The chunks themselves: who wrote them, when, and how many events of each type they hold. */
#include "jvm/chunk_times.h"
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"recording.chunks", .type = &jfrf_sum},
    {"recording.bytes", .type = &jfrf_sum},
    {"recording.start_ns", .type = &jfrf_least},
    {"recording.end_ns", .type = &jfrf_most},
    /* The same within the time filter. Chunks that are outside it add nothing. */
    {"recording.from_ns", .type = &jfrf_least},
    {"recording.to_ns", .type = &jfrf_most},
    /* The time that each writer's chunks cover within the time filter. The two may overlap. */
    {"recording.jvm_span_ns", .type = &jfrf_sum},
    {"recording.profiler_span_ns", .type = &jfrf_sum},
    {"recording.zone_ms", .type = &jfrf_latest},
    {"recording.jvm_format", .type = &jfrf_most}, /* 21 for version 2.1 */
    {"recording.profiler_name", .type = &jfrf_latest_name},
    {"recording.events", .type = &jfrf_by_name}, /* by type, with their bytes */
    /* See profile/coverage.h: the time in chunks that earlier ones had covered too; and, by a
     * sampler's event and whether a profiler wrote it, what it covers but for the time filter. */
    {"recording.repeated_ns", .type = &jfrf_sum},
    {"recording.whole_coverage_ns", .type = &jfrf_by_name},
    {0},
};

static void read_header(const struct jfrf_collecting *c)
{
    const struct jfrf_open_chunk *open = c->open;
    const struct jfrf_header *header = &open->chunk.header;
    const struct jfrf_window time = jfrf_time_of_chunk(open);
    jfrf_collect(c, "recording.chunks", 1);
    jfrf_collect(c, "recording.start_ns", header->start_ns);
    jfrf_collect(c, "recording.end_ns", header->start_ns + header->duration_ns);
    jfrf_collect(c, open->is_profiler ? "recording.profiler_span_ns" : "recording.jvm_span_ns",
                 (int64_t)jfrf_length_of(time));
    if (time.to_ns > time.from_ns) {
        jfrf_collect(c, "recording.from_ns", time.from_ns);
        jfrf_collect(c, "recording.to_ns", time.to_ns);
    }
    if (!open->is_profiler) { /* profilers always write a zone of 0 */
        jfrf_collect(c, "recording.zone_ms", open->chunk.types.zone_ms);
        jfrf_collect(c, "recording.jvm_format", header->major * 10 + header->minor);
    }
}

static void count_types(const struct jfrf_collecting *c)
{
    struct jfrf_chunk *chunk = &c->open->chunk;
    struct jfrf_aggregate *events =
        jfrf_stats_open(chunk->context, c->stats, jfrf_stat_named("recording.events"));
    JFRF_EACH(type, chunk->types.table) {
        const struct jfrf_contents *contents = jfrf_contents_of(chunk, type);
        if (!contents->events.count)
            continue;
        struct jfrf_bytes name = jfrf_bytes_of(type->name); /* which many types may share */
        if (!events || !jfrf_chunk_spend(chunk, chunk->bytes, name.size))
            break;
        jfrf_counts_add(chunk->context, &events->counts,
                        jfrf_count_key(0, jfrf_add_name(c->open->symbols, name), 0, 0),
                        (jfrf_amount){contents->events.count, contents->event_bytes});
    }
}

static void read_all(const struct jfrf_collecting *c)
{
    read_header(c);
    count_types(c);
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.ActiveRecording")
    {
        const char *profiler = jfrf_profiler_name_in(c->open, each.event);
        if (profiler)
            jfrf_collect_text(c, "recording.profiler_name", jfrf_bytes_of(profiler));
    }
}

const struct jfrf_collector jfrf_recording_collector = {stats, read_all};
