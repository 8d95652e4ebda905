#include "profile/walk.h"

struct jfrf_walked_method {
    jfrf_amount total;
    uint16_t traits;
    bool is_open; /* it is in the current stack */
    uint16_t self_type;
    jfrf_amount self; /* as a leaf of `self_type`; that of other types is already in the tally */
};

struct jfrf_walked_row {
    struct row_key {
        uint32_t method;
        int32_t line;
    } key;
    jfrf_amount total;
    bool is_open;
};

struct jfrf_row_level {
    uint32_t row;
    bool opens; /* no level below has the same */
};

/* An amount, in a form that compilers keep in one register. */
typedef uint64_t amount_pair
    __attribute__((vector_size(sizeof(jfrf_amount)), aligned(8), may_alias));
#define PAIR(amount) (*(amount_pair *)&(amount))

void jfrf_walk_start(struct jfrf_walk *w, struct jfrf_symbols *symbols,
                     const struct jfrf_request *request)
{
    w->symbols = symbols;
    w->request = request;
    w->has_own_rows = request->by == JFRF_BY_LINE || request->by == JFRF_BY_CLASS ||
                      request->by == JFRF_BY_PACKAGE;
    w->postings.context = w->scratch.context = symbols->context;
    w->needs_ids = w->has_own_rows || request->detail > JFRF_DETAIL_TABLES;
    w->depth = w->listed_depth = w->row_levels.count = w->methods.count = w->types.count =
        w->frame_rows.count = 0;
    JFRF_TABLE_CLEAR(symbols->context, w->rows);
}

void jfrf_walk_release(struct jfrf_context *context, struct jfrf_walk *w)
{
    JFRF_RELEASE(context, w->levels);
    JFRF_RELEASE(context, w->ids);
    JFRF_RELEASE(context, w->run_ids);
    JFRF_RELEASE(context, w->row_levels);
    JFRF_RELEASE(context, w->methods);
    JFRF_RELEASE(context, w->types);
    JFRF_RELEASE(context, w->depths);
    JFRF_TABLE_RELEASE(context, w->rows);
    JFRF_RELEASE(context, w->frame_rows);
    jfrf_buffer_release(&w->scratch);
}

/* Moves an amount into the tally, unless it is nothing. */
JFRF_INLINE void book(struct jfrf_walk *w, enum jfrf_book book, uint32_t symbol, int64_t number,
                      uint32_t type, jfrf_amount *amount)
{
    if (amount->count)
        jfrf_post(&w->postings, book, symbol, number, type, *amount);
    *amount = (jfrf_amount){0};
}

static struct row_key row_of(struct jfrf_walk *w, const struct jfrf_frame_key *frame)
{
    if (w->request->by == JFRF_BY_LINE)
        return (struct row_key){frame->method, frame->line};
    struct jfrf_method_key method = *jfrf_method_at(w->symbols, frame->method);
    struct jfrf_span name = jfrf_interned_at(&w->symbols->names, method.class_name);
    if (!name.size) {
        bool is_kernel = jfrf_kind_at(w->symbols, frame->type) == JFRF_KERNEL;
        name = jfrf_span_of(!frame->method ? JFRF_UNKNOWN_NAME
                            : is_kernel    ? "[kernel]"
                                           : "[native]");
    } else if (w->request->by == JFRF_BY_PACKAGE && method.descriptor) {
        const char *dot = strrchr(name.bytes, '.');
        while (dot && dot[1] >= '0' && dot[1] <= '9') /* a raw name's suffix */
            dot = memrchr(name.bytes, '.', (size_t)(dot - name.bytes));
        name = dot ? (struct jfrf_span){name.bytes, (size_t)(dot - name.bytes)}
                   : jfrf_span_of("[default]");
    }
    method = (struct jfrf_method_key){.name = jfrf_add_name(w->symbols, name)};
    return (struct row_key){jfrf_add_method(w->symbols, method), 0};
}

static bool enter_row(struct jfrf_walk *w, uint32_t frame)
{
    struct jfrf_context *context = w->symbols->context;
    if (!JFRF_EXTEND(context, w->frame_rows, (size_t)frame + 1))
        return false;
    if (!w->frame_rows.items[frame]) {
        struct row_key key = row_of(w, jfrf_frame_at(w->symbols, frame));
        w->frame_rows.items[frame] = JFRF_FIND_OR_ADD(context, w->rows, &key) + 1;
    }
    uint32_t row = w->frame_rows.items[frame] - 1;
    if (row == JFRF_NONE || !JFRF_PUSH(context, w->row_levels,
                                       (struct jfrf_row_level){row, !w->rows.items[row].is_open}))
        return false;
    w->rows.items[row].is_open = true;
    return true;
}

