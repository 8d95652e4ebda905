#include "samples/counter.h"

/* The cells that differ only in their stacks, which are few. */
struct jfrf_counted_group {
    struct group_key { /* in whole words, to be stored and hashed as such */
        int64_t bucket;
        uint64_t thread : 32, state : 32;
        uint64_t class_name;
        struct jfrf_stack_result outcome; /* its method is 0 unless a book needs it */
    } key;
    jfrf_amount amount;
};

enum { AHEAD = 16 }; /* cells or stacks, for prefetching */

enum verdict {
    THREAD_JUDGED = 1,
    THREAD_WANTED = 2,
    STATE_JUDGED = 4,
    STATE_WANTED = 8,
    STATE_WAITS = 16
};

void jfrf_counter_start(struct jfrf_counter *c, struct jfrf_symbols *symbols,
                        const struct jfrf_request *request)
{
    c->symbols = symbols;
    c->request = request;
    c->names.count = 0;
    jfrf_stack_totals_start(&c->walk, symbols, request);
}

void jfrf_counter_release(struct jfrf_context *context, struct jfrf_counter *c)
{
    jfrf_stack_totals_release(context, &c->walk);
    JFRF_RELEASE(context, c->amounts);
    JFRF_RELEASE(context, c->outcomes);
    JFRF_RELEASE(context, c->kept_ids);
    JFRF_TABLE_RELEASE(context, c->groups);
    JFRF_RELEASE(context, c->names);
    JFRF_RELEASE(context, c->order);
    JFRF_RELEASE(context, c->frames);
    JFRF_RELEASE(context, c->run.changes);
    JFRF_RELEASE(context, c->run.frames);
}

/* Each name is judged once, as a thread or as a state. */
static unsigned verdict_on(struct jfrf_counter *c, uint32_t name, enum verdict judged)
{
    if (!JFRF_EXTEND(c->symbols->context, c->names, (size_t)name + 1))
        return 0;
    uint8_t *verdict = &c->names.items[name];
    if (JFRF_LIKELY(*verdict & judged))
        return *verdict;
    const char *text = jfrf_name_at(c->symbols, name);
    *verdict |= (uint8_t)judged;
    if (judged == THREAD_JUDGED && jfrf_patterns_match(&c->request->thread, text))
        *verdict |= THREAD_WANTED;
    if (judged == STATE_JUDGED && jfrf_state_is_wanted(text, c->request))
        *verdict |= STATE_WANTED;
    if (judged == STATE_JUDGED && jfrf_state_is_waiting(text))
        *verdict |= STATE_WAITS;
    return *verdict;
}

bool jfrf_counter_wants_thread(struct jfrf_counter *c, uint32_t thread)
{
    return !c->request->thread.count || verdict_on(c, thread, THREAD_JUDGED) & THREAD_WANTED;
}

bool jfrf_counter_wants_cell(struct jfrf_counter *c, const struct jfrf_group_key *key)
{
    return jfrf_counter_wants_thread(c, key->thread) &&
           (!c->request->state.count || verdict_on(c, key->state, STATE_JUDGED) & STATE_WANTED);
}

/* The one after the last stack stands for samples that name none. */
JFRF_INLINE size_t stack_of(const struct jfrf_group *cell, size_t stack_count)
{
    return JFRF_MIN((size_t)cell->key.stack, stack_count);
}

/* Adds the cells up by stack, and lists the stacks that must be looked at. Tells whether any cell
 * has a class. */
static bool gather_stacks(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    const bool wants_all = !jfrf_request_selects(c->request);
    const size_t stack_count = batch->stack_count;
    const struct jfrf_group *cells = batch->cells->items;
    jfrf_amount *amounts = c->amounts.items;
    uint32_t classes = 0;
    for (size_t i = 0, count = batch->cells->count; i < count; i++) {
        __builtin_prefetch((const char *)&cells[i] + JFRF_READ_AHEAD);
        __builtin_prefetch(&amounts[stack_of(&cells[JFRF_MIN(i + AHEAD, count - 1)], stack_count)]);
        size_t stack = stack_of(&cells[i], stack_count);
        classes |= cells[i].key.class_name;
        if (JFRF_LIKELY(wants_all) || jfrf_counter_wants_cell(c, &cells[i].key))
            jfrf_amount_add(&amounts[stack], cells[i].amount);
        else if (batch->repeated_from) /* it is not even among the unfiltered, if it repeats */
            c->outcomes.items[stack].fate = JFRF_REPEATED;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < stack_count; i++) {
        c->order.items[count] = i;
        count += (amounts[i].count | c->outcomes.items[i].fate) != 0;
    }
    c->order.count = count;
    if (batch->arrange_stacks)
        batch->arrange_stacks(batch->user, &c->order);
    return classes;
}

