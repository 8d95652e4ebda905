#include "run/chunk_buffers.h"

enum { BUDGET = 80 << 20 };

bool jfrf_chunk_buffers_fit(const struct jfrf_chunk_buffers *b, uint64_t size)
{
    return !b->in_flight || b->in_flight + JFRF_MIN(size, (uint64_t)BUDGET) <= BUDGET;
}

struct jfrf_buffer jfrf_chunk_buffers_take(struct jfrf_chunk_buffers *b, uint64_t size)
{
    struct jfrf_buffer buffer = {.context = b->context};
    if (b->idle.count)
        buffer = b->idle.items[--b->idle.count];
    uint64_t held = b->in_flight + JFRF_MAX(JFRF_MIN(size, (uint64_t)BUDGET), buffer.capacity);
    JFRF_EACH(idle, b->idle) {
        if (held + idle->capacity > BUDGET)
            jfrf_buffer_release(idle);
        held += idle->capacity;
    }
    buffer.count = 0;
    return buffer;
}

void jfrf_chunk_buffers_give_back(struct jfrf_chunk_buffers *b, struct jfrf_buffer *buffer)
{
    if (buffer->items && JFRF_PUSH(b->context, b->idle, *buffer))
        *buffer = (struct jfrf_buffer){.context = b->context};
    jfrf_buffer_release(buffer);
}

void jfrf_chunk_buffers_release(struct jfrf_chunk_buffers *b)
{
    JFRF_EACH(buffer, b->idle)
        jfrf_buffer_release(buffer);
    JFRF_RELEASE(b->context, b->idle);
}
