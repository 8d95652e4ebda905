#include "samples/stack_totals.h"

/* A claim is where a method lies among the walk's, in bytes. The outermost of a method's frames
 * takes it and leaves 0, so that the others count for the method that is ignored. */
struct jfrf_walked_method {
    jfrf_amount total;
    size_t claim;
    uint32_t traits;
    uint32_t self_type; /* of its amount in `selves`; those of other types are in the tally */
};

/* An amount, in a form that compilers keep in one register. */
typedef uint64_t amount_pair
    __attribute__((vector_size(sizeof(jfrf_amount)), aligned(8), may_alias));
#define PAIR(amount) (*(amount_pair *)&(amount))

void jfrf_stack_totals_start(struct jfrf_stack_totals *w, struct jfrf_symbols *symbols,
                             const struct jfrf_request *request)
{
    w->symbols = symbols;
    w->request = request;
    w->has_own_rows = request->by == JFRF_BY_LINE || request->by == JFRF_BY_CLASS ||
                      request->by == JFRF_BY_PACKAGE;
    w->has_filters = request->type.count || request->include.count || request->exclude.count;
    w->postings.context = w->scratch.context = symbols->context;
    w->needs_ids = w->has_own_rows || request->detail > JFRF_DETAIL_TABLES;
    w->needs_lines = !request->omits_lines || request->by == JFRF_BY_LINE;
    w->depth = w->listed_depth = 0;
    w->lineless_ids.count = w->methods.count = w->selves.count = w->types.count = 0;
    jfrf_row_totals_start(&w->rows, symbols, request->by);
}

void jfrf_stack_totals_release(struct jfrf_context *context, struct jfrf_stack_totals *w)
{
    JFRF_RELEASE(context, w->levels);
    JFRF_RELEASE(context, w->ids);
    JFRF_RELEASE(context, w->run_ids);
    JFRF_RELEASE(context, w->lineless_ids);
    JFRF_RELEASE(context, w->methods);
    JFRF_RELEASE(context, w->selves);
    JFRF_RELEASE(context, w->types);
    JFRF_RELEASE(context, w->depths);
    jfrf_row_totals_release(context, &w->rows);
    jfrf_buffer_release(&w->scratch);
}

/* Moves an amount into the tally, unless it is nothing. */
JFRF_INLINE void book(struct jfrf_stack_totals *w, enum jfrf_count_table book, uint32_t symbol,
                      int64_t number, uint32_t type, jfrf_amount *amount)
{
    if (amount->count)
        jfrf_pend(&w->postings, book, symbol, number, type, *amount);
    *amount = (jfrf_amount){0};
}

__attribute__((cold)) static void book_far_bytecode(struct jfrf_stack_totals *w,
                                                    const struct jfrf_open_frame *level)
{
    jfrf_amount amount;
    PAIR(amount) = PAIR(w->counted) - PAIR(level->before);
    book(w, JFRF_FAR_BYTECODES, level->frame.method, level->frame.bci, 0, &amount);
}

/* This and enter_levels() are the hot loops. Recursion is too irregular to branch on. */
JFRF_INLINE void leave_levels(struct jfrf_stack_totals *w, size_t kept)
{
    if (w->has_own_rows)
        jfrf_row_totals_leave(&w->rows, kept, w->counted);
    char *methods = (char *)w->methods.items;
    jfrf_amount *types = w->types.items;
    for (struct jfrf_open_frame *level = &w->levels.items[w->depth], *last = &w->levels.items[kept];
         level > last; level--) {
        amount_pair amount = PAIR(w->counted) - PAIR(level->before);
        size_t claim = level->claim;
        struct jfrf_walked_method *method = (void *)(methods + claim);
        PAIR(types[level->frame.type]) += amount;
        PAIR(method->total) += amount;
        method->claim = claim;
        if (level->frame.bci >= JFRF_HUGE_METHOD)
            book_far_bytecode(w, level);
    }
    w->depth = kept;
    w->listed_depth = JFRF_MIN(w->listed_depth, kept);
}

JFRF_INLINE void enter_levels(struct jfrf_stack_totals *w, size_t count)
{
    struct jfrf_walked_method *methods = w->methods.items + 1;
    struct jfrf_open_frame *level = &w->levels.items[w->depth];
    const struct jfrf_frame_key *frame = w->next_frame += count;
    const amount_pair counted = PAIR(w->counted);
    uint32_t app_level = level->app_level, traits = level->traits;
    for (uint32_t depth = (uint32_t)w->depth, end = depth + (uint32_t)count; depth != end;) {
        struct jfrf_walked_method *method = &methods[(--frame)->method];
        const uint32_t own_traits = method->traits;
        depth++, level++;
        level->claim = method->claim;
        method->claim = 0;
        level->app_level = app_level = own_traits & JFRF_IS_APP ? depth : app_level;
        level->frame = *frame;
        level->traits = traits |= own_traits;
        PAIR(level->before) = counted;
    }
    w->depth += count;
}

