/* Equal bytes are equal keys, so an event's keys are compared as they lie, and only its time and
 * weight are decoded. An event that does not fit that plan is a first with no repeats. */
#include "samples/like_events.h"

#include "base/quantity.h"
#include "samples/sample_reader.h"

enum {
    SLOT_BITS = 14,
    LAYOUT_BITS = 8,
    LEAST_REPEATS = 4, /* of each first, or the pass costs more than it saves */
    FEWEST_EVENTS = LEAST_REPEATS << SLOT_BITS,
    FEWEST_BY_STACK = 16,
    WINDOW = 32, /* the bytes of an event that are looked at */
    KEY_WORDS = 2,
    LEADING = 2, /* varints before the fields: the size and the type */
    AHEAD = 48,  /* events, for prefetching */
};

/* Which of an event's varints are which. */
struct plan {
    size_t time, weight, first_key, last_key;
};

/* Where those lie in the events whose varints have one pattern of lengths. */
struct layout {
    uint32_t ends; /* a bit for each byte that ends a varint */
    uint8_t time_at, weight_at, keys_at;
    bool fits;
    uint64_t time_mask, weight_mask, key_masks[KEY_WORDS];
};

/* The latest first with some keys. They may be in either slot of a pair. */
struct slot {
    uint64_t keys[KEY_WORDS];
    uint64_t ticks, ticks_left; /* in its bucket */
    uint32_t first, count;
    uint64_t weight, largest_weight, last_ticks; /* of its repeats */
};

struct joiner {
    struct slot slots[1 << SLOT_BITS];
    struct layout layouts[1 << LAYOUT_BITS];
    struct jfrf_like_events *like;
    const struct jfrf_open_chunk *open;
    struct plan plan;
};

static bool is_only_weighed_and_keyed(const struct jfrf_sample_reader *r,
                                      const struct jfrf_sampler_type *sampler)
{
    const struct jfrf_request *request = r->open->request;
    bool is_keyed = jfrf_field_is_key(r->stack) && jfrf_field_is_key(r->thread);
    for (size_t i = 0; i < JFRF_SAMPLE_FIELDS; i++)
        is_keyed &= !r->paths[i].count || jfrf_field_is_key(r->paths[i].steps[0]);
    return is_keyed && r->rows.width <= r->rows.type->leading_varints && !r->length && !r->count &&
           !r->factor && !r->duration && !r->named.is_needed &&
           jfrf_field_is_plain(r->time, JFRF_LONG) && r->time->time_unit == JFRF_AT_TICKS &&
           jfrf_field_is_plain(r->weight, JFRF_LONG) && !r->weight->time_unit && !sampler->period &&
           !sampler->is_snapshot && !sampler->least_weight && !request->keeps_ticks &&
           !jfrf_request_has_window(request);
}

static bool make_plan(struct plan *plan, const struct jfrf_sample_source *source)
{
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, &(jfrf_ids){0}, JFRF_ALL_KEYS);
    const bool has_plan = is_only_weighed_and_keyed(&r, source->sampler);
    if (has_plan) {
        const struct jfrf_field *first = JFRF_MIN(r.stack, r.thread),
                                *last = JFRF_MAX(r.stack, r.thread),
                                *fields = source->event->fields;
        for (const struct jfrf_field_path *p = r.paths; p < r.paths + JFRF_SAMPLE_FIELDS; p++) {
            first = p->count ? JFRF_MIN(first, p->steps[0]) : first;
            last = p->count ? JFRF_MAX(last, p->steps[0]) : last;
        }
        *plan = (struct plan){
            LEADING + (size_t)(r.time - fields), LEADING + (size_t)(r.weight - fields),
            LEADING + (size_t)(first - fields), LEADING + (size_t)(last - fields)};
    }
    jfrf_sample_reader_release(&r);
    return has_plan;
}

static uint64_t low_bytes(size_t count)
{
    return count < 8 ? (UINT64_C(1) << 8 * count) - 1 : UINT64_MAX;
}

