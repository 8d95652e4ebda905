#include "profile/chunk_job.h"

#include "jvm/collector.h"
#include "profile/coverage.h"

void jfrf_chunk_job_init(struct jfrf_chunk_job *job, struct jfrf_context *context,
                         const struct jfrf_request *request)
{
    *job = (struct jfrf_chunk_job){0};
    jfrf_open_chunk_init(&job->open, context, request);
}

void jfrf_chunk_job_release(struct jfrf_chunk_job *job)
{
    jfrf_chunk_counter_release(job->open.chunk.context, &job->counter);
    jfrf_open_chunk_release(&job->open);
}

/* Samplers of different ranks estimate the same bytes, so only those of one are added up. */
static void add_allocated_bytes(const struct jfrf_open_chunk *open,
                                struct jfrf_chunk_result *result)
{
    const struct jfrf_sampler_type *last = NULL;
    JFRF_EACH(sampler, result->samplers)
        last = sampler->type->kind == JFRF_PROFILE_ALLOC ? sampler->type : last;
    JFRF_EACH(sampler, result->samplers)
        if (last && sampler->type->kind == last->kind && sampler->type->rank == last->rank)
            jfrf_stats_add(open->chunk.context, &result->stats,
                           open->is_profiler ? "heap.profiler_allocated_bytes"
                                             : "heap.jvm_allocated_bytes",
                           (int64_t)sampler->in_window.weight);
}

static jfrf_amount early_spans(struct jfrf_open_chunk *open)
{
    struct jfrf_window before = open->window;
    before.to_ns = JFRF_MIN(before.to_ns, open->chunk.header.start_ns);
    return jfrf_request_reads_fields(open->request)
               ? jfrf_span_time_within(jfrf_spans_of(open), before)
               : (jfrf_amount){0};
}

static void empty_result(struct jfrf_context *context, struct jfrf_chunk_result *result)
{
    jfrf_stats_release(context, &result->stats);
    jfrf_chunk_samplers_release(context, &result->samplers);
}

void jfrf_chunk_job_run(struct jfrf_chunk_job *job, const uint8_t *bytes, size_t size,
                        struct jfrf_window window, struct jfrf_chunk_result *result)
{
    struct jfrf_open_chunk *open = &job->open;
    empty_result(open->chunk.context, result);
    result->is_readable = jfrf_open_chunk_start(open, bytes, size, window, &result->symbols);
    if (result->is_readable) {
        jfrf_stats_add(open->chunk.context, &result->stats, "recording.bytes", (int64_t)size);
        jfrf_collect_chunk(open, &result->stats);
        jfrf_count_chunk_samples(&job->counter, open, &result->stats, &result->samplers);
        jfrf_add_whole_coverage(open, result);
        result->early_spans = early_spans(open);
        if (open->request->others.digest)
            add_allocated_bytes(open, result);
    }
    result->is_profiler = open->is_profiler;
    result->header = open->chunk.header;
    result->zone_ms = open->chunk.types.zone_ms;
    jfrf_chunk_job_note_problem(job, result);
}

void jfrf_chunk_job_note_problem(const struct jfrf_chunk_job *job, struct jfrf_chunk_result *result)
{
    result->problem = job->open.chunk.problem;
    result->problem_offset = job->open.chunk.problem_offset;
    result->lost_bytes = job->open.chunk.lost_bytes;
}

void jfrf_chunk_result_release(struct jfrf_context *context, struct jfrf_chunk_result *result)
{
    empty_result(context, result);
    jfrf_symbols_release(&result->symbols);
}
