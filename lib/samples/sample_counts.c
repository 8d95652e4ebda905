#include "samples/sample_counts.h"

#include "samples/durations.h"
#include "samples/outlines.h"

#define KEY(symbol, number)                                                                        \
    {                                                                                              \
        JFRF_##symbol##_COLUMN, JFRF_##number##_COLUMN                                             \
    }

const struct jfrf_count_layout jfrf_count_layouts[JFRF_COUNT_TABLES] = {
    [JFRF_TOTALS] = {KEY(PLAIN, PLAIN), .is_in_digest = true},
    [JFRF_APP_LINES] = {KEY(METHOD, PLAIN), .has_frame_type = true, .is_in_digest = true},
    [JFRF_OUTLINES] = {KEY(PLAIN, PLAIN), .has_frame_type = true, .is_in_digest = true},
    [JFRF_SITES] = {KEY(PLAIN, PLAIN), .has_frame_type = true, .is_in_digest = true},
    [JFRF_THREADS] = {KEY(NAME, PLAIN), .has_frame_type = true, .is_in_digest = true},
    [JFRF_STATES] = {KEY(NAME, PLAIN), .has_frame_type = true, .is_in_digest = true},
    [JFRF_CLASSES] = {KEY(NAME, PLAIN), .has_frame_type = true, .is_in_digest = true},
    [JFRF_TIMELINE] = {KEY(PLAIN, BUCKET), .has_frame_type = true, .is_in_digest = true},
    [JFRF_TYPE_FRAMES] = {KEY(PLAIN, PLAIN), .has_frame_type = true},
    [JFRF_METHOD_SELF] = {KEY(METHOD, PLAIN), .has_frame_type = true},
    [JFRF_METHOD_TOTAL] = {.columns = KEY(METHOD, PLAIN)},
    [JFRF_ROW_SELF] = {KEY(METHOD, PLAIN), .has_frame_type = true},
    [JFRF_ROW_TOTAL] = {.columns = KEY(METHOD, PLAIN)},
    [JFRF_RUNNING] = {KEY(METHOD, PLAIN), .has_frame_type = true},
    [JFRF_INTERPRETED_LEAVES] = {.columns = KEY(METHOD, BUCKET)},
    [JFRF_FAR_BYTECODES] = {.columns = KEY(METHOD, PLAIN)},
    [JFRF_DEPTHS] = {.columns = KEY(PLAIN, PLAIN)},
    [JFRF_FIELD_VALUES] = {KEY(PLAIN, PLAIN), .has_frame_type = true},
    [JFRF_FIELD_DURATIONS] = {KEY(PLAIN, PLAIN), .is_in_digest = true},
    [JFRF_ROWS_BY_NAME] = {KEY(NAME, PLAIN), .has_frame_type = true},
    [JFRF_POOLS] = {KEY(NAME, PLAIN), .has_frame_type = true},
    [JFRF_WORK] = {KEY(NAME, PLAIN), .has_frame_type = true},
};

/* Counts and groups on their way into `to`, whose buckets are at least as wide. */
struct addition {
    struct jfrf_sample_counts *to;
    struct jfrf_translation *translation;
    struct jfrf_time_axis axis;
    struct jfrf_keep keep;
    struct jfrf_weighing weighing;
    const uint32_t *stack_ids; /* by number; NULL if the stacks are interned already */
};

JFRF_INLINE jfrf_amount weighed(const struct addition *a, jfrf_amount amount)
{
    return (jfrf_amount){
        amount.count, a->weighing.each ? jfrf_multiply_weight(amount.count, a->weighing.each)
                                       : jfrf_multiply_weight(amount.weight, a->weighing.period)};
}

JFRF_INLINE uint32_t translate_symbol(struct jfrf_translation *t, const struct jfrf_count_key *key)
{
    switch (key->table) {
    case JFRF_OUTLINES:
    case JFRF_SITES:
        return jfrf_translate_outline(t, key->symbol);
    case JFRF_FIELD_VALUES:
    case JFRF_FIELD_DURATIONS:
        return jfrf_translate_pair(t, key->symbol);
    default:
        return (uint32_t)jfrf_translate_column(t, jfrf_count_layouts[key->table].columns.symbol,
                                               (uint32_t)key->symbol);
    }
}

