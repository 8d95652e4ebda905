#include "samples/intake.h"

#include "samples/sample_counts.h"
#include "samples/spread.h"

bool jfrf_has_default_state(const struct jfrf_symbols *symbols,
                            const struct jfrf_sampler_type *sampler, uint32_t fields)
{
    return !sampler->awaits_settings ||
           jfrf_equal(jfrf_field_text(symbols, fields, JFRF_STATE_FIELD), "STATE_DEFAULT");
}

/* The extra second keeps a sampler with one or two samples in the running. */
static int64_t coverage(int64_t first_ns, int64_t last_ns)
{
    return first_ns <= last_ns ? jfrf_clamp((double)last_ns - (double)first_ns + 1e9) : 0;
}

int64_t jfrf_estimate_coverage(struct jfrf_open_chunk *open, const struct jfrf_type *event)
{
    enum { STEPS = 128 };
    const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, event)->events;
    const size_t steps = JFRF_MIN(offsets->count, (size_t)STEPS);
    int64_t first = INT64_MAX, last = INT64_MIN;
    for (size_t step = 0; step <= steps; step++) {
        uint32_t offset = offsets->items[(uint64_t)(offsets->count - 1) * step / steps];
        int64_t time = jfrf_ns_of(open, jfrf_event_value(&open->chunk, event, offset), "startTime");
        first = JFRF_MIN(first, time);
        last = JFRF_MAX(last, time);
    }
    return coverage(first, last);
}

static void start(struct jfrf_intake *in)
{
    in->joins_groups = false;
    in->bucket = 0;
    for (size_t i = 0; i < JFRF_COUNT(in->parts); i++) {
        in->parts[i].groups.count = in->parts[i].durations.count = 0;
        in->parts[i].sums = (struct jfrf_intake_sums){.first_ns = INT64_MAX, .last_ns = INT64_MIN};
    }
}

static bool size_recent_groups(struct jfrf_context *context, struct jfrf_intake *in, size_t events)
{
    size_t size = 256;
    while (size < events / 64)
        size *= 2;
    in->recent_groups.count = 0;
    return JFRF_EXTEND(context, in->recent_groups, size);
}

/* Joins a sample to a recent group if it can. Where few samples are alike, an exact index of the
 * groups would cost more in cache misses than the groups that it saves. */
JFRF_INLINE void add_to_group(struct jfrf_context *context, struct jfrf_intake *in,
                              jfrf_group_list *groups, const struct jfrf_read_sample *s,
                              int64_t bucket)
{
    if (in->joins_groups) {
        uint64_t hash =
            ((uint64_t)s->stack << 32 ^ s->thread ^ (uint64_t)s->fields << 16) * 0x9E3779B97F4A7C15;
        uint32_t *recent =
            &in->recent_groups.items[hash >> (__builtin_clzll(in->recent_groups.count) + 1)];
        struct jfrf_group *group = *recent < groups->count ? &groups->items[*recent] : NULL;
        if (group && group->key.stack == s->stack && group->key.thread == s->thread &&
            group->key.bucket == bucket && group->key.fields == s->fields) {
            jfrf_amount_add(&group->amount, s->amount);
            return;
        }
        *recent = (uint32_t)groups->count;
    }
    (void)JFRF_PUSH(context, *groups,
                    (struct jfrf_group){{bucket, s->stack, s->thread, s->fields, 0}, s->amount});
}

/* Groups a sample's part in each bucket but its last. One that is longer than any timeline takes
 * steps of several buckets, which the timeline's will be at least as wide as. */
static void spread(struct jfrf_open_chunk *open, struct jfrf_intake *in, jfrf_group_list *groups,
                   struct jfrf_read_sample *s)
{
    enum { COST = 4 /* of a group, to the chunk's budget */ };
    const int64_t interval = open->request->interval_ns;
    const int64_t first = jfrf_floor_divide(s->time_ns, interval),
                  last = jfrf_floor_divide(jfrf_sample_end_ns(s) - 1, interval);
    unsigned doublings = 0;
    while ((last >> doublings) - (first >> doublings) > 2 * JFRF_MOST_BUCKETS)
        doublings++;
    for (int64_t bucket = first;
         bucket >> doublings < last >> doublings &&
         jfrf_chunk_spend(&open->chunk, open->chunk.bytes + s->offset, COST);) {
        int64_t next = (bucket | ((INT64_C(1) << doublings) - 1)) + 1;
        struct jfrf_read_sample part = jfrf_split_sample(s, next * interval);
        if (part.amount.weight || part.amount.count)
            add_to_group(open->chunk.context, in, groups, &part, bucket);
        bucket = next;
    }
}