static void leave_rows(struct jfrf_walk *w, size_t kept)
{
    for (; w->row_levels.count > kept; w->row_levels.count--) {
        struct jfrf_row_level level = w->row_levels.items[w->row_levels.count - 1];
        if (!level.opens)
            continue;
        struct jfrf_walked_row *row = &w->rows.items[level.row];
        PAIR(row->total) += PAIR(w->counted) - PAIR(w->levels.items[w->row_levels.count].before);
        row->is_open = false;
    }
}

/* This and enter_levels() are the hot loops. Recursion is too irregular to branch on. */
static void leave_levels(struct jfrf_walk *w, size_t kept)
{
    if (kept >= w->depth)
        return;
    leave_rows(w, kept);
    struct jfrf_walked_method *methods = w->methods.items;
    jfrf_amount *types = w->types.items;
    const amount_pair counted = PAIR(w->counted);
    for (struct jfrf_level *level = &w->levels.items[w->depth], *last = &w->levels.items[kept];
         level > last; level--) {
        amount_pair amount = counted - PAIR(level->before);
        struct jfrf_walked_method *method = &methods[level->sum];
        PAIR(types[level->frame.type]) += amount;
        PAIR(method->total) += amount;
        method->is_open = false;
        if (!JFRF_LIKELY(level->frame.bci < JFRF_HUGE_METHOD))
            book(w, JFRF_FAR_BYTECODES, level->frame.method, level->frame.bci, 0,
                 &(jfrf_amount){amount[0], amount[1]});
    }
    w->depth = kept;
    w->listed_depth = JFRF_MIN(w->listed_depth, kept);
}

static void enter_levels(struct jfrf_walk *w, const struct jfrf_frame_key *frames, size_t count)
{
    struct jfrf_walked_method *methods = w->methods.items;
    struct jfrf_level *level = &w->levels.items[w->depth];
    const amount_pair counted = PAIR(w->counted);
    uint32_t depth = (uint32_t)w->depth, app_level = level->app_level, traits = level->traits;
    while (count--) {
        uint32_t sum = frames[count].method + 1;
        struct jfrf_walked_method *method = &methods[sum];
        depth++, level++;
        level->sum = sum & (method->is_open - 1U);
        level->app_level = app_level = method->traits & JFRF_IS_APP ? depth : app_level;
        level->traits = traits |= method->traits;
        method->is_open = true;
        level->frame = frames[count];
        PAIR(level->before) = counted;
    }
    w->depth = depth;
}

bool jfrf_walk_prepare(struct jfrf_walk *w, const struct jfrf_stack_run *run)
{
    struct jfrf_context *context = w->symbols->context;
    if (!JFRF_EXTEND(context, w->methods, 1))
        return false;
    while (w->methods.count <= w->symbols->methods.count) {
        unsigned traits =
            jfrf_method_traits(w->symbols, (uint32_t)w->methods.count - 1, w->request, &w->scratch);
        if (!JFRF_PUSH(context, w->methods, (struct jfrf_walked_method){.traits = traits & 0xFFFF}))
            return false;
    }
    size_t depth = 0;
    JFRF_EACH(change, run->changes)
        depth = JFRF_MAX(depth, (size_t)change->kept + change->fresh);
    for (size_t i = 0; i < run->frames.count; i++)
        __builtin_prefetch(&w->methods.items[run->frames.items[i].method + 1].is_open);
    w->run = run;
    w->run_frames = 0;
    if (w->needs_ids && JFRF_RESERVE(context, w->ids, depth) &&
        JFRF_RESERVE(context, w->run_ids, run->frames.count))
        jfrf_add_frames(w->symbols, run->frames.items, run->frames.count, w->run_ids.items);
    return !jfrf_stopped(context) &&
           JFRF_EXTEND(context, w->types, jfrf_type_table_count(&w->symbols->types)) &&
           JFRF_EXTEND(context, w->levels, depth + 1) &&
           JFRF_EXTEND(context, w->depths, 2 * depth + 2);
}

static bool enter_rows(struct jfrf_walk *w)
{
    bool has_room = true;
    while (has_room && w->row_levels.count < w->depth)
        has_room = enter_row(w, w->ids.items[w->row_levels.count]);
    return has_room;
}

void jfrf_walk_on(struct jfrf_walk *w, struct jfrf_stack_change change)
{
    leave_levels(w, change.kept);
    if (change.fresh)
        enter_levels(w, &w->run->frames.items[w->run_frames], change.fresh);
    for (size_t i = 0; w->needs_ids && i < change.fresh; i++)
        w->ids.items[w->depth - 1 - i] = w->run_ids.items[w->run_frames + i];
    w->run_frames += change.fresh;
    if (w->has_own_rows && !enter_rows(w))
        leave_levels(w, 0);
    w->is_truncated = change.is_truncated && w->depth;
}

static void book_app_line(struct jfrf_walk *w)
{
    struct jfrf_entry *line = &w->app_line;
    book(w, JFRF_APP_LINES, line->key.symbol, line->key.number, line->key.type, &line->amount);
}

