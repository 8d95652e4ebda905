#include "samples/stack_totals.h"

#include "request/own_code.h"
#include "samples/outlines.h"

/* A recursive method must count once a stack, and recursion is too irregular to branch on. So each
 * frame adds to the total at `free_offset`, in bytes among the methods. A method's outermost frame
 * leaves 0 there until it closes, which sends its inner frames to the total that is ignored. */
struct jfrf_method_total {
    jfrf_amount total;
    size_t free_offset;
    uint32_t traits;
    uint32_t self_type; /* of its amount in `selves`; those of other types are pending */
};

/* An own method's package is one of its traits, so a frame's traits tell which packages are further
 * out. After the first few, all share the last bit. */
enum { FIRST_PACKAGE_BIT = 12, SHARED_PACKAGE_BIT = 31 };

static uint32_t trait_of_package(uint32_t id)
{
    return UINT32_C(1) << (FIRST_PACKAGE_BIT +
                           JFRF_MIN(id, (uint32_t)(SHARED_PACKAGE_BIT - FIRST_PACKAGE_BIT)));
}

/* An amount, in a form that compilers keep in one register. */
typedef uint64_t amount_pair
    __attribute__((vector_size(sizeof(jfrf_amount)), aligned(8), may_alias));
#define PAIR(amount) (*(amount_pair *)&(amount))

void jfrf_stack_totals_start(struct jfrf_stack_totals *t, struct jfrf_symbols *symbols,
                             const struct jfrf_request *request)
{
    t->symbols = symbols;
    t->request = request;
    t->has_filters = request->type.count || request->include.count || request->exclude.count;
    t->pending.context = t->scratch.context = symbols->context;
    t->depth = t->outlined_depth = t->package_ids.count = 0;
    jfrf_interned_clear(symbols->context, &t->packages);
    t->lineless_ids.count = t->methods.count = t->selves.count = t->types.count = 0;
    jfrf_row_totals_start(&t->rows, symbols, request->by);
}

void jfrf_stack_totals_release(struct jfrf_context *context, struct jfrf_stack_totals *t)
{
    JFRF_RELEASE(context, t->open);
    JFRF_RELEASE(context, t->ids);
    JFRF_RELEASE(context, t->run_ids);
    JFRF_RELEASE(context, t->lineless_ids);
    JFRF_RELEASE(context, t->methods);
    JFRF_RELEASE(context, t->selves);
    JFRF_RELEASE(context, t->types);
    JFRF_RELEASE(context, t->depths);
    JFRF_RELEASE(context, t->package_ids);
    jfrf_interned_release(context, &t->packages);
    jfrf_row_totals_release(context, &t->rows);
    jfrf_buffer_release(&t->scratch);
}

/* Makes an amount pending, unless it is nothing, and starts it again. */
JFRF_INLINE void hand_on(struct jfrf_stack_totals *t, enum jfrf_count_table table, uint32_t symbol,
                         int64_t number, uint32_t type, jfrf_amount *amount)
{
    if (amount->count)
        jfrf_pending_add(&t->pending, table, symbol, number, type, *amount);
    *amount = (jfrf_amount){0};
}

__attribute__((cold)) static void count_far_bytecode(struct jfrf_stack_totals *t,
                                                     const struct jfrf_open_frame *open)
{
    jfrf_amount amount;
    PAIR(amount) = PAIR(t->counted) - PAIR(open->before);
    hand_on(t, JFRF_FAR_BYTECODES, open->frame.method, open->frame.bci, 0, &amount);
}

/* This and open_frames() are the hot loops. */
JFRF_INLINE void close_frames(struct jfrf_stack_totals *t, size_t kept)
{
    if (t->has_rows)
        jfrf_row_totals_leave(&t->rows, kept, t->counted);
    char *methods = (char *)t->methods.items;
    jfrf_amount *types = t->types.items;
    for (struct jfrf_open_frame *open = &t->open.items[t->depth], *last = &t->open.items[kept];
         open > last; open--) {
        amount_pair amount = PAIR(t->counted) - PAIR(open->before);
        size_t offset = open->total_offset;
        struct jfrf_method_total *method = (void *)(methods + offset);
        PAIR(types[open->frame.type]) += amount;
        PAIR(method->total) += amount;
        method->free_offset = offset;
        if (open->frame.bci >= JFRF_HUGE_METHOD)
            count_far_bytecode(t, open);
    }
    t->depth = kept;
    t->listed_depth = JFRF_MIN(t->listed_depth, kept);
    t->outlined_depth = kept < t->outlined_depth ? 0 : t->outlined_depth;
}