JFRF_INLINE void group_sample(struct jfrf_open_chunk *open, struct jfrf_intake *in,
                              jfrf_group_list *groups, struct jfrf_read_sample *s)
{
    const int64_t interval = open->request->interval_ns;
    if (s->length_ns) {
        spread(open, in, groups, s);
        if (!s->amount.weight && !s->amount.count)
            return;
    }
    if ((uint64_t)s->time_ns - (uint64_t)in->bucket * (uint64_t)interval >= (uint64_t)interval)
        in->bucket = jfrf_floor_divide(s->time_ns, interval); /* dividing is slow */
    add_to_group(open->chunk.context, in, groups, s, in->bucket);
}

/* Clips the sample to the time filter, and tells whether anything is left. */
JFRF_INLINE bool add_to_sums(struct jfrf_intake_sums *sums, struct jfrf_window window,
                             struct jfrf_read_sample *s)
{
    /* Totals are found by subtraction, so the sum must not saturate. */
    s->amount.weight = JFRF_MIN(s->amount.weight, JFRF_MOST_WEIGHT - sums->all.weight);
    sums->all.count += s->amount.count;
    sums->all.weight += s->amount.weight;
    if (!jfrf_clip_sample(s, window))
        return false;
    sums->in_window.count += s->amount.count;
    sums->in_window.weight += s->amount.weight;
    sums->first_ns = JFRF_MIN(sums->first_ns, s->time_ns);
    sums->last_ns = JFRF_MAX(sums->last_ns, s->time_ns);
    return true;
}

static struct jfrf_timed_sample timed_sample_of(const struct jfrf_read_sample *s)
{
    return (struct jfrf_timed_sample){
        {{s->time_ns, s->stack, s->thread, s->fields, 0}, s->amount}, s->length_ns, .period = 1};
}

/* Weights up to 1 have part 0, up to 2 part 1, up to 4 part 2, and so on. */
static size_t part_by_weight(uint64_t weight)
{
    return weight > 1 ? 64 - (size_t)__builtin_clzll(weight - 1) : 0;
}

void jfrf_take_in_all(struct jfrf_intake *in, const struct jfrf_sample_source *source,
                      const struct jfrf_corrections *corrections)
{
    struct jfrf_open_chunk *open = source->open;
    struct jfrf_context *context = open->chunk.context;
    const size_t events = jfrf_contents_of(&open->chunk, source->event)->events.count;
    const bool parts_by_weight = source->is_estimated && source->sampler->least_weight;
    const bool keeps_ticks = open->request->keeps_ticks;
    start(in);
    for (size_t i = 0; keeps_ticks && i < JFRF_COUNT(in->parts); i++)
        jfrf_timed_release(context, &in->parts[i].timed);
    in->joins_groups = events > 2 * jfrf_stack_pool(&open->resolver.stacks)->pool.count &&
                       jfrf_takes_short_ways(context);
    if (!(in->joins_groups ? size_recent_groups(context, in, events)
                           : JFRF_RESERVE(context, in->parts[0].groups, events)))
        return;
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, NULL, JFRF_ALL_KEYS);
    uint32_t fields = JFRF_NONE;
    struct jfrf_intake_part *part = in->parts;
    for (size_t count; (count = jfrf_read_corrected(&r, corrections));) {
        for (struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            if (parts_by_weight)
                part = &in->parts[part_by_weight(s->amount.weight)];
            else if (s->fields != fields)
                part = &in->parts[!jfrf_has_default_state(open->symbols, source->sampler,
                                                          fields = s->fields)];
            if (s->repeats) {
                jfrf_amount_add(&s->amount, s->repeats->amount);
                part->sums.last_ns =
                    JFRF_MAX(part->sums.last_ns,
                             jfrf_ticks_to_epoch_ns(&open->chunk, s->repeats->last_ticks));
            }
            if (!add_to_sums(&part->sums, open->window, s))
                continue;
            if (keeps_ticks)
                jfrf_timed_add(context, &part->timed, timed_sample_of(s), JFRF_FINEST_TICK_NS);
            if (r.duration && s->amount.count)
                (void)JFRF_PUSH(
                    context, part->durations,
                    (struct jfrf_event_duration){s->duration_ns, s->stack, s->thread, s->fields});
            group_sample(open, in, &part->groups, s);
        }
    }
    jfrf_sample_reader_release(&r);
    for (part = in->parts; part < in->parts + JFRF_COUNT(in->parts); part++)
        part->covered_ns = coverage(part->sums.first_ns, part->sums.last_ns);
}

static void list_weights(struct jfrf_intake *in, const struct jfrf_sample_source *source,
                         const struct jfrf_corrections *corrections)
{
    struct jfrf_thinning *t = &in->thinning;
    const struct jfrf_window window = source->open->window;
    struct jfrf_intake_sums sums = in->parts[0].sums; /* a copy can stay in registers */
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, NULL, JFRF_NO_KEYS);
    uint32_t *offsets = t->offsets.items;
    uint64_t *weights = t->weights.items;
    size_t listed = 0;
    for (size_t count; (count = jfrf_read_corrected(&r, corrections));) {
        for (struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            bool is_in_window = add_to_sums(&sums, window, s);
            offsets[listed] = s->offset;
            weights[listed] = s->amount.weight;
            listed += is_in_window;
        }
    }
    jfrf_sample_reader_release(&r);
    t->offsets.count = t->weights.count = listed;
    in->parts[0].sums = sums;
}

