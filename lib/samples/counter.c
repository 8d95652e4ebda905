#include "samples/counter.h"

#include "frames/named_fields.h"

/* The samples that differ only below their leaf frames. There are few such groups, so the tables
 * that need more of a sample than its stack are made from them. */
struct jfrf_leaf_group {
    struct leaf_key { /* in whole words, to be stored and hashed as such */
        int64_t bucket;
        uint64_t thread_name : 32, fields : 32;
        struct jfrf_stack_result result; /* its method is 0 unless a table needs it */
    } key;
    jfrf_amount amount;
};

enum { AHEAD = 16 }; /* groups or stacks, for prefetching */

void jfrf_counter_start(struct jfrf_counter *c, struct jfrf_symbols *symbols,
                        const struct jfrf_request *request)
{
    c->symbols = symbols;
    c->request = request;
    jfrf_filters_start(&c->filters, symbols, request);
    jfrf_stack_totals_start(&c->totals, symbols, request);
    jfrf_stack_shortener_start(&c->shortener, symbols, request);
}

void jfrf_counter_release(struct jfrf_context *context, struct jfrf_counter *c)
{
    jfrf_filters_release(context, &c->filters);
    jfrf_stack_totals_release(context, &c->totals);
    JFRF_TABLE_RELEASE(context, c->counts);
    JFRF_RELEASE(context, c->amounts);
    JFRF_RELEASE(context, c->wanted);
    JFRF_RELEASE(context, c->results);
    JFRF_RELEASE(context, c->listed);
    JFRF_RELEASE(context, c->classes);
    jfrf_stack_editor_release(context, &c->editor);
    jfrf_stack_shortener_release(context, &c->shortener);
    JFRF_TABLE_RELEASE(context, c->leaves);
    JFRF_RELEASE(context, c->order);
    JFRF_RELEASE(context, c->run.changes);
    JFRF_RELEASE(context, c->run.frames);
}

/* The one after the last stack stands for samples that name none. */
JFRF_INLINE size_t stack_of(const struct jfrf_group *group, size_t stack_count)
{
    return JFRF_MIN((size_t)group->key.stack, stack_count);
}

JFRF_INLINE bool passes(struct jfrf_counter *c, const struct jfrf_group *group)
{
    return jfrf_filters_pass(&c->filters, group->key.thread, group->key.fields);
}

static void add_up_by_stack(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    const bool takes_all = !jfrf_request_selects(c->request);
    const size_t stack_count = batch->stacks.count;
    const struct jfrf_group *groups = batch->groups->items;
    jfrf_amount *amounts = c->amounts.items;
    uint64_t *wanted = c->wanted.items;
    const bool needs_all = jfrf_leaves_stacks_out(batch->estimated);
    for (size_t i = 0, count = batch->groups->count; i < count; i++) {
        __builtin_prefetch((const char *)&groups[i] + JFRF_READ_AHEAD);
        __builtin_prefetch(
            &amounts[stack_of(&groups[JFRF_MIN(i + AHEAD, count - 1)], stack_count)]);
        size_t stack = stack_of(&groups[i], stack_count);
        bool is_taken = JFRF_LIKELY(takes_all) || passes(c, &groups[i]);
        if (is_taken)
            jfrf_amount_add(&amounts[stack], groups[i].amount);
        /* Only its stack may tell whether a sample is among the unfiltered. */
        wanted[stack / 64] |= (uint64_t)(is_taken || needs_all) << stack % 64;
    }
    wanted[stack_count / 64] &= ~(UINT64_C(1) << stack_count % 64);
}

static bool list_classes(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    if (!batch->estimated || !batch->estimated->starts_in_constructors)
        return true;
    if (!JFRF_EXTEND(c->symbols->context, c->classes, batch->stacks.count + 1))
        return false;
    JFRF_EACH(group, *batch->groups)
        c->classes.items[stack_of(group, batch->stacks.count)] =
            jfrf_field_at(c->symbols, group->key.fields, JFRF_CLASS_FIELD);
    return true;
}

static void order_stacks(struct jfrf_counter *c, const struct jfrf_stack_source *stacks)
{
    c->order.count = 0;
    for (uint32_t word = 0; word <= stacks->count / 64; word++)
        for (uint64_t *bits = &c->wanted.items[word]; *bits; *bits &= *bits - 1)
            c->order.items[c->order.count++] = 64 * word + (uint32_t)__builtin_ctzll(*bits);
    if (stacks->arrange)
        stacks->arrange(stacks->user, &c->order);
}