JFRF_INLINE void open_frames(struct jfrf_stack_totals *t, size_t count)
{
    struct jfrf_method_total *methods = t->methods.items + 1;
    struct jfrf_open_frame *open = &t->open.items[t->depth];
    const struct jfrf_frame_key *frame = t->next_frame += count;
    const amount_pair counted = PAIR(t->counted);
    uint32_t code_depth = open->code_depth, traits = open->traits;
    for (uint32_t depth = (uint32_t)t->depth, end = depth + (uint32_t)count; depth != end;) {
        struct jfrf_method_total *method = &methods[(--frame)->method];
        const uint32_t own_traits = method->traits;
        depth++, open++;
        open->total_offset = method->free_offset;
        method->free_offset = 0;
        open->code_depth = code_depth =
            own_traits & (JFRF_IS_OWN | JFRF_IS_LIBRARY) ? depth : code_depth;
        open->frame = *frame;
        open->traits = traits |= own_traits;
        PAIR(open->before) = counted;
    }
    t->depth += count;
}

static void close_all(struct jfrf_stack_totals *t)
{
    if (t->depth)
        close_frames(t, 0);
}

void jfrf_stack_totals_begin(struct jfrf_stack_totals *t, struct jfrf_stack_task task,
                             jfrf_counts *target)
{
    close_all(t);
    t->has_rows = task.keeps_methods && jfrf_grouping_of(t->request->by)->rows == JFRF_FRAME_ROWS;
    t->task = task;
    t->task.needs_frame_ids |= t->has_rows;
    t->task.needs_lines |=
        t->request->by == JFRF_BY_LINE || !jfrf_takes_short_ways(t->symbols->context);
    t->pending.target = target;
    t->listed_depth = 0;
}

static void add_package(struct jfrf_stack_totals *t, uint32_t method)
{
    const struct jfrf_symbols *symbols = t->symbols;
    const struct jfrf_bytes package = jfrf_top_package(
        jfrf_interned_at(&symbols->names, jfrf_method_at(symbols, method)->class_name));
    const uint32_t id = jfrf_intern(symbols->context, &t->packages, package.bytes, package.size);
    t->package_ids.items[method + 1] = id + 1;
    t->methods.items[method + 1].traits |= trait_of_package(id);
}

static bool add_new_methods(struct jfrf_stack_totals *t)
{
    enum { AHEAD = 8 };
    struct jfrf_context *context = t->symbols->context;
    size_t count = t->symbols->methods.count + 1;
    if (!JFRF_EXTEND(context, t->methods, 1) || !JFRF_RESERVE(context, t->methods, count) ||
        !JFRF_EXTEND(context, t->selves, count) || !JFRF_EXTEND(context, t->package_ids, count))
        return false;
    for (size_t i = t->methods.count; i < count; i++) {
        uint32_t method = (uint32_t)i - 1;
        if (i + AHEAD < count)
            jfrf_prefetch_names(t->symbols, method + AHEAD);
        t->methods.items[i] = (struct jfrf_method_total){
            .free_offset = i * sizeof *t->methods.items,
            .traits = jfrf_method_traits(t->symbols, method, t->request) |
                      jfrf_filter_traits(t->request, t->symbols, method, &t->scratch)};
        if (t->methods.items[i].traits & JFRF_IS_OWN)
            add_package(t, method);
    }
    t->methods.count = count;
    return true;
}

static void add_lineless_frames(struct jfrf_stack_totals *t, const struct jfrf_stack_run *run)
{
    enum { TYPES = JFRF_FRAME_KINDS + 1 }; /* a chunk's first other type is usually C1's */
    if (!JFRF_EXTEND(t->symbols->context, t->lineless_ids, t->symbols->methods.count * TYPES))
        return;
    const struct jfrf_frame_key *frames = run->frames.items;
    uint32_t *known = t->lineless_ids.items, *ids = t->run_ids.items;
    for (size_t i = 0, count = run->frames.count; i < count; i++) {
        uint32_t method = frames[i].method, type = frames[i].type, unknown = 0;
        uint32_t *id = type < TYPES ? &known[(size_t)method * TYPES + type] : &unknown;
        if (!JFRF_LIKELY(*id))
            *id = jfrf_add_frame(t->symbols, jfrf_frame_of(method, type, false, 0, 0)) + 1;
        ids[i] = *id - 1;
    }
}

