#include "run/reuse.h"

/* More than is in flight, since each buffer grows to the largest chunk that it has held. */
enum { MOST_BUFFERED = 80 << 20 };

struct jfrf_buffer jfrf_take_buffer(struct jfrf_reusable *s, uint64_t size, uint64_t busy)
{
    struct jfrf_buffer buffer = {.context = s->context};
    if (s->buffers.count)
        buffer = s->buffers.items[--s->buffers.count];
    uint64_t held = busy + JFRF_MAX(JFRF_MIN(size, (uint64_t)MOST_BUFFERED), buffer.capacity);
    size_t kept = 0;
    JFRF_EACH(idle, s->buffers) {
        if (held + idle->capacity > MOST_BUFFERED) {
            jfrf_buffer_release(idle);
        } else {
            held += idle->capacity;
            s->buffers.items[kept++] = *idle;
        }
    }
    s->buffers.count = kept;
    buffer.count = 0;
    return buffer;
}

struct jfrf_chunk_job *jfrf_take_job(struct jfrf_reusable *s)
{
    if (s->jobs.count)
        return s->jobs.items[--s->jobs.count];
    struct jfrf_chunk_job *job = jfrf_allocate(s->context, 1, sizeof *job);
    if (job)
        jfrf_chunk_job_init(job, s->context, s->request);
    return job;
}

struct jfrf_chunk_result *jfrf_take_result(struct jfrf_reusable *s)
{
    if (s->results.count)
        return s->results.items[--s->results.count];
    return jfrf_allocate(s->context, 1, sizeof(struct jfrf_chunk_result));
}

static void free_job(struct jfrf_context *context, struct jfrf_chunk_job *job)
{
    jfrf_chunk_job_release(job);
    jfrf_free(context, job);
}

static void free_result(struct jfrf_context *context, struct jfrf_chunk_result *result)
{
    jfrf_chunk_result_release(context, result);
    jfrf_free(context, result);
}

void jfrf_return_buffer(struct jfrf_reusable *s, struct jfrf_buffer *buffer)
{
    if (buffer->items && !JFRF_PUSH(s->context, s->buffers, *buffer))
        jfrf_buffer_release(buffer);
    *buffer = (struct jfrf_buffer){.context = s->context};
}

void jfrf_return_job(struct jfrf_reusable *s, struct jfrf_chunk_job **job)
{
    if (*job && !JFRF_PUSH(s->context, s->jobs, *job))
        free_job(s->context, *job);
    *job = NULL;
}

void jfrf_return_result(struct jfrf_reusable *s, struct jfrf_chunk_result **result)
{
    if (*result && !JFRF_PUSH(s->context, s->results, *result))
        free_result(s->context, *result);
    *result = NULL;
}

void jfrf_reusable_release(struct jfrf_reusable *s)
{
    JFRF_EACH(buffer, s->buffers)
        jfrf_buffer_release(buffer);
    JFRF_EACH(job, s->jobs)
        free_job(s->context, *job);
    JFRF_EACH(result, s->results)
        free_result(s->context, *result);
    JFRF_RELEASE(s->context, s->buffers);
    JFRF_RELEASE(s->context, s->jobs);
    JFRF_RELEASE(s->context, s->results);
}