/* Where groups are told apart only by their stacks, a stack's amount is its group. */
static void keep_stack(struct jfrf_counter *c, size_t stack, struct jfrf_counted *counted)
{
    uint32_t number = c->results.items[stack].status != JFRF_COUNTED ? 0
                      : c->request->shortens_stacks
                          ? jfrf_list_short_stack(&c->shortener, &c->totals, &counted->stacks)
                          : jfrf_stack_totals_list(&c->totals, &counted->stacks);
    if (c->listed.count)
        c->listed.items[stack] = number;
    else if (c->amounts.items[stack].count)
        (void)JFRF_PUSH(c->symbols->context, counted->groups,
                        (struct jfrf_group){{.stack = number}, c->amounts.items[stack]});
}

static void count_run(struct jfrf_counter *c, const struct jfrf_batch *batch,
                      const uint32_t *stacks, const uint32_t *end, struct jfrf_counted *counted)
{
    const struct jfrf_stack_change *change = c->totals.run->changes.items;
    for (const uint32_t *stack = stacks; stack < stacks + c->run.changes.count; stack++) {
        uint32_t soon = end - stack > AHEAD ? stack[AHEAD] : 0;
        __builtin_prefetch(&c->amounts.items[soon]);
        __builtin_prefetch(&c->results.items[soon]);
        struct jfrf_stack_result result =
            jfrf_stack_totals_count(&c->totals, change++, &c->amounts.items[*stack]);
        enum jfrf_stack_status edited = jfrf_edited_status(&c->editor, (size_t)(stack - stacks));
        result.status = edited == JFRF_COUNTED ? result.status : (uint8_t)edited;
        bool needs_leaf = batch->keep.methods &
                          (batch->may_be_wall_clock | (result.leaf_type == JFRF_INTERPRETED));
        c->results.items[*stack] = result;
        c->results.items[*stack].leaf_method = needs_leaf ? result.leaf_method : 0;
        if (batch->keep.dimensions && jfrf_status_counts(result.status))
            keep_stack(c, *stack, counted);
    }
}

static void count_stacks(struct jfrf_counter *c, const struct jfrf_batch *batch,
                         struct jfrf_counted *counted)
{
    struct jfrf_stack_run *run = &c->run;
    for (const uint32_t *next = c->order.items, *end = next + c->order.count; next < end;
         next += run->changes.count) {
        run->changes.count = run->frames.count = 0;
        batch->stacks.load(batch->stacks.user, next, (size_t)(end - next), run);
        if (!run->changes.count ||
            !jfrf_stack_totals_prepare(
                &c->totals, jfrf_edit_stacks(&c->editor, &c->totals, run, next, c->classes.items)))
            break;
        count_run(c, batch, next, end, counted);
    }
    bool takes_stackless = jfrf_filters_pass_stack(c->request, NULL, 0);
    c->results.items[batch->stacks.count].status =
        takes_stackless ? JFRF_NO_FRAMES : JFRF_FILTERED_OUT;
    if (batch->keep.dimensions && takes_stackless)
        keep_stack(c, batch->stacks.count, counted);
}

/* `recent` is the one that a like group last joined, which is usually this one's too. */
JFRF_INLINE void add_to_leaf(struct jfrf_counter *c, const struct jfrf_group *group,
                             const struct jfrf_stack_result *result, uint32_t *recent)
{
    const uint32_t thread_name = jfrf_thread_name(c->symbols, group->key.thread);
    struct jfrf_leaf_group *leaf = &c->leaves.items[*recent];
    if (!JFRF_LIKELY(memcmp(&leaf->key.result, result, sizeof *result) == 0 &&
                     leaf->key.bucket == group->key.bucket &&
                     leaf->key.thread_name == thread_name &&
                     leaf->key.fields == group->key.fields)) {
        struct leaf_key key = {group->key.bucket, thread_name, group->key.fields, *result};
        uint32_t id = JFRF_FIND_OR_ADD(c->symbols->context, c->leaves, &key);
        *recent = id == JFRF_NONE ? 0 : id;
        leaf = &c->leaves.items[*recent];
    }
    jfrf_amount_add(&leaf->amount, group->amount);
}

static void add_up_by_leaf(struct jfrf_counter *c, const struct jfrf_batch *batch,
                           struct jfrf_counted *counted)
{
    static const struct jfrf_stack_result filtered_out = {.status = JFRF_FILTERED_OUT};
    uint32_t recent[1024] = {0};
    if (JFRF_FIND_OR_ADD(c->symbols->context, c->leaves, &(struct leaf_key){0}) == JFRF_NONE)
        return;
    const bool takes_all = !jfrf_request_selects(c->request), keeps_groups = c->listed.count;
    const size_t stack_count = batch->stacks.count;
    const struct jfrf_group *group = batch->groups->items;
    for (size_t left = batch->groups->count; left; left--, group++) {
        __builtin_prefetch((const char *)group + JFRF_READ_AHEAD);
        if (left > AHEAD)
            __builtin_prefetch(&c->results.items[stack_of(group + AHEAD, stack_count)]);
        const struct jfrf_stack_result *result = &c->results.items[stack_of(group, stack_count)];
        if (!JFRF_LIKELY(takes_all) && jfrf_status_counts(result->status) && !passes(c, group))
            result = &filtered_out;
        size_t hash = (group->key.thread + group->key.fields) * 8 + result->leaf_type;
        add_to_leaf(c, group, result, &recent[hash % JFRF_COUNT(recent)]);
        if (keeps_groups && jfrf_status_counts(result->status)) {
            struct jfrf_group kept = {
                jfrf_group_reduce(c->symbols, group->key, batch->keep.dimensions), group->amount};
            kept.key.stack = c->listed.items[stack_of(group, stack_count)];
            (void)JFRF_PUSH(c->symbols->context, counted->groups, kept);
        }
    }
}

