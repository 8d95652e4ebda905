#include "profile/counter.h"

struct jfrf_counted_stack {
    jfrf_amount amount;
    uint32_t leaf_method;
    uint32_t kept_id;   /* among the symbols' stacks, if those are kept */
    uint32_t app_frame; /* the nearest to the leaf, or 0 */
    uint32_t depth : 31, is_truncated : 1;
    uint16_t leaf_type;
    uint8_t work;
    enum { UNUSED, REPEATED, FILTERED_OUT, EMPTY, COUNTED } __attribute__((packed)) fate;
};

/* Small, for the hot loop reads one for every frame of every stack. */
struct jfrf_counted_frame {
    uint32_t method;
    uint16_t type;
    uint16_t traits;
};

enum { HAS_FAR_BYTECODE = JFRF_IS_JVM << 1 }; /* a trait of a frame, not of its method */

/* The cells that differ only in their stacks, which are few. */
struct jfrf_counted_group {
    struct group_key {
        int64_t bucket;
        uint32_t thread, state, class_name;
        uint32_t leaf_method; /* 0 unless a book needs it */
        uint32_t leaf_type, work;
    } key;
    jfrf_amount amount;
};

struct jfrf_counted_method {
    jfrf_amount total;
    uint32_t stamp;
    uint32_t traits;
};

struct jfrf_counted_row {
    struct row_key {
        uint32_t method;
        int32_t line;
    } key;
    jfrf_amount total;
    uint32_t stamp;
};

enum { AHEAD = 16 }; /* cells, for prefetching */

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
    c->scratch.context = symbols->context;
    c->frames.count = c->frame_rows.count = c->types.count = c->methods.count = c->names.count =
        c->stamp = 0;
    JFRF_TABLE_CLEAR(symbols->context, c->rows);
}

void jfrf_counter_release(struct jfrf_context *context, struct jfrf_counter *c)
{
    JFRF_RELEASE(context, c->stacks);
    JFRF_RELEASE(context, c->frames);
    JFRF_RELEASE(context, c->frame_rows);
    JFRF_RELEASE(context, c->types);
    JFRF_RELEASE(context, c->methods);
    JFRF_TABLE_RELEASE(context, c->groups);
    JFRF_TABLE_RELEASE(context, c->rows);
    JFRF_RELEASE(context, c->names);
    JFRF_RELEASE(context, c->stack);
    jfrf_buffer_release(&c->scratch);
}

static bool has_own_rows(const struct jfrf_request *request)
{
    return request->by == JFRF_BY_LINE || request->by == JFRF_BY_CLASS ||
           request->by == JFRF_BY_PACKAGE;
}

static struct row_key row_of(struct jfrf_counter *c, const struct jfrf_frame_key *frame)
{
    if (c->request->by == JFRF_BY_LINE)
        return (struct row_key){frame->method, frame->line};
    struct jfrf_method_key method = *jfrf_method_at(c->symbols, frame->method);
    struct jfrf_span name = jfrf_interned_at(&c->symbols->names, method.class_name);
    if (!name.size) {
        bool is_kernel = jfrf_kind_at(c->symbols, frame->type) == JFRF_KERNEL;
        name = jfrf_span_of(!frame->method ? JFRF_UNKNOWN_NAME
                            : is_kernel    ? "[kernel]"
                                           : "[native]");
    } else if (c->request->by == JFRF_BY_PACKAGE && method.descriptor) {
        const char *dot = strrchr(name.bytes, '.');
        while (dot && dot[1] >= '0' && dot[1] <= '9') /* a raw name's suffix */
            dot = memrchr(name.bytes, '.', (size_t)(dot - name.bytes));
        name = dot ? (struct jfrf_span){name.bytes, (size_t)(dot - name.bytes)}
                   : jfrf_span_of("[default]");
    }
    method = (struct jfrf_method_key){.name = jfrf_add_name(c->symbols, name)};
    return (struct row_key){jfrf_add_method(c->symbols, method), 0};
}

