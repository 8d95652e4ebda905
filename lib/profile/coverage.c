#include "profile/coverage.h"

/* Chunks that follow each other make one stretch, so only a crowd of JVMs in one input has more. */
enum { MOST_STRETCHES = 256 };

struct jfrf_stretch jfrf_stretch_of(const jfrf_stats *stats)
{
    /* Without the JVM's start, only a copy of the same recording can be told. */
    int64_t start_ns = jfrf_stat_or(stats, "recording.start_ns", 0);
    struct jfrf_stretch stretch = {jfrf_stat_or(stats, "process.start_ms", start_ns),
                                   jfrf_stat_or(stats, "process.pid", 0), start_ns, start_ns,
                                   .is_profiler = !jfrf_stat(stats, "recording.jvm_span_ns")};
    if (jfrf_stat_or(stats, "recording.jvm_span_ns", 0) ||
        jfrf_stat_or(stats, "recording.profiler_span_ns", 0)) {
        stretch.start_ns = jfrf_stat_or(stats, "recording.from_ns", start_ns);
        stretch.end_ns =
            jfrf_stat_or(stats, "recording.to_ns", jfrf_stat_or(stats, "recording.end_ns", 0));
    }
    return stretch;
}

int64_t jfrf_stretches_add(struct jfrf_context *context, jfrf_stretches *stretches,
                           struct jfrf_stretch next)
{
    struct jfrf_stretch joined = next;
    int64_t repeated = 0;
    size_t kept = 0;
    JFRF_EACH(old, *stretches) {
        int64_t shared =
            JFRF_MIN(old->end_ns, next.end_ns) - JFRF_MAX(old->start_ns, next.start_ns);
        if (old->jvm != next.jvm || old->pid != next.pid || old->is_profiler != next.is_profiler ||
            shared < -JFRF_OVERLAP_SLACK_NS) {
            stretches->items[kept++] = *old;
            continue;
        }
        repeated += shared > JFRF_OVERLAP_SLACK_NS ? shared : 0;
        joined.start_ns = JFRF_MIN(joined.start_ns, old->start_ns);
        joined.end_ns = JFRF_MAX(joined.end_ns, old->end_ns);
    }
    stretches->count = JFRF_MIN(kept, (size_t)MOST_STRETCHES - 1);
    (void)JFRF_PUSH(context, *stretches, joined);
    return repeated;
}

void jfrf_add_whole_coverage(struct jfrf_open_chunk *open, struct jfrf_chunk_result *result)
{
    if (!jfrf_request_has_window(open->request))
        return;
    const struct jfrf_type *last = NULL; /* a sampler can come in several parts */
    JFRF_EACH(sampler, result->samplers) {
        const struct jfrf_type *type = jfrf_source_of(open, sampler->type).event;
        if (type && type != last)
            jfrf_stats_observe(
                open->chunk.context, &result->stats, "recording.whole_coverage_ns",
                &(struct jfrf_observation){jfrf_estimate_coverage(open, type),
                                           jfrf_add_name(open->symbols, jfrf_bytes_of(type->name)),
                                           .number = open->is_profiler});
        last = type;
    }
}