static void keep_timed(struct jfrf_counter *c, const struct jfrf_batch *batch,
                       struct jfrf_timed_sample sample, struct jfrf_counted *counted)
{
    const size_t stack = stack_of(&sample.group, batch->stacks.count);
    if (!jfrf_status_counts(c->results.items[stack].status) || !passes(c, &sample.group))
        return;
    sample.group.key.stack = c->listed.items[stack];
    (void)JFRF_PUSH(c->symbols->context, counted->timed, sample);
}

/* Where only their buckets are known, as in a saved profile, those are the ticks. */
static void list_timed(struct jfrf_counter *c, const struct jfrf_batch *batch,
                       struct jfrf_counted *counted)
{
    if (batch->timed) {
        counted->tick_ns = batch->timed->range.tick_ns;
        for (size_t i = 0; i < jfrf_timed_count(batch->timed); i++)
            keep_timed(c, batch, jfrf_timed_at(batch->timed, i), counted);
        return;
    }
    counted->tick_ns = jfrf_bucket_width_ms(batch->axis) * JFRF_MILLISECOND;
    JFRF_EACH(group, *batch->groups) {
        struct jfrf_timed_sample sample = {*group, .period = 1};
        if (__builtin_mul_overflow(group->key.bucket, counted->tick_ns, &sample.group.key.bucket))
            sample.group.key.bucket = group->key.bucket < 0 ? INT64_MIN : INT64_MAX;
        keep_timed(c, batch, sample, counted);
    }
}

/* The row of a sample under `--by field`. */
static uint32_t pair_of(struct jfrf_counter *c, uint32_t fields)
{
    const char *name = c->request->by_field;
    const uint32_t value = jfrf_value_of_field(c->symbols, fields, name);
    return jfrf_add_pair(c->symbols, jfrf_add_name(c->symbols, jfrf_bytes_of(name)),
                         jfrf_interned_at(&c->symbols->names, value));
}

static void count_durations(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    JFRF_EACH(event, *batch->durations) {
        const size_t stack = JFRF_MIN((size_t)event->stack, batch->stacks.count);
        if (jfrf_status_counts(c->results.items[stack].status) &&
            jfrf_filters_pass(&c->filters, event->thread, event->fields))
            jfrf_add_durations(c->symbols->context, &c->counts,
                               jfrf_count_key(JFRF_FIELD_DURATIONS, pair_of(c, event->fields),
                                              jfrf_duration_range(event->ns), 0),
                               (jfrf_amount){1, (uint64_t)event->ns});
    }
}

static void count_leaf(struct jfrf_counter *c, const struct jfrf_batch *batch,
                       const struct leaf_key *key, jfrf_amount amount)
{
    struct jfrf_pending_counts *pending = &c->totals.pending;
    const bool has_stack = key->result.status == JFRF_COUNTED;
    uint32_t type = has_stack ? key->result.leaf_type : JFRF_UNKNOWN,
             method = key->result.leaf_method;
    uint32_t class_name = jfrf_field_at(c->symbols, key->fields, JFRF_CLASS_FIELD);
    uint32_t state = jfrf_field_at(c->symbols, key->fields, JFRF_STATE_FIELD);
    jfrf_pending_add(pending, JFRF_THREADS, key->thread_name, key->result.work, type, amount);
    if (class_name)
        jfrf_pending_add(pending, JFRF_CLASSES, class_name, 0, type, amount);
    if (state)
        jfrf_pending_add(pending, JFRF_STATES, state, 0, type, amount);
    if (c->request->by_field && batch->keep.methods)
        jfrf_pending_add(pending, JFRF_FIELD_VALUES, pair_of(c, key->fields), 0, type, amount);
    if (!has_stack)
        return;
    jfrf_pending_add(pending, JFRF_TIMELINE, 0, key->bucket, type, amount);
    if (type == JFRF_INTERPRETED)
        jfrf_pending_add(pending, JFRF_INTERPRETED_LEAVES, method, key->bucket, 0, amount);
    if (batch->may_be_wall_clock && !jfrf_filters_is_waiting(&c->filters, key->fields))
        jfrf_pending_add(pending, JFRF_RUNNING, method, 0, type, amount);
}

