#include "events/rows_ahead.h"

#include "base/parts.h"

enum { BATCHES = 32, ROWS_PER_PART = BATCHES * JFRF_ROWS_AT_ONCE, FEWEST_PARTS = 16 };

struct slot {
    struct jfrf_event_rows rows;
    bool is_whole[BATCHES];
    uint32_t ends[BATCHES][JFRF_ROWS_AT_ONCE];
};

struct jfrf_rows_ahead {
    struct jfrf_context *context;
    const uint32_t *first;
    size_t batch_bits;
    uint64_t *bits; /* by slot and batch */
    struct slot slots[JFRF_SLOTS];
    struct jfrf_parts parts;
    size_t slot; /* that is in use */
};

static uint64_t *bits_of(const struct jfrf_rows_ahead *a, size_t slot, size_t batch)
{
    return a->bits + (slot * BATCHES + batch) * a->batch_bits;
}

static void decode_part(void *ahead, size_t part, size_t slot)
{
    struct jfrf_rows_ahead *a = ahead;
    struct slot *s = &a->slots[slot];
    s->rows.next = a->first + part * ROWS_PER_PART;
    for (size_t batch = 0; batch < BATCHES; batch++) {
        s->rows.bits = bits_of(a, slot, batch);
        s->is_whole[batch] = jfrf_event_rows_next(&s->rows) && s->rows.count == JFRF_ROWS_AT_ONCE;
        memcpy(s->ends[batch], s->rows.ends, sizeof s->rows.ends);
    }
}

struct jfrf_rows_ahead *jfrf_rows_ahead_new(const struct jfrf_event_rows *rows)
{
    struct jfrf_context *context = rows->chunk->context;
    const size_t parts = ((size_t)(rows->end - rows->next) + ROWS_PER_PART - 1) / ROWS_PER_PART;
    struct jfrf_rows_ahead *a = parts >= FEWEST_PARTS && jfrf_has_idle_threads(context)
                                    ? jfrf_allocate(context, 1, sizeof *a)
                                    : NULL;
    if (!a)
        return NULL;
    a->context = context;
    a->first = rows->next;
    a->batch_bits = JFRF_ROWS_AT_ONCE * rows->width;
    a->bits = jfrf_allocate(context, a->batch_bits * JFRF_SLOTS * BATCHES, sizeof *a->bits);
    for (size_t i = 0; i < JFRF_SLOTS; i++)
        jfrf_event_rows_copy(&a->slots[i].rows, rows);
    if (jfrf_stopped(context)) {
        jfrf_rows_ahead_free(a);
        return NULL;
    }
    jfrf_parts_start(&a->parts, context, parts, decode_part, a);
    return a;
}

bool jfrf_rows_ahead_take(struct jfrf_rows_ahead *a, struct jfrf_event_rows *rows)
{
    const size_t batch = (size_t)(rows->next - a->first) / JFRF_ROWS_AT_ONCE % BATCHES;
    if (!batch)
        a->slot = jfrf_parts_next(&a->parts);
    const struct slot *s = &a->slots[a->slot];
    if (!s->is_whole[batch])
        return false;
    memcpy(rows->bits, bits_of(a, a->slot, batch), a->batch_bits * sizeof *a->bits);
    memcpy(rows->offsets, rows->next, sizeof rows->offsets);
    memcpy(rows->ends, s->ends[batch], sizeof rows->ends);
    rows->next += rows->count = JFRF_ROWS_AT_ONCE;
    return true;
}

void jfrf_rows_ahead_free(struct jfrf_rows_ahead *a)
{
    if (!a)
        return;
    jfrf_parts_stop(&a->parts);
    for (size_t i = 0; i < JFRF_SLOTS; i++)
        jfrf_free(a->context, a->slots[i].rows.layouts);
    jfrf_free(a->context, a->bits);
    jfrf_free(a->context, a);
}