static void add_frames(struct jfrf_stack_totals *t, const struct jfrf_stack_run *run)
{
    if (t->task.needs_lines)
        jfrf_add_frames(t->symbols, run->frames.items, run->frames.count, t->run_ids.items);
    else
        add_lineless_frames(t, run);
}

bool jfrf_stack_totals_prepare(struct jfrf_stack_totals *t, const struct jfrf_stack_run *run)
{
    struct jfrf_context *context = t->symbols->context;
    size_t depth = 0;
    JFRF_EACH(change, run->changes)
        depth = JFRF_MAX(depth, (size_t)change->kept + change->fresh);
    t->run = run;
    t->next_frame = run->frames.items;
    if (t->task.needs_frame_ids && JFRF_RESERVE(context, t->ids, depth) &&
        JFRF_RESERVE(context, t->run_ids, run->frames.count))
        add_frames(t, run);
    return !jfrf_stopped(context) && add_new_methods(t) &&
           JFRF_EXTEND(context, t->types, jfrf_type_table_count(&t->symbols->types)) &&
           JFRF_EXTEND(context, t->open, depth + 1) &&
           JFRF_EXTEND(context, t->depths, 2 * depth + 2);
}

static void open_ids(struct jfrf_stack_totals *t, size_t fresh)
{
    const uint32_t *id = t->run_ids.items + (t->next_frame - t->run->frames.items);
    for (uint32_t *end = t->ids.items + t->depth, *open = end - fresh; open < end; open++)
        *open = *--id;
    bool has_room = true;
    while (t->has_rows && has_room && t->rows.open.count < t->depth)
        has_room = jfrf_row_totals_enter(&t->rows, t->ids.items[t->rows.open.count], t->counted);
    if (!has_room)
        close_all(t);
}

static bool passes_filters(const struct jfrf_stack_totals *t, const struct jfrf_open_frame *leaf)
{
    return jfrf_filters_pass_stack(
        t->request, t->depth ? jfrf_type_table_at(&t->symbols->types, leaf->frame.type) : NULL,
        leaf->traits);
}

JFRF_INLINE enum jfrf_stack_status visit(struct jfrf_stack_totals *t,
                                         const struct jfrf_stack_change *change)
{
    close_frames(t, JFRF_MIN(change->kept, t->depth));
    if (JFRF_LIKELY(change->fresh)) {
        open_frames(t, change->fresh);
        if (t->task.needs_frame_ids)
            open_ids(t, change->fresh);
    }
    t->is_truncated = change->is_truncated && t->depth;
    const struct jfrf_open_frame *leaf = &t->open.items[t->depth];
    if (t->has_filters && !passes_filters(t, leaf))
        return JFRF_FILTERED_OUT;
    return t->depth ? JFRF_COUNTED : JFRF_NO_FRAMES;
}

enum jfrf_stack_status jfrf_stack_totals_visit(struct jfrf_stack_totals *t,
                                               const struct jfrf_stack_change *change)
{
    return visit(t, change);
}

static void hand_on_line(struct jfrf_stack_totals *t, struct jfrf_latest_line *line)
{
    for (; line->types; line->types &= line->types - 1) {
        const uint32_t type = (uint32_t)__builtin_ctz(line->types);
        hand_on(t, line->key.table, line->key.symbol, line->key.number, type, &line->amounts[type]);
    }
}

/* Stacks come sorted, so a line is often the latest one again. */
JFRF_INLINE void go_to_line(struct jfrf_stack_totals *t, struct jfrf_latest_line *latest,
                            struct jfrf_count_key key)
{
    if (memcmp(&latest->key, &key, sizeof key) != 0) {
        hand_on_line(t, latest);
        latest->key = key;
    }
}

JFRF_INLINE void add_to_line(struct jfrf_stack_totals *t, struct jfrf_latest_line *line,
                             uint32_t type, amount_pair amount)
{
    if (JFRF_LIKELY(type < JFRF_COUNT(line->amounts))) {
        line->types |= UINT32_C(1) << type;
        PAIR(line->amounts[type]) += amount;
    } else {
        jfrf_pending_add(&t->pending, line->key.table, line->key.symbol, line->key.number, type,
                         (jfrf_amount){amount[0], amount[1]});
    }
}