/* A short way, where all events count and one field as it stands is their weight. */
static bool list_plain_weights(struct jfrf_intake *in, const struct jfrf_sample_source *source,
                               const struct jfrf_corrections *corrections)
{
    const struct jfrf_sampler_type *sampler = source->sampler;
    const struct jfrf_field *field = jfrf_field_named(source->event, sampler->weight_field);
    struct jfrf_chunk *chunk = &source->open->chunk;
    if (!jfrf_takes_short_ways(chunk->context) || jfrf_request_has_window(source->open->request) ||
        !jfrf_field_is_plain(field, JFRF_LONG) || field->time_unit || sampler->factor_field ||
        sampler->period || corrections->has_older_snapshots)
        return false;
    struct jfrf_event_rows rows = {.chunk = chunk, .type = source->event};
    jfrf_event_rows_need(&rows, field);
    jfrf_event_rows_start(&rows, &jfrf_contents_of(chunk, source->event)->events);
    const struct jfrf_first_weight *first = corrections->first_weights.items;
    size_t firsts_left = corrections->first_weights.count;
    uint32_t *offsets = in->thinning.offsets.items;
    uint64_t *weights = in->thinning.weights.items;
    jfrf_amount all = {0};
    while (jfrf_event_rows_next(&rows)) {
        const uint64_t *column = jfrf_column_of(&rows, field);
        for (size_t i = 0, count = rows.count, width = rows.width; i < count; i++) {
            uint64_t weight = (uint64_t)JFRF_MAX((int64_t)column[i * width], 0);
            if (firsts_left && first->offset == rows.offsets[i])
                weight = first++->weight, firsts_left--;
            offsets[all.count] = rows.offsets[i];
            all.weight += weights[all.count++] = JFRF_MIN(weight, JFRF_MOST_WEIGHT - all.weight);
        }
    }
    jfrf_event_rows_release(&rows);
    in->thinning.offsets.count = in->thinning.weights.count = (size_t)all.count;
    in->parts[0].sums.all = in->parts[0].sums.in_window = all;
    return true;
}

static void group_picks(struct jfrf_intake *in, const struct jfrf_sample_source *source,
                        const struct jfrf_corrections *corrections)
{
    const struct jfrf_thinning *t = &in->thinning;
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, &t->offsets, JFRF_ALL_KEYS);
    size_t pick = 0;
    for (size_t count; (count = jfrf_read_corrected(&r, corrections));) {
        for (struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            while (t->offsets.items[pick] != s->offset)
                pick++;
            jfrf_clip_sample(s, source->open->window);
            s->amount = t->amounts[pick];
            group_sample(source->open, in, &in->parts[0].groups, s);
        }
    }
    jfrf_sample_reader_release(&r);
}

void jfrf_take_in_thinned(struct jfrf_intake *in, const struct jfrf_sample_source *source,
                          const struct jfrf_corrections *corrections, double rival_weight)
{
    struct jfrf_context *context = source->open->chunk.context;
    struct jfrf_thinning *t = &in->thinning;
    const size_t events = jfrf_contents_of(&source->open->chunk, source->event)->events.count;
    start(in);
    if (!JFRF_RESERVE(context, t->offsets, events) || !JFRF_RESERVE(context, t->weights, events))
        return;
    if (!list_plain_weights(in, source, corrections))
        list_weights(in, source, corrections);
    in->parts[0].covered_ns = jfrf_request_has_window(source->open->request)
                                  ? coverage(in->parts[0].sums.first_ns, in->parts[0].sums.last_ns)
                                  : jfrf_estimate_coverage(source->open, source->event);
    if (!t->offsets.count)
        return;
    /* Each pick costs a stack, so they go by what the sampler adds to its measure. */
    const jfrf_amount total = in->parts[0].sums.in_window;
    double share = ((double)total.weight + 1) / ((double)total.weight + 1 + rival_weight);
    jfrf_thin(t, total,
              JFRF_FEWEST_PICKS + (size_t)((JFRF_MOST_PICKS - JFRF_FEWEST_PICKS) * share));
    group_picks(in, source, corrections);
}

void jfrf_intake_release(struct jfrf_context *context, struct jfrf_intake *in)
{
    for (size_t i = 0; i < JFRF_COUNT(in->parts); i++) {
        JFRF_RELEASE(context, in->parts[i].groups);
        jfrf_timed_release(context, &in->parts[i].timed);
        JFRF_RELEASE(context, in->parts[i].durations);
    }
    JFRF_RELEASE(context, in->recent_groups);
    jfrf_thinning_release(context, &in->thinning);
}
