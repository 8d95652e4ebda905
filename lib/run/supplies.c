#include "run/supplies.h"

struct jfrf_buffer jfrf_take_buffer(struct jfrf_supplies *s, uint64_t size, uint64_t busy)
{
    struct jfrf_buffer buffer = {.context = s->context};
    if (s->buffers.count)
        buffer = s->buffers.items[--s->buffers.count];
    uint64_t held =
        busy + JFRF_MAX(JFRF_MIN(size, (uint64_t)JFRF_BYTES_IN_FLIGHT), buffer.capacity);
    size_t kept = 0;
    JFRF_EACH(idle, s->buffers) {
        if (held + idle->capacity > JFRF_BYTES_IN_FLIGHT) {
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

struct jfrf_pass *jfrf_take_pass(struct jfrf_supplies *s)
{
    if (s->passes.count)
        return s->passes.items[--s->passes.count];
    struct jfrf_pass *pass = jfrf_allocate(s->context, 1, sizeof *pass);
    if (pass)
        jfrf_pass_init(pass, s->context, s->request);
    return pass;
}

struct jfrf_result *jfrf_take_result(struct jfrf_supplies *s)
{
    if (s->results.count)
        return s->results.items[--s->results.count];
    return jfrf_allocate(s->context, 1, sizeof(struct jfrf_result));
}

static void free_pass(struct jfrf_context *context, struct jfrf_pass *pass)
{
    jfrf_pass_release(pass);
    jfrf_free(context, pass);
}

static void free_result(struct jfrf_context *context, struct jfrf_result *result)
{
    jfrf_result_release(context, result);
    jfrf_free(context, result);
}

void jfrf_return_buffer(struct jfrf_supplies *s, struct jfrf_buffer *buffer)
{
    if (buffer->items && !JFRF_PUSH(s->context, s->buffers, *buffer))
        jfrf_buffer_release(buffer);
    *buffer = (struct jfrf_buffer){.context = s->context};
}

void jfrf_return_pass(struct jfrf_supplies *s, struct jfrf_pass **pass)
{
    if (*pass && !JFRF_PUSH(s->context, s->passes, *pass))
        free_pass(s->context, *pass);
    *pass = NULL;
}

void jfrf_return_result(struct jfrf_supplies *s, struct jfrf_result **result)
{
    if (*result && !JFRF_PUSH(s->context, s->results, *result))
        free_result(s->context, *result);
    *result = NULL;
}

void jfrf_supplies_release(struct jfrf_supplies *s)
{
    JFRF_EACH(buffer, s->buffers)
        jfrf_buffer_release(buffer);
    JFRF_EACH(pass, s->passes)
        free_pass(s->context, *pass);
    JFRF_EACH(result, s->results)
        free_result(s->context, *result);
    JFRF_RELEASE(s->context, s->buffers);
    JFRF_RELEASE(s->context, s->passes);
    JFRF_RELEASE(s->context, s->results);
}