JFRF_INLINE uint32_t traits_of(const struct jfrf_stack_totals *t,
                               const struct jfrf_open_frame *open)
{
    return t->methods.items[(size_t)open->frame.method + 1].traits;
}

/* `open` is the innermost own frame, and `callee` is NULL or the library's frame that it calls. */
static uint32_t outline_stack(struct jfrf_stack_totals *t, const struct jfrf_open_frame *open,
                              const struct jfrf_open_frame *callee)
{
    struct {
        uint32_t id, method; /* the second is 0 once its caller is found */
    } packages[JFRF_OUTLINED_PACKAGES];
    struct jfrf_outline outline;
    struct jfrf_frame_key *const end = outline.frames + JFRF_COUNT(outline.frames), *first = end;
    const struct jfrf_open_frame *kept = NULL;
    uint32_t wanted = UINT32_MAX << FIRST_PACKAGE_BIT;
    for (size_t count = 0; open->traits & wanted;
         callee = open, open = &t->open.items[open[-1].code_depth]) {
        const uint32_t method = open->frame.method, id = t->package_ids.items[method + 1];
        if (!id)
            continue;
        size_t i = 0;
        while (i < count && packages[i].id != id)
            i++;
        if (i == JFRF_OUTLINED_PACKAGES)
            break;
        if (i == count) {
            packages[count].id = id;
            packages[count++].method = method;
            if (callee != kept)
                *--first = (struct jfrf_frame_key){.method = callee->frame.method};
        } else if (packages[i].method && packages[i].method != method) {
            packages[i].method = 0;
            wanted &= ~trait_of_package(id - 1) | UINT32_C(1) << SHARED_PACKAGE_BIT;
        } else {
            continue;
        }
        *--first = (struct jfrf_frame_key){method, .line = open->frame.line};
        kept = open;
    }
    return jfrf_add_outline(t->symbols, first, (size_t)(end - first));
}

JFRF_INLINE void count_lines(struct jfrf_stack_totals *t, const struct jfrf_open_frame *leaf,
                             amount_pair amount)
{
    const struct jfrf_open_frame *inner = &t->open.items[leaf->code_depth], *own = inner,
                                 *callee = NULL;
    const bool has_own = leaf->traits & JFRF_IS_OWN;
    while (has_own && !(traits_of(t, own) & JFRF_IS_OWN)) {
        callee = own;
        own = &t->open.items[callee[-1].code_depth];
    }
    const struct jfrf_frame_key *app = &(traits_of(t, inner) & JFRF_IS_APP ? inner : own)->frame;
    go_to_line(t, &t->app_line, jfrf_count_key(JFRF_APP_LINES, app->method, app->line, 0));
    add_to_line(t, &t->app_line, leaf->frame.type, amount);

    const size_t depth = (size_t)(own - t->open.items);
    const uint32_t called = callee ? callee->frame.method : 0;
    if (depth != t->outlined_depth || called != t->outlined_callee) {
        const uint32_t id =
            has_own ? outline_stack(t, own, callee)
                    : jfrf_add_outline(t->symbols,
                                       &(struct jfrf_frame_key){app->method, .line = app->line}, 1);
        go_to_line(t, &t->outline, jfrf_count_key(JFRF_OUTLINES, id, 0, 0));
        t->outlined_depth = depth;
        t->outlined_callee = called;
    }
    add_to_line(t, &t->outline, leaf->frame.type, amount);
}

JFRF_INLINE void count_leaf(struct jfrf_stack_totals *t, const struct jfrf_open_frame *leaf,
                            amount_pair amount)
{
    const uint16_t type = (uint16_t)leaf->frame.type;
    PAIR(t->counted) += amount;
    PAIR(t->depths.items[2 * t->depth + t->is_truncated]) += amount;
    t->depths_used = JFRF_MAX(t->depths_used, 2 * t->depth + 2);

    uint32_t *self_type = &t->methods.items[(size_t)leaf->frame.method + 1].self_type;
    jfrf_amount *self = &t->selves.items[(size_t)leaf->frame.method + 1];
    if (*self_type != type)
        hand_on(t, JFRF_METHOD_SELF, leaf->frame.method, 0, *self_type, self);
    *self_type = type;
    PAIR(*self) += amount;

    if (leaf->traits & JFRF_IS_APP)
        count_lines(t, leaf, amount);
    if (t->has_rows)
        jfrf_row_totals_add_leaf(&t->rows, &t->pending, type, (jfrf_amount){amount[0], amount[1]});
}

