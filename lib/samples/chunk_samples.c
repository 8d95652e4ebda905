#include "samples/chunk_samples.h"

#include "format/stacks/order.h"
#include "frames/resolve_stacks.h"

/* What is gathered for one of a chunk's samplers while its events are read. */
struct intake {
    jfrf_group_list *groups;
    jfrf_amount all, outside_window;
    int64_t first_ns, last_ns;
    int64_t bucket;    /* the last sample's */
    bool joins_groups; /* not worth trying where most samples have a stack of their own */
    bool is_thinned;
};

const struct jfrf_type *jfrf_events_of_sampler(const struct jfrf_open_chunk *open,
                                               const struct jfrf_sampler_type *sampler)
{
    const char *name = sampler->kind == JFRF_PROFILE_EVENT ? open->request->event : sampler->event;
    const struct jfrf_type *event =
        name && *name ? jfrf_type_named(&open->chunk.types, name) : NULL;
    bool has_any = jfrf_contents_of(&open->chunk, event)->events.count;
    return has_any && jfrf_sampler_for(open, event) == sampler ? event : NULL;
}

bool jfrf_has_default_state(const struct jfrf_symbols *symbols,
                            const struct jfrf_sampler_type *sampler, uint32_t fields)
{
    return !sampler->awaits_settings ||
           jfrf_equal(jfrf_field_text(symbols, fields, JFRF_STATE_FIELD), "STATE_DEFAULT");
}

static size_t stack_count(const struct jfrf_chunk_counter *c)
{
    return jfrf_stack_pool(&c->open->resolver.stacks)->pool.count;
}

static bool size_recent_groups(struct jfrf_chunk_counter *c, size_t events)
{
    size_t size = 256;
    while (size < events / 64)
        size *= 2;
    c->recent_groups.count = 0;
    return JFRF_EXTEND(c->open->chunk.context, c->recent_groups, size);
}

JFRF_INLINE bool add_group(struct jfrf_chunk_counter *c, jfrf_group_list *groups,
                           const struct jfrf_read_sample *s, int64_t bucket)
{
    return JFRF_PUSH(c->open->chunk.context, *groups,
                     (struct jfrf_group){{bucket, s->stack, s->thread, s->fields, 0}, s->amount});
}

/* Joins a sample to a recent group if it can. Where few samples are alike, an exact index of the
 * groups would cost more in cache misses than the groups that it saves. */
JFRF_INLINE void join_group(struct jfrf_chunk_counter *c, jfrf_group_list *groups,
                            const struct jfrf_read_sample *s, int64_t bucket)
{
    uint64_t hash =
        ((uint64_t)s->stack << 32 ^ s->thread ^ (uint64_t)s->fields << 16) * 0x9E3779B97F4A7C15;
    uint32_t *recent =
        &c->recent_groups.items[hash >> (__builtin_clzll(c->recent_groups.count) + 1)];
    struct jfrf_group *group = *recent < groups->count ? &groups->items[*recent] : NULL;
    if (group && group->key.stack == s->stack && group->key.thread == s->thread &&
        group->key.bucket == bucket && group->key.fields == s->fields)
        jfrf_amount_add(&group->amount, s->amount);
    else if (add_group(c, groups, s, bucket))
        *recent = (uint32_t)groups->count - 1;
}

JFRF_INLINE void group_sample(struct jfrf_chunk_counter *c, struct intake *intake,
                              const struct jfrf_read_sample *sample)
{
    int64_t interval = c->open->request->interval_ns;
    if ((uint64_t)sample->time_ns - (uint64_t)intake->bucket * (uint64_t)interval >=
        (uint64_t)interval)
        intake->bucket = jfrf_floor_divide(sample->time_ns, interval); /* dividing is slow */
    if (intake->joins_groups)
        join_group(c, intake->groups, sample, intake->bucket);
    else
        add_group(c, intake->groups, sample, intake->bucket);
}

