#include "samples/like_events.h"

#include "base/quantity.h"
#include "samples/sample_reader.h"

enum {
    KEYS = 2 + JFRF_SAMPLE_FIELDS,
    SLOT_BITS = 14,
    LEAST_REPEATS = 4, /* of each first, or the pass costs more than it saves */
    FEWEST_EVENTS = LEAST_REPEATS << SLOT_BITS,
    FEWEST_BY_STACK = 16,
};

/* The latest first with some hash. */
struct slot {
    uint64_t keys[KEYS];
    uint64_t ticks;
    uint32_t first;
    uint64_t ticks_left; /* in its bucket */
};

static bool is_only_weighed_and_keyed(const struct jfrf_sample_reader *r,
                                      const struct jfrf_sampler_type *sampler)
{
    const struct jfrf_request *request = r->open->request;
    bool is_keyed = jfrf_field_is_key(r->stack) && jfrf_field_is_key(r->thread);
    for (size_t i = 0; i < JFRF_SAMPLE_FIELDS; i++)
        is_keyed &= !r->paths[i].count || jfrf_field_is_key(r->paths[i].steps[0]);
    return is_keyed && !r->length && !r->count && !r->factor && !r->duration &&
           !r->named.is_needed && jfrf_field_is_plain(r->time, JFRF_LONG) &&
           r->time->time_unit == JFRF_AT_TICKS && jfrf_field_is_plain(r->weight, JFRF_LONG) &&
           !r->weight->time_unit && !sampler->period && !sampler->is_snapshot &&
           !sampler->least_weight && !request->keeps_ticks && !jfrf_request_has_window(request);
}

/* Never too many, whatever the rounding. */
static uint64_t ticks_left_in_bucket(const struct jfrf_open_chunk *open, uint64_t ticks)
{
    const struct jfrf_chunk *chunk = &open->chunk;
    const int64_t interval = open->request->interval_ns, ns = jfrf_ticks_to_epoch_ns(chunk, ticks);
    const int64_t past_ns = ns % interval, left_ns = past_ns < 0 ? -past_ns : interval - past_ns;
    const uint64_t left = (uint64_t)jfrf_clamp((double)(left_ns - 1) * chunk->ticks_per_ns);
    const uint64_t reached = (uint64_t)jfrf_ticks_to_epoch_ns(chunk, ticks + left) - (uint64_t)ns;
    return reached < (uint64_t)left_ns ? left : 0;
}

static void add_first(struct jfrf_like_events *like, const struct jfrf_sample_reader *r,
                      uint32_t offset, struct slot *slot)
{
    struct jfrf_context *context = r->open->chunk.context;
    slot->first = (uint32_t)like->firsts.count;
    const bool is_added =
        JFRF_PUSH(context, like->repeats, (struct jfrf_repeats){.last_ticks = slot->ticks}) &&
        JFRF_PUSH(context, like->firsts, offset);
    slot->ticks_left = is_added ? ticks_left_in_bucket(r->open, slot->ticks) : 0;
}

static void join_rows(struct jfrf_like_events *like, const struct jfrf_sample_reader *r,
                      struct slot *slots)
{
    const struct jfrf_event_rows *rows = &r->rows;
    const uint64_t *ticks = jfrf_column_of(rows, r->time),
                   *weights = jfrf_column_of(rows, r->weight);
    const uint64_t *columns[KEYS] = {jfrf_column_of(rows, r->stack),
                                     jfrf_column_of(rows, r->thread)};
    for (size_t i = 0; i < JFRF_SAMPLE_FIELDS; i++)
        columns[2 + i] =
            r->paths[i].count ? jfrf_column_of(rows, r->paths[i].steps[0]) : columns[0];
    for (size_t row = 0, count = rows->count, width = rows->width; row < count; row++) {
        const size_t at = row * width;
        const uint64_t weight = weights[at];
        uint64_t hash = 0, differences = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < KEYS; i++)
            hash += columns[i][at] << 11 * i;
        struct slot *slot = &slots[hash * 0x9E3779B97F4A7C15 >> (64 - SLOT_BITS)];
#pragma GCC unroll 4
        for (size_t i = 0; i < KEYS; i++)
            differences |= slot->keys[i] ^ columns[i][at];
        /* Small weights can't overflow. */
        if (JFRF_LIKELY(!differences && ticks[at] - slot->ticks < slot->ticks_left &&
                        weight <= UINT32_MAX)) {
            struct jfrf_repeats *repeats = &like->repeats.items[slot->first];
            repeats->amount.count++;
            repeats->amount.weight += weight;
            repeats->largest_weight = JFRF_MAX(repeats->largest_weight, weight);
            repeats->last_ticks = JFRF_MAX(repeats->last_ticks, ticks[at]);
            continue;
        }
        for (size_t i = 0; i < KEYS; i++)
            slot->keys[i] = columns[i][at];
        slot->ticks = ticks[at];
        add_first(like, r, rows->offsets[row], slot);
    }
}

bool jfrf_join_like_events(struct jfrf_like_events *like, const struct jfrf_sample_source *source)
{
    struct jfrf_chunk *chunk = &source->open->chunk;
    const size_t events = jfrf_contents_of(chunk, source->event)->events.count;
    if (events < FEWEST_EVENTS ||
        events / FEWEST_BY_STACK < jfrf_stack_pool(&source->open->resolver.stacks)->pool.count)
        return false;
    like->firsts.count = like->repeats.count = 0;
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, NULL, JFRF_ALL_KEYS);
    struct slot *slots = is_only_weighed_and_keyed(&r, source->sampler)
                             ? jfrf_allocate(chunk->context, 1 << SLOT_BITS, sizeof *slots)
                             : NULL;
    bool pays = slots;
    for (size_t read = 0; pays && jfrf_event_rows_next(&r.rows); read += r.rows.count) {
        join_rows(like, &r, slots);
        pays = like->firsts.count * LEAST_REPEATS < read + FEWEST_EVENTS;
    }
    jfrf_free(chunk->context, slots);
    jfrf_sample_reader_release(&r);
    return pays && !jfrf_stopped(chunk->context);
}