struct jfrf_stack_result jfrf_stack_totals_count(struct jfrf_stack_totals *t,
                                                 const struct jfrf_stack_change *change,
                                                 const jfrf_amount *amount)
{
    enum jfrf_stack_status status = visit(t, change);
    if (!amount->count)
        status = JFRF_FILTERED_OUT;
    if (status != JFRF_COUNTED)
        return (struct jfrf_stack_result){.status = (uint8_t)status};
    const struct jfrf_open_frame *leaf = &t->open.items[t->depth];
    count_leaf(t, leaf, PAIR(*amount));
    return (struct jfrf_stack_result){leaf->frame.method, (uint16_t)leaf->frame.type,
                                      (uint8_t)jfrf_work_of_stack(leaf->traits), JFRF_COUNTED};
}

/* Each method comes once, so these go straight to the list, without the lookup that joins keys. */
static void list_methods(struct jfrf_stack_totals *t, struct jfrf_counted *counted)
{
    struct jfrf_context *context = t->symbols->context;
    for (uint32_t id = 0; id + 1 < t->methods.count; id++) {
        struct jfrf_method_total *method = &t->methods.items[id + 1];
        jfrf_amount *self = &t->selves.items[id + 1];
        if (t->task.keeps_methods && self->count)
            (void)JFRF_PUSH(context, counted->counts,
                            (struct jfrf_count){
                                jfrf_count_key(JFRF_METHOD_SELF, id, 0, method->self_type), *self});
        if (t->task.keeps_methods && method->total.count &&
            JFRF_PUSH(context, counted->methods, id))
            (void)JFRF_PUSH(
                context, counted->counts,
                (struct jfrf_count){jfrf_count_key(JFRF_METHOD_TOTAL, id, 0, 0), method->total});
        *self = method->total = (jfrf_amount){0};
    }
}

void jfrf_stack_totals_end(struct jfrf_stack_totals *t, struct jfrf_counted *counted)
{
    close_all(t);
    hand_on_line(t, &t->app_line);
    hand_on_line(t, &t->outline);
    for (uint32_t i = 0; i < t->depths_used; i++) {
        jfrf_amount amount = t->depths.items[i];
        if (i % 2)
            hand_on(t, JFRF_TOTALS, 0, JFRF_TRUNCATED_STACKS, 0, &amount);
        hand_on(t, JFRF_DEPTHS, 0, i / 2, i % 2, &t->depths.items[i]);
    }
    t->depths_used = 0;
    for (uint32_t i = 0; i < t->types.count; i++)
        hand_on(t, JFRF_TYPE_FRAMES, 0, 0, i, &t->types.items[i]);
    jfrf_row_totals_flush(&t->rows, &t->pending);
    jfrf_pending_flush(&t->pending);
    list_methods(t, counted);
}

void jfrf_stack_totals_frames(struct jfrf_stack_totals *t, jfrf_ids *ids)
{
    ids->count = JFRF_RESERVE(t->symbols->context, *ids, t->depth) ? t->depth : 0;
    for (size_t i = 0; i < ids->count; i++)
        ids->items[i] = t->ids.items[t->depth - 1 - i];
}

uint32_t jfrf_stack_totals_list(struct jfrf_stack_totals *t, struct jfrf_stack_list *list)
{
    struct jfrf_stack_change change = {(uint32_t)t->listed_depth,
                                       (uint32_t)(t->depth - t->listed_depth), t->is_truncated};
    if (!JFRF_RESERVE(t->symbols->context, list->frames, list->frames.count + t->depth) ||
        !JFRF_PUSH(t->symbols->context, list->changes, change))
        return 0;
    memcpy(list->frames.items + list->frames.count, t->ids.items + change.kept,
           change.fresh * sizeof *t->ids.items);
    list->frames.count += change.fresh;
    t->listed_depth = t->depth;
    return (uint32_t)list->changes.count;
}