/* Tells whether the sample is within the time filter. */
JFRF_INLINE bool take_in(struct intake *intake, struct jfrf_window window,
                         const struct jfrf_read_sample *sample)
{
    jfrf_amount_add(&intake->all, sample->amount);
    if (!jfrf_window_holds(window, sample->time_ns)) {
        jfrf_amount_add(&intake->outside_window, sample->amount);
        return false;
    }
    intake->first_ns = JFRF_MIN(intake->first_ns, sample->time_ns);
    intake->last_ns = JFRF_MAX(intake->last_ns, sample->time_ns);
    return true;
}

static void read_all(struct jfrf_chunk_counter *c, const struct jfrf_type *event,
                     const struct jfrf_sampler_type *sampler, struct intake *intakes)
{
    struct jfrf_context *context = c->open->chunk.context;
    size_t events = jfrf_contents_of(&c->open->chunk, event)->events.count;
    intakes[0].joins_groups = intakes[1].joins_groups =
        events > 2 * stack_count(c) && jfrf_takes_short_ways(context);
    if (!(intakes[0].joins_groups ? size_recent_groups(c, events)
                                  : JFRF_RESERVE(context, c->groups[0], events)))
        return;
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, c->open, event, NULL, true);
    uint32_t fields = JFRF_NONE;
    struct intake *intake = intakes;
    for (size_t count; (count = jfrf_read_samples(&r));) {
        for (const struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            if (s->fields != fields)
                intake = &intakes[!jfrf_has_default_state(c->open->symbols, sampler,
                                                          fields = s->fields)];
            if (take_in(intake, c->open->window, s))
                group_sample(c, intake, s);
        }
    }
    jfrf_sample_reader_release(&r);
}

static void list_weights(struct jfrf_chunk_counter *c, const struct jfrf_type *event,
                         struct intake *intake)
{
    struct jfrf_thinning *t = &c->thinning;
    const struct jfrf_window window = c->open->window;
    struct intake sums = *intake; /* a copy can stay in registers */
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, c->open, event, NULL, false);
    uint32_t *offsets = t->offsets.items;
    uint64_t *weights = t->weights.items;
    size_t listed = 0;
    for (size_t count; (count = jfrf_read_samples(&r));) {
        for (const struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            offsets[listed] = s->offset;
            weights[listed] = s->amount.weight;
            listed += take_in(&sums, window, s);
        }
    }
    jfrf_sample_reader_release(&r);
    t->offsets.count = t->weights.count = listed;
    *intake = sums;
}

static jfrf_amount within_window(const struct intake *intake)
{
    return (jfrf_amount){intake->all.count - intake->outside_window.count,
                         intake->all.weight - intake->outside_window.weight};
}

/* Each pick costs a stack, so a sampler gets them by what it will probably add to its measure. */
static size_t picks_for(const struct jfrf_sampler_type *type, uint64_t weight,
                        const jfrf_chunk_samplers *earlier)
{
    double whole = (double)weight + 1;
    JFRF_EACH(other, *earlier) {
        if (other->type->kind == type->kind && other->type->rank < type->rank)
            return JFRF_FEWEST_PICKS;
        whole += other->type->kind == type->kind ? (double)other->weight : 0;
    }
    return JFRF_FEWEST_PICKS +
           (size_t)((JFRF_MOST_PICKS - JFRF_FEWEST_PICKS) * ((double)weight + 1) / whole);
}