static void add_counts(const struct addition *a, const struct jfrf_count *counts, size_t size)
{
    struct jfrf_translation *t = a->translation;
    struct jfrf_context *context = t->to->context;
    struct jfrf_pending_counts pending = {.context = context, .target = &a->to->counts};
    for (size_t i = 0; i < size; i++) {
        const struct jfrf_count_key *key = &counts[i].key;
        const struct jfrf_count_layout *layout = &jfrf_count_layouts[key->table];
        if (!a->keep.methods && !layout->is_in_digest)
            continue;
        int64_t number = layout->columns.number == JFRF_BUCKET_COLUMN
                             ? jfrf_rebucket(key->number, a->axis, a->to->axis)
                             : key->number;
        if (key->table == JFRF_TIMELINE)
            (void)JFRF_FIND_OR_ADD(context, a->to->buckets, &number);
        const uint32_t symbol = translate_symbol(t, key);
        if (key->table == JFRF_FIELD_DURATIONS) {
            jfrf_add_durations(context, &a->to->counts,
                               jfrf_count_key(key->table, symbol, number, 0), counts[i].amount);
            continue;
        }
        jfrf_pending_add(&pending, key->table, symbol, number,
                         layout->has_frame_type ? jfrf_translate_type(t, key->type) : key->type,
                         weighed(a, counts[i].amount));
    }
    jfrf_pending_flush(&pending);
}

JFRF_INLINE struct jfrf_group translated(const struct addition *a, struct jfrf_group group)
{
    struct jfrf_translation *t = a->translation;
    struct jfrf_group_key key = {jfrf_rebucket(group.key.bucket, a->axis, a->to->axis),
                                 a->stack_ids ? a->stack_ids[group.key.stack]
                                              : jfrf_translate_stack(t, group.key.stack),
                                 jfrf_translate_thread(t, group.key.thread),
                                 .fields = jfrf_translate_fields(t, group.key.fields)};
    return (struct jfrf_group){jfrf_group_reduce(t->to, key, a->keep.dimensions),
                               weighed(a, group.amount)};
}

static void add_groups(const struct addition *a, const struct jfrf_group *groups, size_t size)
{
    struct jfrf_context *context = a->translation->to->context;
    for (size_t first = 0; a->keep.dimensions && first < size; first += JFRF_MOST_PREFETCHED) {
        struct jfrf_group next[JFRF_MOST_PREFETCHED];
        size_t count = JFRF_MIN(size - first, JFRF_COUNT(next));
        for (size_t i = 0; i < count; i++)
            next[i] = translated(a, groups[first + i]);
        JFRF_PREFETCH_KEYS(context, a->to->groups, next, count);
        for (size_t i = 0; i < count; i++) {
            uint32_t id = JFRF_FIND_OR_ADD(context, a->to->groups, &next[i].key);
            if (id != JFRF_NONE)
                jfrf_amount_add(&a->to->groups.items[id].amount, next[i].amount);
        }
    }
}

static void add_timed(const struct addition *a, struct jfrf_timed_sample sample, int64_t tick_ns)
{
    struct jfrf_translation *t = a->translation;
    struct jfrf_group_key *key = &sample.group.key;
    key->stack = a->stack_ids ? a->stack_ids[key->stack] : jfrf_translate_stack(t, key->stack);
    key->thread = jfrf_translate_thread(t, key->thread);
    key->fields = jfrf_translate_fields(t, key->fields);
    if (a->weighing.each)
        sample.group.amount.weight = sample.group.amount.count;
    sample.period = jfrf_multiply_weight(sample.period,
                                         a->weighing.each ? a->weighing.each : a->weighing.period);
    jfrf_timed_add(t->to->context, &a->to->timed, sample, tick_ns);
}