/* Catches up with the frames that loading stacks has interned. */
static bool learn_frames(struct jfrf_counter *c)
{
    struct jfrf_symbols *symbols = c->symbols;
    struct jfrf_context *context = symbols->context;
    while (c->methods.count < symbols->methods.count) {
        uint32_t traits =
            jfrf_method_traits(symbols, (uint32_t)c->methods.count, c->request, &c->scratch);
        if (!JFRF_PUSH(context, c->methods, (struct jfrf_counted_method){.traits = traits}))
            return false;
    }
    while (c->frames.count < symbols->frames.count) {
        const struct jfrf_frame_key *key = jfrf_frame_at(symbols, (uint32_t)c->frames.count);
        unsigned traits = c->methods.items[key->method].traits |
                          (key->bci >= JFRF_HUGE_METHOD ? HAS_FAR_BYTECODE : 0);
        if (has_own_rows(c->request)) {
            struct row_key row = row_of(c, key);
            uint32_t id = JFRF_FIND_OR_ADD(context, c->rows, &row);
            if (id == JFRF_NONE || !JFRF_PUSH(context, c->frame_rows, id))
                return false;
        }
        if (!JFRF_EXTEND(context, c->types, (size_t)key->type + 1) ||
            !JFRF_PUSH(
                context, c->frames,
                (struct jfrf_counted_frame){key->method, (uint16_t)key->type, (uint16_t)traits}))
            return false;
    }
    return true;
}

static bool wants_leaf(const struct jfrf_counter *c, uint32_t frame)
{
    const jfrf_frame_type *type =
        jfrf_type_table_at(&c->symbols->types, jfrf_frame_at(c->symbols, frame)->type);
    JFRF_EACH(wanted, c->request->type)
        if (jfrf_equal(*wanted, type->id) ||
            jfrf_equal(*wanted, jfrf_frame_type_of_kind(type->kind)->id))
            return true;
    return false;
}

bool jfrf_counter_wants_stack(struct jfrf_counter *c, const jfrf_ids *frames)
{
    const struct jfrf_request *request = c->request;
    if (c->frames.count < c->symbols->frames.count && !learn_frames(c))
        return false;
    if (request->type.count && !(frames->count && wants_leaf(c, frames->items[0])))
        return false;
    if (!request->include.count && !request->exclude.count)
        return true;
    unsigned traits = 0;
    JFRF_EACH(frame, *frames)
        traits |= c->frames.items[*frame].traits;
    return !(traits & JFRF_IS_EXCLUDED) && (!request->include.count || traits & JFRF_IS_INCLUDED);
}