static void read_thinned(struct jfrf_chunk_counter *c, const struct jfrf_type *event,
                         const struct jfrf_sampler_type *type, const jfrf_chunk_samplers *earlier,
                         struct intake *intake)
{
    struct jfrf_context *context = c->open->chunk.context;
    struct jfrf_thinning *t = &c->thinning;
    size_t events = jfrf_contents_of(&c->open->chunk, event)->events.count;
    if (!JFRF_RESERVE(context, t->offsets, events) || !JFRF_RESERVE(context, t->weights, events))
        return;
    list_weights(c, event, intake);
    if (!t->offsets.count)
        return;
    jfrf_amount total = within_window(intake);
    jfrf_thin(t, total, picks_for(type, total.weight, earlier));
    intake->is_thinned = true;

    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, c->open, event, &t->offsets, true);
    size_t pick = 0;
    for (size_t count; (count = jfrf_read_samples(&r));) {
        for (struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            while (t->offsets.items[pick] != s->offset)
                pick++;
            s->amount = t->amounts[pick];
            group_sample(c, intake, s);
        }
    }
    jfrf_sample_reader_release(&r);
}

/* Totals must stay exact, so no sample's stack, thread or state may decide whether it counts. */
static bool may_thin(const struct jfrf_chunk_counter *c, const struct jfrf_type *event,
                     const struct jfrf_sampler_type *type, struct jfrf_keep keep,
                     const jfrf_chunk_samplers *earlier)
{
    const uint64_t own = jfrf_contents_of(&c->open->chunk, event)->events.count;
    uint64_t of_kind = own;
    JFRF_EACH(other, *earlier)
        of_kind += other->type->kind == type->kind ? other->events : 0;
    return !keep.methods && !keep.dimensions && !jfrf_request_selects(c->open->request) &&
           !type->repeated_from && !type->awaits_settings && own > JFRF_MOST_PICKS &&
           of_kind > JFRF_MOST_UNTHINNED;
}

static enum jfrf_sample_states states_of(struct jfrf_chunk_counter *c,
                                         const jfrf_group_list *groups)
{
    JFRF_EACH(group, *groups)
        if (jfrf_filters_is_waiting(&c->counter.filters, group->key.fields))
            return JFRF_SOME_WAITING;
    return JFRF_RUNNING_STATES;
}

static void load_stacks(void *resolver, const uint32_t *positions, size_t count,
                        struct jfrf_stack_run *run)
{
    jfrf_resolve_stacks(resolver, positions, count, run);
}

static void arrange_stacks(void *resolver, jfrf_ids *positions)
{
    jfrf_stacks_arrange(&((struct jfrf_resolver *)resolver)->stacks, positions);
}

static void count_intake(struct jfrf_chunk_counter *c, const struct intake *intake,
                         struct jfrf_keep keep, const jfrf_stats *stats,
                         struct jfrf_chunk_sampler *sampler)
{
    struct jfrf_open_chunk *open = c->open;
    sampler->is_counted = true;
    sampler->events = intake->all.count;
    sampler->weight = within_window(intake).weight;
    /* The extra second keeps a sampler with one or two samples in the running. */
    if (intake->groups->count)
        sampler->covered_ns = jfrf_clamp((double)intake->last_ns - (double)intake->first_ns + 1e9);
    struct jfrf_batch batch = {
        intake->groups,
        {stack_count(c), &open->resolver, load_stacks, arrange_stacks},
        {.interval_ms = open->request->interval_ns / JFRF_MILLISECOND},
        keep,
        jfrf_repeated_from(sampler),
        intake->outside_window,
        .may_be_wall_clock =
            sampler->states != JFRF_DEFAULT_STATE ||
            jfrf_sampler_by_settings(sampler->type, sampler->states, stats)->kind ==
                JFRF_PROFILE_WALL,
        .is_thinned = intake->is_thinned,
    };
    jfrf_stack_forget(&open->resolver.stacks);
    jfrf_count_batch(&c->counter, &batch, &sampler->counted);
}