__attribute__((noinline)) static struct layout lay_out(const struct plan *plan, uint32_t ends)
{
    const uint64_t digits = 0x7F7F7F7F7F7F7F7F;
    const size_t count = JFRF_MAX(JFRF_MAX(plan->time, plan->weight), plan->last_key) + 1;
    uint8_t starts[WINDOW + 1] = {0};
    uint32_t left = ends;
    for (size_t i = 0; i < count; i++, left &= left - 1) {
        /* The last byte of nine may not look like an end. */
        if (!left || (starts[i + 1] = (uint8_t)(__builtin_ctz(left) + 1)) - starts[i] > 8)
            return (struct layout){.ends = ends};
    }
    const size_t key_size = (size_t)(starts[plan->last_key + 1] - starts[plan->first_key]);
    return (struct layout){
        ends,
        starts[plan->time],
        starts[plan->weight],
        starts[plan->first_key],
        .fits = key_size <= KEY_WORDS * sizeof(uint64_t),
        digits & low_bytes((size_t)(starts[plan->time + 1] - starts[plan->time])),
        digits & low_bytes((size_t)(starts[plan->weight + 1] - starts[plan->weight])),
        {low_bytes(key_size), low_bytes(key_size - JFRF_MIN(key_size, sizeof(uint64_t)))}};
}