static void count_leaves(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    jfrf_amount totals[JFRF_TOTAL_KINDS] = {
        [JFRF_UNFILTERED] = batch->filtered_out, [JFRF_IDLE_WAITS] = batch->idle};
    JFRF_EACH(leaf, c->leaves) {
        const unsigned status = leaf->key.result.status;
        if (status != JFRF_REPEATED)
            jfrf_amount_add(&totals[status == JFRF_IDLE ? JFRF_IDLE_WAITS : JFRF_UNFILTERED],
                            leaf->amount);
        if (jfrf_status_counts(status))
            jfrf_amount_add(&totals[JFRF_ALL], leaf->amount);
        if (status == JFRF_NO_FRAMES)
            jfrf_amount_add(&totals[JFRF_WITHOUT_STACK], leaf->amount);
        if (jfrf_status_counts(status))
            count_leaf(c, batch, &leaf->key, leaf->amount);
    }
    if (batch->is_thinned)
        totals[JFRF_THINNED] = totals[JFRF_ALL];
    for (enum jfrf_total total = 0; total < JFRF_TOTAL_KINDS; total++)
        jfrf_pending_add(&c->totals.pending, JFRF_TOTALS, 0, total, 0, totals[total]);
    JFRF_TABLE_CLEAR(c->symbols->context, c->leaves);
}

static void zero_stacks(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    c->order.items[c->order.count++] = (uint32_t)batch->stacks.count;
    JFRF_EACH(stack, c->order) {
        c->amounts.items[*stack] = (jfrf_amount){0};
        c->results.items[*stack] = (struct jfrf_stack_result){0};
    }
}

static bool has_any_class(const struct jfrf_counter *c, const jfrf_group_list *groups)
{
    JFRF_EACH(group, *groups)
        if (jfrf_field_at(c->symbols, group->key.fields, JFRF_CLASS_FIELD))
            return true;
    return false;
}

static bool keeps_more_than_stacks(const struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    unsigned others = batch->keep.dimensions & ~(unsigned)JFRF_STACK;
    if (others == JFRF_CLASS_FIELDS && jfrf_takes_short_ways(c->symbols->context))
        return has_any_class(c, batch->groups);
    return others;
}

void jfrf_count_batch(struct jfrf_counter *c, const struct jfrf_batch *batch,
                      struct jfrf_counted *counted)
{
    struct jfrf_context *context = c->symbols->context;
    const size_t stacks = batch->stacks.count + 1;
    counted->axis = batch->axis;
    c->listed.count = 0;
    if (!JFRF_EXTEND(context, c->amounts, stacks) ||
        !JFRF_EXTEND(context, c->wanted, stacks / 64 + 1) ||
        !JFRF_EXTEND(context, c->results, stacks) || !JFRF_RESERVE(context, c->order, stacks) ||
        !list_classes(c, batch) ||
        (keeps_more_than_stacks(c, batch) && !JFRF_EXTEND(context, c->listed, stacks)))
        return;
    jfrf_stack_totals_begin(
        &c->totals,
        (struct jfrf_stack_task){batch->keep.methods,
                                 batch->keep.dimensions && !c->request->shortens_stacks,
                                 !c->request->omits_lines},
        &c->counts);
    jfrf_stack_editor_begin(&c->editor, c->symbols, batch->estimated);
    add_up_by_stack(c, batch);
    order_stacks(c, &batch->stacks);
    count_stacks(c, batch, counted);
    add_up_by_leaf(c, batch, counted);
    if (c->request->keeps_ticks && c->listed.count)
        list_timed(c, batch, counted);
    if (batch->durations && (batch->keep.methods || batch->keep.dimensions))
        count_durations(c, batch);
    count_leaves(c, batch);
    zero_stacks(c, batch);
    counted->has_edited_stacks = c->editor.has_edited;
    jfrf_stack_totals_end(&c->totals, counted);
    JFRF_EACH(count, c->counts)
        if (batch->keep.methods || jfrf_count_layouts[count->key.table].is_in_digest)
            (void)JFRF_PUSH(context, counted->counts, *count);
    JFRF_TABLE_CLEAR(context, c->counts);
}

void jfrf_count_batch_into(struct jfrf_counter *c, const struct jfrf_batch *batch,
                           struct jfrf_sample_counts *samples)
{
    struct jfrf_counted counted = {0};
    struct jfrf_translation same = jfrf_same_symbols(c->symbols);
    jfrf_count_batch(c, batch, &counted);
    jfrf_sample_counts_add(samples, &counted, &same, JFRF_AS_WEIGHED);
    jfrf_counted_release(c->symbols->context, &counted);
}