bool jfrf_stack_repeats(const struct jfrf_symbols *symbols, const jfrf_ids *frames,
                        const char *repeated_from)
{
    if (!repeated_from || !frames->count)
        return false;
    uint32_t leaf = jfrf_frame_at(symbols, frames->items[0])->method;
    return jfrf_equal(jfrf_name_at(symbols, jfrf_method_at(symbols, leaf)->class_name),
                      repeated_from);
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

/* The hot loop. Returns the stack's traits. */
static unsigned walk_frames(struct jfrf_counter *c, jfrf_amount amount)
{
    const struct jfrf_counted_frame *frames = c->frames.items;
    struct jfrf_counted_method *restrict methods = c->methods.items;
    jfrf_amount *restrict types = c->types.items;
    const jfrf_amount if_first[2] = {{0}, amount}; /* a branch on recursion would often miss */
    const uint32_t stamp = ++c->stamp, *ids = c->stack.items;
    unsigned traits = 0;
    for (size_t i = 0, depth = c->stack.count; i < depth; i++) {
        struct jfrf_counted_frame frame = frames[ids[i]];
        struct jfrf_counted_method *method = &methods[frame.method];
        jfrf_amount_add(&types[frame.type], amount);
        jfrf_amount_add(&method->total, if_first[method->stamp != stamp]);
        method->stamp = stamp;
        traits |= frame.traits;
    }
    return traits;
}

static void count_far_bytecodes(struct jfrf_counter *c, jfrf_amount amount,
                                struct jfrf_tally *tally)
{
    JFRF_EACH(id, c->stack) {
        const struct jfrf_frame_key *frame = jfrf_frame_at(c->symbols, *id);
        if (frame->bci >= JFRF_HUGE_METHOD)
            jfrf_tally_add(c->symbols->context, tally, JFRF_FAR_BYTECODES, frame->method,
                           frame->bci, 0, amount);
    }
}

static void count_rows(struct jfrf_counter *c, const struct jfrf_counted_stack *stack,
                       struct jfrf_tally *tally)
{
    JFRF_EACH(frame, c->stack) {
        struct jfrf_counted_row *row = &c->rows.items[c->frame_rows.items[*frame]];
        if (row->stamp != c->stamp)
            jfrf_amount_add(&row->total, stack->amount);
        row->stamp = c->stamp;
    }
    struct row_key leaf = c->rows.items[c->frame_rows.items[c->stack.items[0]]].key;
    jfrf_tally_add(c->symbols->context, tally, JFRF_ROW_SELF, leaf.method, leaf.line,
                   stack->leaf_type, stack->amount);
}

/* Walks the stack that has just been loaded. */
static void count_stack(struct jfrf_counter *c, struct jfrf_counted_stack *stack, bool is_truncated,
                        struct jfrf_tally *tally)
{
    const struct jfrf_counted_frame *leaf = &c->frames.items[c->stack.items[0]];
    unsigned traits = walk_frames(c, stack->amount);
    stack->leaf_method = leaf->method;
    stack->leaf_type = leaf->type;
    stack->work = (uint8_t)jfrf_work_of_stack(traits);
    stack->depth = c->stack.count & INT32_MAX;
    stack->is_truncated = is_truncated;
    for (const uint32_t *id = c->stack.items; traits & JFRF_IS_APP && !stack->app_frame; id++)
        if (c->frames.items[*id].traits & JFRF_IS_APP)
            stack->app_frame = *id;
    if (traits & HAS_FAR_BYTECODE)
        count_far_bytecodes(c, stack->amount, tally);
    if (has_own_rows(c->request))
        count_rows(c, stack, tally);
    if (c->request->detail > JFRF_DETAIL_TABLES)
        stack->kept_id = jfrf_add_stack(c->symbols, &c->stack, is_truncated);
}

/* The last of `stacks` stands for samples that name none. */
static void count_stacks(struct jfrf_counter *c, const struct jfrf_batch *batch,
                         struct jfrf_tally *tally)
{
    for (uint32_t i = 0; i < c->stacks.count && !jfrf_stopped(c->symbols->context); i++) {
        struct jfrf_counted_stack *stack = &c->stacks.items[i];
        if (stack->fate == UNUSED)
            continue;
        c->stack.count = 0;
        bool is_truncated = i < batch->stack_count && batch->load_stack(batch->user, i, &c->stack);
        stack->fate = jfrf_stack_repeats(c->symbols, &c->stack, batch->repeated_from) ? REPEATED
                      : !stack->amount.count || !jfrf_counter_wants_stack(c, &c->stack)
                          ? FILTERED_OUT
                      : c->stack.count ? COUNTED
                                       : EMPTY;
        if (stack->fate == COUNTED)
            count_stack(c, stack, is_truncated, tally);
    }
}

/* Apart from the walks, so that each loop's tables fit the processor's cache. */
static void flush_stacks(struct jfrf_counter *c, struct jfrf_tally *tally)
{
    struct jfrf_context *context = c->symbols->context;
    JFRF_EACH(stack, c->stacks) {
        if (stack->fate != COUNTED)
            continue;
        const struct jfrf_frame_key *app = jfrf_frame_at(c->symbols, stack->app_frame);
        jfrf_tally_add(context, tally, JFRF_METHOD_SELF, stack->leaf_method, 0, stack->leaf_type,
                       stack->amount);
        jfrf_tally_add(context, tally, JFRF_DEPTHS, 0, stack->depth, stack->is_truncated,
                       stack->amount);
        if (stack->app_frame)
            jfrf_tally_add(context, tally, JFRF_APP_LINES, app->method, app->line, stack->leaf_type,
                           stack->amount);
        if (stack->is_truncated)
            jfrf_tally_add(context, tally, JFRF_TOTALS, 0, JFRF_TRUNCATED_STACKS, 0, stack->amount);
    }
}

/* Moves what the walks added up into the tally. */
static void flush_frames(struct jfrf_counter *c, struct jfrf_tally *tally)
{
    struct jfrf_context *context = c->symbols->context;
    for (uint32_t i = 0; i < c->types.count; i++) {
        if (c->types.items[i].count)
            jfrf_tally_add(context, tally, JFRF_TYPE_FRAMES, 0, 0, i, c->types.items[i]);
        c->types.items[i] = (jfrf_amount){0};
    }
    for (uint32_t i = 0; i < c->methods.count; i++) {
        jfrf_amount *total = &c->methods.items[i].total;
        if (total->count)
            jfrf_tally_add(context, tally, JFRF_METHOD_TOTAL, i, 0, 0, *total);
        *total = (jfrf_amount){0};
    }
    JFRF_EACH(row, c->rows) {
        if (row->total.count)
            jfrf_tally_add(context, tally, JFRF_ROW_TOTAL, row->key.method, row->key.line, 0,
                           row->total);
        row->total = (jfrf_amount){0};
    }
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
static void flush_groups(struct jfrf_counter *c, const struct jfrf_batch *batch,
                         struct jfrf_tally *tally)
{
    struct jfrf_context *context = c->symbols->context;
    JFRF_EACH(group, c->groups) {
        const struct group_key *key = &group->key;
        uint32_t type = key->leaf_type;
        jfrf_tally_add(context, tally, JFRF_THREADS, key->thread, key->work, type, group->amount);
        jfrf_tally_add(context, tally, JFRF_TIMELINE, 0, key->bucket, type, group->amount);
        if (type == JFRF_INTERPRETED)
            jfrf_tally_add(context, tally, JFRF_INTERPRETED_LEAVES, key->leaf_method, key->bucket,
                           0, group->amount);
        if (key->class_name)
            jfrf_tally_add(context, tally, JFRF_CLASSES, key->class_name, 0, type, group->amount);
        if (key->state)
            jfrf_tally_add(context, tally, JFRF_STATES, key->state, 0, type, group->amount);
        if (batch->may_be_wall_clock && !(verdict_on(c, key->state, STATE_JUDGED) & STATE_WAITS))
            jfrf_tally_add(context, tally, JFRF_RUNNING, key->leaf_method, 0, type, group->amount);
    }
    JFRF_TABLE_CLEAR(context, c->groups);
}

static struct jfrf_counted_stack *stack_of(struct jfrf_counter *c, const struct jfrf_cell *cell)
{
    return &c->stacks.items[JFRF_MIN((size_t)cell->key.stack, c->stacks.count - 1)];
}

void jfrf_count(struct jfrf_counter *c, const struct jfrf_batch *batch, struct jfrf_tally *tally)
{
    struct jfrf_context *context = c->symbols->context;
    c->stacks.count = 0;
    if (!JFRF_EXTEND(context, c->stacks, batch->stack_count + 1))
        return;
    JFRF_EACH(cell, *batch->cells) {
        struct jfrf_counted_stack *stack = stack_of(c, cell);
        stack->fate = FILTERED_OUT; /* until it has been looked at */
        if (jfrf_counter_wants_cell(c, &cell->key))
            jfrf_amount_add(&stack->amount, cell->amount);
    }
    count_stacks(c, batch, tally);
    flush_stacks(c, tally);
    flush_frames(c, tally);

    jfrf_amount totals[JFRF_UNFILTERED + 1] = {0};
    JFRF_EACH(cell, *batch->cells) {
        const struct jfrf_counted_stack *stack = stack_of(c, cell);
        if (cell + AHEAD < batch->cells->items + batch->cells->count)
            __builtin_prefetch(stack_of(c, cell + AHEAD));
        if (stack->fate != REPEATED)
            jfrf_amount_add(&totals[JFRF_UNFILTERED], cell->amount);
        if (stack->fate < EMPTY || !jfrf_counter_wants_cell(c, &cell->key))
            continue;
        jfrf_amount_add(&totals[JFRF_ALL], cell->amount);
        if (stack->fate == EMPTY)
            jfrf_amount_add(&totals[JFRF_WITHOUT_STACK], cell->amount);
        else
            group_cell(c, batch, cell, stack);
        if (c->request->detail > JFRF_DETAIL_TABLES) {
            struct jfrf_cell_key key = jfrf_cell_reduce(cell->key, c->request->detail);
            key.stack = stack->kept_id;
            jfrf_cells_add(context, &tally->cells, &key, cell->amount);
        }
    }
    flush_groups(c, batch, tally);
    for (enum jfrf_total total = JFRF_ALL; total <= JFRF_UNFILTERED; total++)
        jfrf_tally_add(context, tally, JFRF_TOTALS, 0, total, 0, totals[total]);
}