/* The scan has checked the size, which older JVMs pad to four bytes. */
JFRF_INLINE const struct layout *layout_of(struct joiner *j, const uint8_t *event,
                                           jfrf_varint_extractor *extract)
{
    uint64_t size = *event;
    if (size >= 0x80 && !jfrf_read_short_varints(extract, event, &size, 1))
        size = 0;
    const uint32_t ends = ~(jfrf_top_bits_at(event) | jfrf_top_bits_at(event + 16) << 16) &
                          (uint32_t)((UINT64_C(1) << JFRF_MIN(size, (uint64_t)WINDOW)) - 1);
    struct layout *layout = &j->layouts[ends * 0x9E3779B1 >> (32 - LAYOUT_BITS)];
    if (!JFRF_LIKELY(layout->ends == ends))
        *layout = lay_out(&j->plan, ends);
    return layout;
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

static bool add_first(struct joiner *j, uint32_t offset)
{
    struct jfrf_context *context = j->open->chunk.context;
    return JFRF_PUSH(context, j->like->repeats, (struct jfrf_repeats){.offset = offset}) &&
           JFRF_PUSH(context, j->like->firsts, offset);
}

static void hand_on(struct joiner *j, const struct slot *slot)
{
    if (!slot->count)
        return;
    struct jfrf_repeats *repeats = &j->like->repeats.items[slot->first];
    *repeats = (struct jfrf_repeats){
        {slot->count, slot->weight}, slot->largest_weight, slot->last_ticks, repeats->offset};
}

JFRF_INLINE bool has_keys(const struct slot *slot, uint64_t key, uint64_t more_key)
{
    return !((slot->keys[0] ^ key) | (slot->keys[1] ^ more_key));
}

__attribute__((noinline)) static void begin_anew(struct joiner *j, struct slot *pair, uint64_t key,
                                                 uint64_t more_key, uint64_t ticks, uint32_t offset)
{
    const bool takes_second = !has_keys(pair, key, more_key) &&
                              (has_keys(pair + 1, key, more_key) || pair[1].first < pair[0].first);
    struct slot *slot = pair + takes_second;
    hand_on(j, slot);
    const uint64_t left = add_first(j, offset) ? ticks_left_in_bucket(j->open, ticks) : 0;
    *slot =
        (struct slot){{key, more_key}, ticks, left, .first = (uint32_t)j->like->firsts.count - 1};
}

/* The hot loop. Each event must have room for a word to be read past its window. */
JFRF_INLINE void join_events(struct joiner *j, const uint32_t *offset, const uint32_t *end,
                             jfrf_varint_extractor *extract)
{
    for (const uint8_t *bytes = j->open->chunk.bytes; offset < end; offset++) {
        __builtin_prefetch(bytes + offset[AHEAD]);
        const uint8_t *event = bytes + *offset;
        const struct layout *l = layout_of(j, event, extract);
        if (!JFRF_LIKELY(l->fits)) {
            add_first(j, *offset);
            continue;
        }
        const uint64_t ticks = extract(jfrf_load_word(event + l->time_at), l->time_mask),
                       weight = extract(jfrf_load_word(event + l->weight_at), l->weight_mask),
                       key = jfrf_load_word(event + l->keys_at) & l->key_masks[0],
                       more_key = jfrf_load_word(event + l->keys_at + 8) & l->key_masks[1];
        struct slot *pair =
            &j->slots[2 * ((key + more_key) * 0x9E3779B97F4A7C15 >> (65 - SLOT_BITS))];
        struct slot *slot = JFRF_LIKELY(has_keys(pair, key, more_key)) ? pair
                            : has_keys(pair + 1, key, more_key)        ? pair + 1
                                                                       : NULL;
        /* Small weights can't overflow. */
        if (JFRF_LIKELY(slot && ticks - slot->ticks < slot->ticks_left && weight <= UINT32_MAX)) {
            slot->count++;
            slot->weight += weight;
            slot->largest_weight = JFRF_MAX(slot->largest_weight, weight);
            slot->last_ticks = JFRF_MAX(slot->last_ticks, ticks);
        } else {
            begin_anew(j, pair, key, more_key, ticks, *offset);
        }
    }
}

#ifdef JFRF_AVX2
JFRF_AVX2 static void join_events_avx2(struct joiner *j, const uint32_t *offset,
                                       const uint32_t *end)
{
    join_events(j, offset, end, jfrf_extract_pext);
}
#endif

static void join_some(struct joiner *j, const uint32_t *offset, const uint32_t *end)
{
#ifdef JFRF_AVX2
    if (jfrf_uses_pext(j->open->chunk.context)) {
        join_events_avx2(j, offset, end);
        return;
    }
#endif
    join_events(j, offset, end, jfrf_extract_portable);
}

/* Gives up once too few are alike. The last events stay as they are, so the others can look ahead:
 * each has at least two bytes. */
static bool join_all(struct joiner *j, const jfrf_ids *events)
{
    enum { AT_ONCE = 4096 };
    _Static_assert(2 * AHEAD >= WINDOW + KEY_WORDS * sizeof(uint64_t), "reads stay in the chunk");
    size_t done = 0;
    for (size_t count; (count = JFRF_MIN(events->count - AHEAD - done, (size_t)AT_ONCE));) {
        join_some(j, events->items + done, events->items + done + count);
        done += count;
        if (j->like->firsts.count * LEAST_REPEATS >= done + FEWEST_EVENTS)
            return false;
    }
    while (done < events->count)
        add_first(j, events->items[done++]);
    for (size_t i = 0; i < JFRF_COUNT(j->slots); i++)
        hand_on(j, &j->slots[i]);
    return true;
}

bool jfrf_join_like_events(struct jfrf_like_events *like, const struct jfrf_sample_source *source)
{
    struct jfrf_chunk *chunk = &source->open->chunk;
    const jfrf_ids *events = &jfrf_contents_of(chunk, source->event)->events;
    const size_t stacks = jfrf_stack_pool(&source->open->resolver.stacks)->pool.count;
    struct plan plan;
    if (events->count < FEWEST_EVENTS || events->count / FEWEST_BY_STACK < stacks ||
        !make_plan(&plan, source))
        return false;
    struct joiner *j = jfrf_allocate(chunk->context, 1, sizeof *j);
    if (!j)
        return false;
    like->firsts.count = like->repeats.count = 0;
    j->like = like;
    j->open = source->open;
    j->plan = plan;
    const bool pays = join_all(j, events);
    jfrf_free(chunk->context, j);
    return pays && !jfrf_stopped(chunk->context);
}