static bool meet_methods(struct jfrf_stack_totals *w)
{
    enum { AHEAD = 8 };
    struct jfrf_context *context = w->symbols->context;
    size_t count = w->symbols->methods.count + 1;
    if (!JFRF_EXTEND(context, w->methods, 1) || !JFRF_RESERVE(context, w->methods, count) ||
        !JFRF_EXTEND(context, w->selves, count))
        return false;
    for (size_t i = w->methods.count; i < count; i++) {
        if (i + AHEAD < count)
            jfrf_prefetch_names(w->symbols, (uint32_t)(i + AHEAD - 1));
        w->methods.items[i] = (struct jfrf_walked_method){
            .claim = i * sizeof *w->methods.items,
            .traits = jfrf_method_traits(w->symbols, (uint32_t)i - 1, w->request, &w->scratch)};
    }
    w->methods.count = count;
    return true;
}

static void add_lineless_frames(struct jfrf_stack_totals *w, const struct jfrf_stack_run *run)
{
    enum { TYPES = JFRF_FRAME_KINDS + 1 }; /* a chunk's first other type is usually C1's */
    if (!JFRF_EXTEND(w->symbols->context, w->lineless_ids, w->symbols->methods.count * TYPES))
        return;
    const struct jfrf_frame_key *frames = run->frames.items;
    uint32_t *known = w->lineless_ids.items, *ids = w->run_ids.items;
    for (size_t i = 0, count = run->frames.count; i < count; i++) {
        uint32_t method = frames[i].method, type = frames[i].type, unknown = 0;
        uint32_t *id = type < TYPES ? &known[(size_t)method * TYPES + type] : &unknown;
        if (!JFRF_LIKELY(*id))
            *id = jfrf_add_frame(w->symbols, jfrf_frame_of(method, type, false, 0, 0)) + 1;
        ids[i] = *id - 1;
    }
}

static void add_frames(struct jfrf_stack_totals *w, const struct jfrf_stack_run *run)
{
    if (w->needs_lines)
        jfrf_add_frames(w->symbols, run->frames.items, run->frames.count, w->run_ids.items);
    else
        add_lineless_frames(w, run);
}

bool jfrf_stack_totals_prepare(struct jfrf_stack_totals *w, const struct jfrf_stack_run *run)
{
    struct jfrf_context *context = w->symbols->context;
    size_t depth = 0;
    JFRF_EACH(change, run->changes)
        depth = JFRF_MAX(depth, (size_t)change->kept + change->fresh);
    w->run = run;
    w->next_frame = run->frames.items;
    if (w->needs_ids && JFRF_RESERVE(context, w->ids, depth) &&
        JFRF_RESERVE(context, w->run_ids, run->frames.count))
        add_frames(w, run);
    return !jfrf_stopped(context) && meet_methods(w) &&
           JFRF_EXTEND(context, w->types, jfrf_type_table_count(&w->symbols->types)) &&
           JFRF_EXTEND(context, w->levels, depth + 1) &&
           JFRF_EXTEND(context, w->depths, 2 * depth + 2);
}

static void leave_all(struct jfrf_stack_totals *w)
{
    if (w->depth)
        leave_levels(w, 0);
}

static void enter_ids(struct jfrf_stack_totals *w, size_t fresh)
{
    const uint32_t *id = w->run_ids.items + (w->next_frame - w->run->frames.items);
    for (uint32_t *end = w->ids.items + w->depth, *level = end - fresh; level < end; level++)
        *level = *--id;
    bool has_room = true;
    while (w->has_own_rows && has_room && w->rows.levels.count < w->depth)
        has_room = jfrf_row_totals_enter(&w->rows, w->ids.items[w->rows.levels.count], w->counted);
    if (!has_room)
        leave_all(w);
}

JFRF_INLINE void walk_on(struct jfrf_stack_totals *w, const struct jfrf_stack_change *change)
{
    leave_levels(w, JFRF_MIN(change->kept, w->depth));
    if (JFRF_LIKELY(change->fresh)) {
        enter_levels(w, change->fresh);
        if (w->needs_ids)
            enter_ids(w, change->fresh);
    }
    w->is_truncated = change->is_truncated && w->depth;
}

void jfrf_stack_totals_on(struct jfrf_stack_totals *w, struct jfrf_stack_change change)
{
    walk_on(w, &change);
}

static void book_app_line(struct jfrf_stack_totals *w)
{
    struct jfrf_count *line = &w->app_line;
    book(w, JFRF_APP_LINES, line->key.symbol, line->key.number, line->key.type, &line->amount);
}