static void keep_cell(struct jfrf_counter *c, struct jfrf_group_key key, jfrf_amount amount)
{
    (void)JFRF_PUSH(c->symbols->context, c->walk.postings.tally->cells,
                    (struct jfrf_group){key, amount});
}

/* Where cells are told apart only by their stacks, a stack's amount is its cell. */
static void keep_stack(struct jfrf_counter *c, const struct jfrf_batch *batch, size_t stack)
{
    uint32_t id = 0;
    if (c->outcomes.items[stack].fate == JFRF_COUNTED && batch->is_of_chunk) {
        id = jfrf_stack_totals_list(&c->walk);
    } else if (c->outcomes.items[stack].fate == JFRF_COUNTED) {
        jfrf_stack_totals_frames(&c->walk, &c->frames);
        id = jfrf_add_stack(c->symbols, &c->frames, c->walk.is_truncated);
    }
    if (c->kept_ids.count)
        c->kept_ids.items[stack] = id;
    else if (c->amounts.items[stack].count)
        keep_cell(c, (struct jfrf_group_key){.stack = id}, c->amounts.items[stack]);
}

static void count_run(struct jfrf_counter *c, const struct jfrf_batch *batch,
                      const uint32_t *stacks, const uint32_t *end)
{
    const struct jfrf_stack_change *change = c->run.changes.items;
    for (const uint32_t *stack = stacks; stack < stacks + c->run.changes.count; stack++) {
        uint32_t soon = end - stack > AHEAD ? stack[AHEAD] : 0;
        __builtin_prefetch(&c->amounts.items[soon]);
        __builtin_prefetch(&c->outcomes.items[soon]);
        struct jfrf_stack_result outcome =
            jfrf_stack_totals_count(&c->walk, change++, &c->amounts.items[*stack]);
        bool needs_leaf = batch->may_be_wall_clock | (outcome.leaf_type == JFRF_INTERPRETED);
        c->outcomes.items[*stack] = outcome;
        c->outcomes.items[*stack].leaf_method = needs_leaf ? outcome.leaf_method : 0;
        if (c->request->detail > JFRF_DETAIL_TABLES && outcome.fate >= JFRF_EMPTY)
            keep_stack(c, batch, *stack);
    }
}

static void count_stacks(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    struct jfrf_stack_run *run = &c->run;
    c->walk.repeated_from = batch->repeated_from;
    for (const uint32_t *next = c->order.items, *end = next + c->order.count; next < end;
         next += run->changes.count) {
        run->changes.count = run->frames.count = 0;
        batch->load_stacks(batch->user, next, (size_t)(end - next), run);
        if (!run->changes.count || !jfrf_stack_totals_prepare(&c->walk, run))
            break;
        count_run(c, batch, next, end);
    }
    bool needs_frames = c->request->type.count || c->request->include.count;
    c->outcomes.items[batch->stack_count].fate = needs_frames ? JFRF_FILTERED_OUT : JFRF_EMPTY;
    if (c->request->detail > JFRF_DETAIL_TABLES && !needs_frames)
        keep_stack(c, batch, batch->stack_count);
}

/* `recent` is the group that a like cell last joined, which is usually this one's too. */
JFRF_INLINE void group_cell(struct jfrf_counter *c, const struct jfrf_group *cell,
                            const struct jfrf_stack_result *outcome, uint32_t *recent)
{
    struct jfrf_counted_group *group = &c->groups.items[*recent];
    if (!JFRF_LIKELY(memcmp(&group->key.outcome, outcome, sizeof *outcome) == 0 &&
                     group->key.bucket == cell->key.bucket &&
                     group->key.thread == cell->key.thread && group->key.state == cell->key.state &&
                     group->key.class_name == cell->key.class_name)) {
        struct group_key key = {cell->key.bucket, cell->key.thread, cell->key.state,
                                cell->key.class_name, *outcome};
        uint32_t id = JFRF_FIND_OR_ADD(c->symbols->context, c->groups, &key);
        group = &c->groups.items[ *recent = id == JFRF_NONE ? 0 : id];
    }
    jfrf_amount_add(&group->amount, cell->amount);
}