static void count_sampler(struct jfrf_chunk_counter *c, const struct jfrf_type *event,
                          struct jfrf_chunk_sampler sampler, struct jfrf_keep keep,
                          const jfrf_stats *stats, jfrf_chunk_samplers *samplers)
{
    struct intake intakes[2];
    for (size_t i = 0; i < 2; i++) {
        c->groups[i].count = 0;
        intakes[i] = (struct intake){&c->groups[i], .first_ns = INT64_MAX, .last_ns = INT64_MIN};
    }
    if (may_thin(c, event, sampler.type, keep, samplers))
        read_thinned(c, event, sampler.type, samplers, intakes);
    else
        read_all(c, event, sampler.type, intakes);
    if (2 * (c->groups[0].count + c->groups[1].count) > stack_count(c))
        jfrf_resolve_all_methods(&c->open->resolver);
    for (size_t i = 0; i < 2; i++) {
        sampler.states = i ? states_of(c, intakes[i].groups) : JFRF_DEFAULT_STATE;
        if (intakes[i].all.count && JFRF_PUSH(c->open->chunk.context, *samplers, sampler))
            count_intake(c, &intakes[i], keep, stats, &samplers->items[samplers->count - 1]);
    }
}

/* `has_better` says that the chunk has a more useful kind, which rules this one out as the default.
 */
static void add_sampler(struct jfrf_chunk_counter *c, const struct jfrf_sampler_type *type,
                        bool has_better, const jfrf_stats *stats, jfrf_chunk_samplers *samplers)
{
    const struct jfrf_request *request = c->open->request;
    const struct jfrf_type *event = jfrf_events_of_sampler(c->open, type);
    if (!event)
        return;
    struct jfrf_chunk_sampler sampler = {type, .is_profiler = c->open->is_profiler};
    if (request->event)
        sampler.may_be_main = sampler.is_by_event = jfrf_equal(request->event, event->name);
    else if (request->profile)
        sampler.may_be_main = request->profile == type->kind ||
                              (request->profile == JFRF_PROFILE_WALL && type->awaits_settings);
    else
        sampler.may_be_main = !has_better;
    struct jfrf_keep keep = jfrf_request_keep(request, type->kind, sampler.may_be_main);
    if (keep.digest) {
        count_sampler(c, event, sampler, keep, stats, samplers);
    } else {
        sampler.events = jfrf_contents_of(&c->open->chunk, event)->events.count;
        (void)JFRF_PUSH(c->open->chunk.context, *samplers, sampler);
    }
}

/* The kind that a sampler has at worst, whatever the settings of earlier chunks turn out to be. */
static size_t worst_rank(const struct jfrf_sampler_type *type)
{
    return jfrf_kind_rank(type->awaits_settings ? JFRF_PROFILE_WALL : type->kind);
}

void jfrf_count_chunk_samples(struct jfrf_chunk_counter *c, struct jfrf_open_chunk *open,
                              const jfrf_stats *stats, jfrf_chunk_samplers *samplers)
{
    c->open = open;
    jfrf_counter_start(&c->counter, open->symbols, open->request);
    for (size_t rank = 0; rank < jfrf_kind_count; rank++) {
        bool has_better = false;
        JFRF_EACH(sampler, *samplers)
            has_better |= worst_rank(sampler->type) < rank;
        for (size_t i = 0; i < jfrf_sampler_type_count; i++)
            if (jfrf_sampler_types[i].kind == jfrf_kinds[rank].kind)
                add_sampler(c, &jfrf_sampler_types[i], has_better, stats, samplers);
    }
}

void jfrf_chunk_counter_release(struct jfrf_context *context, struct jfrf_chunk_counter *c)
{
    jfrf_counter_release(context, &c->counter);
    JFRF_RELEASE(context, c->groups[0]);
    JFRF_RELEASE(context, c->groups[1]);
    JFRF_RELEASE(context, c->recent_groups);
    jfrf_thinning_release(context, &c->thinning);
}

void jfrf_chunk_samplers_release(struct jfrf_context *context, jfrf_chunk_samplers *samplers)
{
    JFRF_EACH(sampler, *samplers)
        jfrf_counted_release(context, &sampler->counted);
    JFRF_RELEASE(context, *samplers);
}