static void widen(struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols,
                  struct jfrf_time_axis axis)
{
    struct jfrf_translation same = jfrf_same_symbols(symbols);
    struct jfrf_sample_counts wider = {.axis = axis, .timed = samples->timed};
    samples->timed = (struct jfrf_timed_samples){0};
    struct addition a = {&wider, &same, samples->axis, JFRF_KEEP_ALL, .weighing = JFRF_AS_WEIGHED};
    add_counts(&a, samples->counts.items, samples->counts.count);
    add_groups(&a, samples->groups.items, samples->groups.count);
    jfrf_sample_counts_release(symbols->context, samples);
    *samples = wider;
}

static void match_width(const struct addition *a)
{
    if (jfrf_bucket_width_ms(a->to->axis) < jfrf_bucket_width_ms(a->axis))
        widen(a->to, a->translation->to, a->axis);
}

static void bound_buckets(struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols)
{
    if (samples->buckets.count <= JFRF_MOST_BUCKETS)
        return;
    jfrf_buckets buckets = {0};
    JFRF_EACH(bucket, samples->buckets)
        (void)JFRF_PUSH(symbols->context, buckets, bucket->key);
    struct jfrf_time_axis axis = samples->axis;
    axis.doublings += jfrf_doublings_needed(&buckets, JFRF_MOST_BUCKETS);
    JFRF_RELEASE(symbols->context, buckets);
    widen(samples, symbols, axis);
}

void jfrf_sample_counts_add(struct jfrf_sample_counts *to, const struct jfrf_counted *from,
                            struct jfrf_translation *t, struct jfrf_weighing weighing)
{
    jfrf_ids stack_ids = {0};
    jfrf_translate_methods(t, &from->methods);
    if (jfrf_translate_stack_list(t, &from->stacks, &stack_ids)) {
        struct addition a = {to, t, from->axis, JFRF_KEEP_ALL, weighing, stack_ids.items};
        match_width(&a);
        add_counts(&a, from->counts.items, from->counts.count);
        add_groups(&a, from->groups.items, from->groups.count);
        JFRF_EACH(sample, from->timed)
            add_timed(&a, *sample, from->tick_ns);
        bound_buckets(to, t->to);
    }
    JFRF_RELEASE(t->to->context, stack_ids);
}

void jfrf_sample_counts_merge(struct jfrf_sample_counts *to, const struct jfrf_sample_counts *from,
                              struct jfrf_translation *t, struct jfrf_keep keep)
{
    struct addition a = {to, t, from->axis, keep, .weighing = JFRF_AS_WEIGHED};
    match_width(&a);
    add_counts(&a, from->counts.items, from->counts.count);
    add_groups(&a, from->groups.items, from->groups.count);
    for (size_t i = 0; i < jfrf_timed_count(&from->timed); i++)
        add_timed(&a, jfrf_timed_at(&from->timed, i), from->timed.range.tick_ns);
    bound_buckets(to, t->to);
}

void jfrf_sample_counts_move(struct jfrf_sample_counts *to, struct jfrf_sample_counts *from,
                             struct jfrf_symbols *symbols, struct jfrf_keep keep)
{
    struct jfrf_translation same = jfrf_same_symbols(symbols);
    if (to->counts.count) {
        jfrf_sample_counts_merge(to, from, &same, keep);
    } else {
        struct jfrf_sample_counts empty = *to;
        *to = *from;
        *from = empty;
    }
    jfrf_sample_counts_release(symbols->context, from);
}

void jfrf_counted_release(struct jfrf_context *context, struct jfrf_counted *counted)
{
    JFRF_RELEASE(context, counted->counts);
    JFRF_RELEASE(context, counted->groups);
    JFRF_RELEASE(context, counted->timed);
    JFRF_RELEASE(context, counted->stacks.changes);
    JFRF_RELEASE(context, counted->stacks.frames);
    JFRF_RELEASE(context, counted->methods);
}

void jfrf_sample_counts_release(struct jfrf_context *context, struct jfrf_sample_counts *samples)
{
    JFRF_TABLE_RELEASE(context, samples->counts);
    JFRF_TABLE_RELEASE(context, samples->groups);
    jfrf_timed_release(context, &samples->timed);
    JFRF_TABLE_RELEASE(context, samples->buckets);
    samples->axis = (struct jfrf_time_axis){0};
}
