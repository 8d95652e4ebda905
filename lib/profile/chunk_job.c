#include "profile/chunk_job.h"

#include "samples/chunk_samples.h"

void jfrf_chunk_job_init(struct jfrf_chunk_job *job, struct jfrf_context *context,
                         const struct jfrf_request *request)
{
    *job = (struct jfrf_chunk_job){.request = request, .text.context = context};
    jfrf_chunk_init(&job->chunk, context);
}

void jfrf_chunk_job_release(struct jfrf_chunk_job *job)
{
    struct jfrf_context *context = job->chunk.context;
    jfrf_counter_release(context, &job->counter);
    jfrf_resolver_release(context, &job->resolver);
    jfrf_chunk_release(&job->chunk);
    JFRF_RELEASE(context, job->cells[0]);
    JFRF_RELEASE(context, job->cells[1]);
    JFRF_RELEASE(context, job->recent_cells);
    JFRF_TABLE_RELEASE(context, job->compilations);
    JFRF_RELEASE(context, job->bits);
    jfrf_buffer_release(&job->text);
}

static bool applies(const struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source,
                    const struct jfrf_type *type)
{
    bool is_its_writer =
        source->written_by == JFRF_ANY_WRITER ||
        source->written_by == (job->is_profiler ? JFRF_PROFILER_ONLY : JFRF_JVM_ONLY);
    bool has_weight = !source->weight_field || source->default_period ||
                      jfrf_field_named(type, source->weight_field);
    return is_its_writer && has_weight &&
           (!*source->event || jfrf_equal(source->event, type->name));
}

const struct jfrf_type *jfrf_chunk_job_type_of(const struct jfrf_chunk_job *job,
                                               const struct jfrf_sampler_type *source)
{
    const char *event = source->kind == JFRF_PROFILE_EVENT ? job->request->event : source->event;
    const struct jfrf_type *type = event ? jfrf_type_named(&job->chunk.types, event) : NULL;
    if (!type || !jfrf_contents_of(&job->chunk, type)->events.count)
        return NULL;
    const struct jfrf_sampler_type *first = jfrf_sampler_types;
    while (!applies(job, first, type)) /* the last row always does */
        first++;
    return first == source ? type : NULL;
}

static bool is_wanted(const struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source,
                      const struct jfrf_type *type, jfrf_profile_kind kind)
{
    if (job->request->detail == JFRF_DETAIL_FACTS)
        return false;
    if (job->request->event)
        return jfrf_equal(job->request->event, type->name);
    return source->kind == kind ||
           (kind == JFRF_PROFILE_WALL && jfrf_sampler_type_depends_on_settings(source));
}

/* Without a profile named, a chunk counts only the most useful that it has. If that is the best of
 * the whole input, every chunk that has it counts it; and if not, it is not needed. */
static void add_lanes(struct jfrf_chunk_job *job)
{
    jfrf_profile_kind kind = job->request->profile;
    for (size_t i = 0; i < jfrf_sampler_type_count; i++) {
        const struct jfrf_sampler_type *source = &jfrf_sampler_types[i];
        const struct jfrf_type *type = jfrf_chunk_job_type_of(job, source);
        if (!type)
            continue;
        kind = kind ? kind : source->kind;
        if (is_wanted(job, source, type, kind))
            jfrf_count_samples(job, source);
        else
            jfrf_input_counts_lane(
                job->part, (struct jfrf_sampler_counts){
                               source, job->is_profiler,
                               .events = jfrf_contents_of(&job->chunk, type)->events.count});
    }
}

static bool count_chunk(struct jfrf_chunk_job *job, size_t size)
{
    /* The cap on frame types is applied in input order, when parts merge. */
    if (!jfrf_symbols_reset(job->symbols, job->chunk.context,
                            jfrf_limit_infos[JFRF_LIMIT_FRAME_TYPES].highest) ||
        !jfrf_resolver_start(&job->resolver, &job->chunk, job->symbols, job->request->raw_names))
        return false;
    jfrf_counter_start(&job->counter, job->symbols, job->request);
    jfrf_fact_add(&job->part->facts, JFRF_FACT_BYTES, (int64_t)size);
    jfrf_read_settings(job);
    jfrf_read_facts(job);
    add_lanes(job);
    return true;
}

void jfrf_chunk_job_run(struct jfrf_chunk_job *job, const uint8_t *bytes, size_t size,
                        struct jfrf_window window, struct jfrf_chunk_result *result)
{
    job->window = window;
    job->symbols = result->part.symbols = &result->symbols;
    job->part = &result->part;
    jfrf_input_counts_release(job->chunk.context, job->part);
    result->is_readable = jfrf_chunk_open(&job->chunk, bytes, size) && count_chunk(job, size);
    result->is_profiler = job->is_profiler;
    result->header = job->chunk.header;
    result->zone_ms = job->chunk.types.zone_ms;
    jfrf_chunk_job_note_problem(job, result);
}

void jfrf_chunk_job_note_problem(const struct jfrf_chunk_job *job, struct jfrf_chunk_result *result)
{
    result->problem = job->chunk.problem;
    result->problem_offset = job->chunk.problem_offset;
    result->lost_bytes = job->chunk.lost_bytes;
}

void jfrf_chunk_result_release(struct jfrf_context *context, struct jfrf_chunk_result *result)
{
    jfrf_input_counts_release(context, &result->part);
    jfrf_symbols_release(&result->symbols);
}