void jfrf_walk_count(struct jfrf_walk *w, jfrf_amount amount)
{
    const struct jfrf_level *leaf = jfrf_walk_leaf(w);
    const uint16_t type = (uint16_t)leaf->frame.type;
    jfrf_amount_add(&w->counted, amount);
    jfrf_amount_add(&w->depths.items[2 * w->depth + w->is_truncated], amount);
    w->depths_used = JFRF_MAX(w->depths_used, 2 * w->depth + 2);

    struct jfrf_walked_method *method = &w->methods.items[leaf->frame.method + 1];
    if (method->self_type != type)
        book(w, JFRF_METHOD_SELF, leaf->frame.method, 0, method->self_type, &method->self);
    method->self_type = type;
    jfrf_amount_add(&method->self, amount);

    if (leaf->app_level) {
        const struct jfrf_frame_key *app = &w->levels.items[leaf->app_level].frame;
        struct jfrf_entry_key key = {app->line, app->method, type, JFRF_APP_LINES};
        if (memcmp(&key, &w->app_line.key, sizeof key) != 0)
            book_app_line(w);
        w->app_line.key = key;
        jfrf_amount_add(&w->app_line.amount, amount);
    }
    if (w->has_own_rows) {
        struct row_key row = w->rows.items[w->row_levels.items[w->depth - 1].row].key;
        book(w, JFRF_ROW_SELF, row.method, row.line, type, &amount);
    }
}

void jfrf_walk_finish(struct jfrf_walk *w)
{
    leave_levels(w, 0);
    book_app_line(w);
    for (uint32_t i = 0; i < w->depths_used; i++) {
        jfrf_amount amount = w->depths.items[i];
        if (i % 2)
            book(w, JFRF_TOTALS, 0, JFRF_TRUNCATED_STACKS, 0, &amount);
        book(w, JFRF_DEPTHS, 0, i / 2, i % 2, &w->depths.items[i]);
    }
    w->depths_used = 0;
    for (uint32_t i = 0; i < w->types.count; i++)
        book(w, JFRF_TYPE_FRAMES, 0, 0, i, &w->types.items[i]);
    for (uint32_t i = 0; i + 1 < w->methods.count; i++) {
        struct jfrf_walked_method *method = &w->methods.items[i + 1];
        book(w, JFRF_METHOD_SELF, i, 0, method->self_type, &method->self);
        book(w, JFRF_METHOD_TOTAL, i, 0, 0, &method->total);
    }
    JFRF_EACH(row, w->rows)
        book(w, JFRF_ROW_TOTAL, row->key.method, row->key.line, 0, &row->total);
    jfrf_postings_flush(&w->postings);
}

void jfrf_walk_frames(struct jfrf_walk *w, jfrf_ids *ids)
{
    ids->count = JFRF_RESERVE(w->symbols->context, *ids, w->depth) ? w->depth : 0;
    for (size_t i = 0; i < ids->count; i++)
        ids->items[i] = w->ids.items[w->depth - 1 - i];
}

uint32_t jfrf_walk_list(struct jfrf_walk *w)
{
    struct jfrf_stack_list *listed = &w->symbols->listed;
    struct jfrf_stack_change change = {(uint32_t)w->listed_depth,
                                       (uint32_t)(w->depth - w->listed_depth), w->is_truncated};
    if (!JFRF_RESERVE(w->symbols->context, listed->frames, listed->frames.count + w->depth) ||
        !JFRF_PUSH(w->symbols->context, listed->changes, change))
        return 0;
    memcpy(listed->frames.items + listed->frames.count, w->ids.items + change.kept,
           change.fresh * sizeof *w->ids.items);
    listed->frames.count += change.fresh;
    w->listed_depth = w->depth;
    return (uint32_t)listed->changes.count;
}

static bool wants_type(const struct jfrf_walk *w, uint32_t number)
{
    const jfrf_frame_type *type = jfrf_type_table_at(&w->symbols->types, number);
    JFRF_EACH(wanted, w->request->type)
        if (jfrf_equal(*wanted, type->id) ||
            jfrf_equal(*wanted, jfrf_frame_type_of_kind(type->kind)->id))
            return true;
    return false;
}

bool jfrf_walk_is_wanted(const struct jfrf_walk *w)
{
    const struct jfrf_request *request = w->request;
    if (request->type.count && !(w->depth && wants_type(w, jfrf_walk_leaf(w)->frame.type)))
        return false;
    unsigned traits = w->depth ? jfrf_walk_leaf(w)->traits : 0;
    return !(traits & JFRF_IS_EXCLUDED) && (!request->include.count || traits & JFRF_IS_INCLUDED);
}

bool jfrf_walk_repeats(const struct jfrf_walk *w, const char *repeated_from)
{
    if (!repeated_from || !w->depth)
        return false;
    uint32_t class_name = jfrf_method_at(w->symbols, jfrf_walk_leaf(w)->frame.method)->class_name;
    return jfrf_equal(jfrf_name_at(w->symbols, class_name), repeated_from);
}