static void group_cells(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    static const struct jfrf_stack_result unwanted = {.fate = JFRF_FILTERED_OUT};
    uint32_t recent[1024] = {0};
    if (JFRF_FIND_OR_ADD(c->symbols->context, c->groups, &(struct group_key){0}) == JFRF_NONE)
        return;
    const bool wants_all = !jfrf_request_selects(c->request), keeps_cells = c->kept_ids.count;
    const size_t stack_count = batch->stack_count;
    const struct jfrf_group *cell = batch->cells->items;
    for (size_t left = batch->cells->count; left; left--, cell++) {
        __builtin_prefetch((const char *)cell + JFRF_READ_AHEAD);
        if (left > AHEAD)
            __builtin_prefetch(&c->outcomes.items[stack_of(cell + AHEAD, stack_count)]);
        const struct jfrf_stack_result *outcome = &c->outcomes.items[stack_of(cell, stack_count)];
        if (!JFRF_LIKELY(wants_all) && outcome->fate >= JFRF_EMPTY &&
            !jfrf_counter_wants_cell(c, &cell->key))
            outcome = &unwanted;
        size_t hash = (cell->key.thread + cell->key.class_name) * 8 + outcome->leaf_type;
        group_cell(c, cell, outcome, &recent[hash % JFRF_COUNT(recent)]);
        if (keeps_cells && outcome->fate >= JFRF_EMPTY) {
            struct jfrf_group_key key = jfrf_group_reduce(cell->key, c->request->detail);
            key.stack = c->kept_ids.items[stack_of(cell, stack_count)];
            keep_cell(c, key, cell->amount);
        }
    }
}

/* The books that need more of a sample than its stack. */
static void book_group(struct jfrf_counter *c, const struct jfrf_batch *batch,
                       const struct group_key *key, jfrf_amount amount)
{
    struct jfrf_pending_counts *books = &c->walk.postings;
    uint32_t type = key->outcome.leaf_type, method = key->outcome.leaf_method;
    jfrf_pend(books, JFRF_THREADS, key->thread, key->outcome.work, type, amount);
    jfrf_pend(books, JFRF_TIMELINE, 0, key->bucket, type, amount);
    if (type == JFRF_INTERPRETED)
        jfrf_pend(books, JFRF_INTERPRETED_LEAVES, method, key->bucket, 0, amount);
    if (key->class_name)
        jfrf_pend(books, JFRF_CLASSES, (uint32_t)key->class_name, 0, type, amount);
    if (key->state)
        jfrf_pend(books, JFRF_STATES, key->state, 0, type, amount);
    if (batch->may_be_wall_clock && !(verdict_on(c, key->state, STATE_JUDGED) & STATE_WAITS))
        jfrf_pend(books, JFRF_RUNNING, method, 0, type, amount);
}

static void book_groups(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    jfrf_amount totals[JFRF_UNFILTERED + 1] = {[JFRF_UNFILTERED] = batch->filtered_out};
    JFRF_EACH(group, c->groups) {
        const unsigned fate = group->key.outcome.fate;
        if (fate != JFRF_REPEATED)
            jfrf_amount_add(&totals[JFRF_UNFILTERED], group->amount);
        if (fate >= JFRF_EMPTY)
            jfrf_amount_add(&totals[JFRF_ALL], group->amount);
        if (fate == JFRF_EMPTY)
            jfrf_amount_add(&totals[JFRF_WITHOUT_STACK], group->amount);
        if (fate == JFRF_COUNTED)
            book_group(c, batch, &group->key, group->amount);
    }
    for (enum jfrf_total total = JFRF_ALL; total <= JFRF_UNFILTERED; total++)
        jfrf_pend(&c->walk.postings, JFRF_TOTALS, 0, total, 0, totals[total]);
    JFRF_TABLE_CLEAR(c->symbols->context, c->groups);
}

void jfrf_count_batch(struct jfrf_counter *c, const struct jfrf_batch *batch,
                      struct jfrf_sample_counts *tally)
{
    struct jfrf_context *context = c->symbols->context;
    const size_t stacks = batch->stack_count + 1;
    c->amounts.count = c->outcomes.count = c->kept_ids.count = 0;
    if (!JFRF_EXTEND(context, c->amounts, stacks) || !JFRF_EXTEND(context, c->outcomes, stacks) ||
        !JFRF_RESERVE(context, c->order, stacks))
        return;
    c->walk.postings.tally = tally;
    jfrf_detail bare_detail = gather_stacks(c, batch) ? JFRF_DETAIL_TABLES : JFRF_DETAIL_STACKS;
    if (c->request->detail > bare_detail && !JFRF_EXTEND(context, c->kept_ids, stacks))
        return;
    count_stacks(c, batch);
    group_cells(c, batch);
    book_groups(c, batch);
    jfrf_stack_totals_finish(&c->walk);
}
