#include "profile/counter.h"

struct jfrf_counted_stack {
    uint32_t leaf_method;
    uint32_t kept_id; /* among the symbols' stacks, if those are kept */
    uint16_t leaf_type;
    uint8_t work;
    enum { FILTERED_OUT, REPEATED, EMPTY, COUNTED } __attribute__((packed)) fate;
};

/* The cells that differ only in their stacks, which are few. */
struct jfrf_counted_group {
    struct group_key { /* in whole words, to be stored and hashed as such */
        int64_t bucket;
        uint64_t thread : 32, state : 32;
        uint64_t class_name : 32, leaf_method : 32; /* the leaf is 0 unless a book needs it */
        uint64_t leaf_type : 32, work : 32;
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
    jfrf_walk_start(&c->walk, symbols, request);
}

void jfrf_counter_release(struct jfrf_context *context, struct jfrf_counter *c)
{
    jfrf_walk_release(context, &c->walk);
    JFRF_RELEASE(context, c->amounts);
    JFRF_RELEASE(context, c->stacks);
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

bool jfrf_counter_wants_cell(struct jfrf_counter *c, const struct jfrf_cell_key *key)
{
    return jfrf_counter_wants_thread(c, key->thread) &&
           (!c->request->state.count || verdict_on(c, key->state, STATE_JUDGED) & STATE_WANTED);
}

/* The last of `stacks` stands for samples that name none. */
static size_t stack_of(const struct jfrf_counter *c, const struct jfrf_cell *cell)
{
    return JFRF_MIN((size_t)cell->key.stack, c->stacks.count - 1);
}

/* Adds the cells up by stack, and lists the stacks that must be looked at. */
static void gather_stacks(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    const bool wants_all = !jfrf_request_selects(c->request);
    JFRF_EACH(cell, *batch->cells) {
        if (cell + AHEAD < batch->cells->items + batch->cells->count)
            __builtin_prefetch(&c->amounts.items[stack_of(c, cell + AHEAD)]);
        if (wants_all || jfrf_counter_wants_cell(c, &cell->key))
            jfrf_amount_add(&c->amounts.items[stack_of(c, cell)], cell->amount);
        else if (batch->repeated_from) /* it is not even among the unfiltered, if it repeats */
            c->stacks.items[stack_of(c, cell)].fate = REPEATED;
    }
    c->order.count = 0;
    for (uint32_t i = 0; i < batch->stack_count; i++) {
        c->order.items[c->order.count] = i;
        c->order.count += c->amounts.items[i].count || c->stacks.items[i].fate;
    }
    if (batch->arrange_stacks)
        batch->arrange_stacks(batch->user, &c->order);
}

static struct jfrf_counted_stack count_stack(struct jfrf_counter *c, const struct jfrf_batch *batch,
                                             jfrf_amount amount)
{
    struct jfrf_walk *walk = &c->walk;
    if (jfrf_walk_repeats(walk, batch->repeated_from))
        return (struct jfrf_counted_stack){.fate = REPEATED};
    if (!amount.count || !jfrf_walk_is_wanted(walk))
        return (struct jfrf_counted_stack){.fate = FILTERED_OUT};
    if (!walk->depth)
        return (struct jfrf_counted_stack){.fate = EMPTY};

    jfrf_walk_count(walk, amount);
    uint32_t kept_id = 0;
    if (c->request->detail > JFRF_DETAIL_TABLES && batch->is_of_chunk) {
        kept_id = jfrf_walk_list(walk);
    } else if (c->request->detail > JFRF_DETAIL_TABLES) {
        jfrf_walk_frames(walk, &c->frames);
        kept_id = jfrf_add_stack(c->symbols, &c->frames, walk->is_truncated);
    }
    const struct jfrf_level *leaf = jfrf_walk_leaf(walk);
    return (struct jfrf_counted_stack){leaf->frame.method, kept_id, (uint16_t)leaf->frame.type,
                                       (uint8_t)jfrf_work_of_stack(leaf->traits), COUNTED};
}

static void count_stacks(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    struct jfrf_stack_run *run = &c->run;
    for (const uint32_t *next = c->order.items, *end = next + c->order.count; next < end;) {
        run->changes.count = run->frames.count = 0;
        batch->load_stacks(batch->user, next, (size_t)(end - next), run);
        for (size_t i = 0; i < run->changes.count; i++) {
            __builtin_prefetch(&c->amounts.items[next[i]]);
            __builtin_prefetch(&c->stacks.items[next[i]]);
        }
        if (!run->changes.count || !jfrf_walk_prepare(&c->walk, run))
            break;
        JFRF_EACH(change, run->changes) {
            jfrf_walk_on(&c->walk, *change);
            c->stacks.items[*next] = count_stack(c, batch, c->amounts.items[*next]);
            next++;
        }
    }
    jfrf_walk_finish(&c->walk);
    c->stacks.items[batch->stack_count] =
        count_stack(c, batch, c->amounts.items[batch->stack_count]);
}

static void group_cell(struct jfrf_counter *c, const struct jfrf_batch *batch,
                       const struct jfrf_cell *cell, const struct jfrf_counted_stack *stack)
{
    bool needs_leaf = batch->may_be_wall_clock || stack->leaf_type == JFRF_INTERPRETED;
    struct group_key key = {cell->key.bucket,
                            cell->key.thread,
                            cell->key.state,
                            cell->key.class_name,
                            needs_leaf ? stack->leaf_method : 0,
                            stack->leaf_type,
                            stack->work};
    uint32_t id = JFRF_FIND_OR_ADD(c->symbols->context, c->groups, &key);
    if (id != JFRF_NONE)
        jfrf_amount_add(&c->groups.items[id].amount, cell->amount);
}

/* The books that need more of a sample than its stack. */
static void flush_groups(struct jfrf_counter *c, const struct jfrf_batch *batch)
{
    struct jfrf_postings *books = &c->walk.postings;
    JFRF_EACH(group, c->groups) {
        const struct group_key *key = &group->key;
        uint32_t type = key->leaf_type;
        jfrf_post(books, JFRF_THREADS, key->thread, (uint32_t)key->work, type, group->amount);
        jfrf_post(books, JFRF_TIMELINE, 0, key->bucket, type, group->amount);
        if (type == JFRF_INTERPRETED)
            jfrf_post(books, JFRF_INTERPRETED_LEAVES, key->leaf_method, key->bucket, 0,
                      group->amount);
        if (key->class_name)
            jfrf_post(books, JFRF_CLASSES, key->class_name, 0, type, group->amount);
        if (key->state)
            jfrf_post(books, JFRF_STATES, key->state, 0, type, group->amount);
        if (batch->may_be_wall_clock && !(verdict_on(c, key->state, STATE_JUDGED) & STATE_WAITS))
            jfrf_post(books, JFRF_RUNNING, key->leaf_method, 0, type, group->amount);
    }
    jfrf_postings_flush(books);
    JFRF_TABLE_CLEAR(books->context, c->groups);
}

void jfrf_count(struct jfrf_counter *c, const struct jfrf_batch *batch, struct jfrf_tally *tally)
{
    struct jfrf_context *context = c->symbols->context;
    c->amounts.count = c->stacks.count = 0;
    if (!JFRF_EXTEND(context, c->amounts, batch->stack_count + 1) ||
        !JFRF_EXTEND(context, c->stacks, batch->stack_count + 1) ||
        !JFRF_RESERVE(context, c->order, batch->stack_count + 1))
        return;
    c->walk.postings.tally = tally;
    gather_stacks(c, batch);
    size_t expected =
        JFRF_MIN(c->order.count, 2 * c->symbols->methods.count); /* spares regrowing */
    if (!JFRF_RESERVE(context, tally->entries, expected) ||
        !jfrf_index_grow(context, &tally->entries.index, expected))
        return;
    count_stacks(c, batch);

    const bool wants_all = !jfrf_request_selects(c->request);
    jfrf_amount totals[JFRF_UNFILTERED + 1] = {0};
    JFRF_EACH(cell, *batch->cells) {
        const struct jfrf_counted_stack *stack = &c->stacks.items[stack_of(c, cell)];
        if (cell + AHEAD < batch->cells->items + batch->cells->count)
            __builtin_prefetch(&c->stacks.items[stack_of(c, cell + AHEAD)]);
        if (stack->fate != REPEATED)
            jfrf_amount_add(&totals[JFRF_UNFILTERED], cell->amount);
        if (stack->fate < EMPTY || !(wants_all || jfrf_counter_wants_cell(c, &cell->key)))
            continue;
        jfrf_amount_add(&totals[JFRF_ALL], cell->amount);
        if (stack->fate == EMPTY)
            jfrf_amount_add(&totals[JFRF_WITHOUT_STACK], cell->amount);
        else
            group_cell(c, batch, cell, stack);
        if (c->request->detail > JFRF_DETAIL_TABLES) {
            struct jfrf_cell_key key = jfrf_cell_reduce(cell->key, c->request->detail);
            key.stack = stack->kept_id;
            (void)JFRF_PUSH(context, tally->cells, (struct jfrf_cell){key, cell->amount});
        }
    }
    flush_groups(c, batch);
    for (enum jfrf_total total = JFRF_ALL; total <= JFRF_UNFILTERED; total++)
        jfrf_tally_add(context, tally, JFRF_TOTALS, 0, total, 0, totals[total]);
}