JFRF_INLINE void count_leaf(struct jfrf_stack_totals *w, const struct jfrf_open_frame *leaf,
                            amount_pair amount)
{
    const uint16_t type = (uint16_t)leaf->frame.type;
    PAIR(w->counted) += amount;
    PAIR(w->depths.items[2 * w->depth + w->is_truncated]) += amount;
    w->depths_used = JFRF_MAX(w->depths_used, 2 * w->depth + 2);

    uint32_t *self_type = &w->methods.items[(size_t)leaf->frame.method + 1].self_type;
    jfrf_amount *self = &w->selves.items[(size_t)leaf->frame.method + 1];
    if (*self_type != type)
        book(w, JFRF_METHOD_SELF, leaf->frame.method, 0, *self_type, self);
    *self_type = type;
    PAIR(*self) += amount;

    if (leaf->app_level) {
        const struct jfrf_frame_key *app = &w->levels.items[leaf->app_level].frame;
        const struct jfrf_count_key *last = &w->app_line.key;
        if (last->number != app->line || last->symbol != app->method || last->type != type) {
            book_app_line(w);
            w->app_line.key = (struct jfrf_count_key){app->line, app->method, type, JFRF_APP_LINES};
        }
        PAIR(w->app_line.amount) += amount;
    }
    if (w->has_own_rows)
        jfrf_row_totals_post_leaf(&w->rows, &w->postings, type,
                                  (jfrf_amount){amount[0], amount[1]});
}

struct jfrf_stack_result jfrf_stack_totals_count(struct jfrf_stack_totals *w,
                                                 const struct jfrf_stack_change *change,
                                                 const jfrf_amount *amount)
{
    walk_on(w, change);
    if (w->repeated_from && jfrf_stack_totals_repeats(w))
        return (struct jfrf_stack_result){.fate = JFRF_REPEATED};
    if (!amount->count || (w->has_filters && !jfrf_stack_totals_is_wanted(w)))
        return (struct jfrf_stack_result){.fate = JFRF_FILTERED_OUT};
    if (!w->depth)
        return (struct jfrf_stack_result){.fate = JFRF_EMPTY};
    const struct jfrf_open_frame *leaf = jfrf_stack_totals_leaf(w);
    count_leaf(w, leaf, PAIR(*amount));
    return (struct jfrf_stack_result){leaf->frame.method, (uint16_t)leaf->frame.type,
                                      (uint8_t)jfrf_work_of_stack(leaf->traits), JFRF_COUNTED};
}

/* These hardly repeat, so looking them up would gain nothing. */
static void append(struct jfrf_stack_totals *w, enum jfrf_count_table book, uint32_t method,
                   uint32_t type, jfrf_amount *amount)
{
    if (amount->count)
        (void)JFRF_PUSH(w->postings.context, w->postings.tally->entries,
                        (struct jfrf_count){{0, method, (uint16_t)type, (uint16_t)book}, *amount});
    *amount = (jfrf_amount){0};
}

void jfrf_stack_totals_finish(struct jfrf_stack_totals *w)
{
    leave_all(w);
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
    jfrf_row_totals_post_totals(&w->rows, &w->postings);
    jfrf_pending_counts_flush(&w->postings);
    for (uint32_t i = 1; i < w->methods.count; i++) {
        struct jfrf_walked_method *method = &w->methods.items[i];
        append(w, JFRF_METHOD_SELF, i - 1, method->self_type, &w->selves.items[i]);
        append(w, JFRF_METHOD_TOTAL, i - 1, 0, &method->total);
    }
}

void jfrf_stack_totals_frames(struct jfrf_stack_totals *w, jfrf_ids *ids)
{
    ids->count = JFRF_RESERVE(w->symbols->context, *ids, w->depth) ? w->depth : 0;
    for (size_t i = 0; i < ids->count; i++)
        ids->items[i] = w->ids.items[w->depth - 1 - i];
}

uint32_t jfrf_stack_totals_list(struct jfrf_stack_totals *w)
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

static bool wants_type(const struct jfrf_stack_totals *w, uint32_t number)
{
    const jfrf_frame_type *type = jfrf_type_table_at(&w->symbols->types, number);
    JFRF_EACH(wanted, w->request->type)
        if (jfrf_equal(*wanted, type->id) ||
            jfrf_equal(*wanted, jfrf_frame_type_of_kind(type->kind)->id))
            return true;
    return false;
}

bool jfrf_stack_totals_is_wanted(const struct jfrf_stack_totals *w)
{
    const struct jfrf_request *request = w->request;
    if (request->type.count && !(w->depth && wants_type(w, jfrf_stack_totals_leaf(w)->frame.type)))
        return false;
    unsigned traits = w->depth ? jfrf_stack_totals_leaf(w)->traits : 0;
    return !(traits & JFRF_IS_EXCLUDED) && (!request->include.count || traits & JFRF_IS_INCLUDED);
}

bool jfrf_stack_totals_repeats(const struct jfrf_stack_totals *w)
{
    if (!w->repeated_from || !w->depth)
        return false;
    uint32_t class_name =
        jfrf_method_at(w->symbols, jfrf_stack_totals_leaf(w)->frame.method)->class_name;
    return jfrf_equal(jfrf_name_at(w->symbols, class_name), w->repeated_from);
}
