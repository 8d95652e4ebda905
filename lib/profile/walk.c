#include "profile/walk.h"

struct jfrf_walked_method {
    jfrf_amount total;
    jfrf_amount self; /* as a leaf of `self_type`; that of other types is already in the tally */
    uint16_t self_type, traits;
    bool is_open; /* it is in the current stack */
};

struct jfrf_walked_row {
    struct row_key {
        uint32_t method;
        int32_t line;
    } key;
    jfrf_amount total;
    bool is_open;
};

void jfrf_walk_start(struct jfrf_walk *w, struct jfrf_symbols *symbols,
                     const struct jfrf_request *request)
{
    w->symbols = symbols;
    w->request = request;
    w->has_own_rows = request->by == JFRF_BY_LINE || request->by == JFRF_BY_CLASS ||
                      request->by == JFRF_BY_PACKAGE;
    w->scratch.context = symbols->context;
    w->depth = w->methods.count = w->types.count = w->frame_rows.count = 0;
    JFRF_TABLE_CLEAR(symbols->context, w->rows);
}

void jfrf_walk_release(struct jfrf_context *context, struct jfrf_walk *w)
{
    JFRF_RELEASE(context, w->levels);
    JFRF_RELEASE(context, w->methods);
    JFRF_RELEASE(context, w->types);
    JFRF_RELEASE(context, w->depths);
    JFRF_TABLE_RELEASE(context, w->rows);
    JFRF_RELEASE(context, w->frame_rows);
    jfrf_buffer_release(&w->scratch);
}

/* Moves an amount into the tally, unless it is nothing. */
static void book(struct jfrf_walk *w, enum jfrf_book book, uint32_t symbol, int64_t number,
                 uint32_t type, jfrf_amount *amount)
{
    if (amount->count)
        jfrf_tally_add(w->symbols->context, w->tally, book, symbol, number, type, *amount);
    *amount = (jfrf_amount){0};
}

static uint32_t id_of(struct jfrf_walk *w, struct jfrf_level *level)
{
    if (level->id == JFRF_NONE)
        level->id = jfrf_add_frame(w->symbols, level->frame);
    return level->id;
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

static void enter_row(struct jfrf_walk *w, struct jfrf_level *level)
{
    struct jfrf_context *context = w->symbols->context;
    size_t id = id_of(w, level);
    if (!JFRF_EXTEND(context, w->frame_rows, id + 1))
        return;
    if (!w->frame_rows.items[id]) {
        struct row_key key = row_of(w, &level->frame);
        w->frame_rows.items[id] = JFRF_FIND_OR_ADD(context, w->rows, &key) + 1;
    }
    level->row = w->frame_rows.items[id] - 1;
    if (level->row == JFRF_NONE)
        return;
    level->opens_row = !w->rows.items[level->row].is_open;
    w->rows.items[level->row].is_open = true;
}

static void leave_rare(struct jfrf_walk *w, const struct jfrf_level *level, jfrf_amount amount)
{
    if (level->opens_row) {
        jfrf_amount_add(&w->rows.items[level->row].total, amount);
        w->rows.items[level->row].is_open = false;
    }
    if (level->frame.bci >= JFRF_HUGE_METHOD)
        book(w, JFRF_FAR_BYTECODES, level->frame.method, level->frame.bci, 0, &amount);
}

/* This and enter_levels() are the hot loops. Recursion is too irregular to branch on. */
static void leave_levels(struct jfrf_walk *w, size_t kept)
{
    struct jfrf_walked_method *methods = w->methods.items;
    jfrf_amount *types = w->types.items;
    const jfrf_amount counted = w->counted;
    for (size_t depth = w->depth; depth > kept; depth--) {
        const struct jfrf_level *level = &w->levels.items[depth];
        struct jfrf_walked_method *method = &methods[level->frame.method];
        jfrf_amount amount = {counted.count - level->before.count,
                              counted.weight - level->before.weight};
        uint64_t once = -(uint64_t)level->opens_method;
        jfrf_amount_add(&types[level->frame.type], amount);
        jfrf_amount_add(&method->total, (jfrf_amount){amount.count & once, amount.weight & once});
        method->is_open = !once;
        if (!JFRF_LIKELY(!level->opens_row && level->frame.bci < JFRF_HUGE_METHOD))
            leave_rare(w, level, amount);
    }
    w->depth = JFRF_MIN(w->depth, kept);
}

static void enter_levels(struct jfrf_walk *w, const struct jfrf_frame_key *frames, size_t count)
{
    struct jfrf_walked_method *methods = w->methods.items;
    struct jfrf_level *level = &w->levels.items[w->depth];
    const jfrf_amount counted = w->counted;
    uint32_t depth = (uint32_t)w->depth, app_level = level->app_level;
    uint16_t traits = level->traits;
    while (count--) {
        struct jfrf_walked_method *method = &methods[frames[count].method];
        depth++;
        app_level = method->traits & JFRF_IS_APP ? depth : app_level;
        traits |= method->traits;
        *++level = (struct jfrf_level){counted,   frames[count], JFRF_NONE,        app_level,
                                       JFRF_NONE, traits,        !method->is_open, false};
        method->is_open = true;
    }
    w->depth = depth;
}

/* Catches up with what loading a stack has interned. */
static bool make_room(struct jfrf_walk *w, size_t depth)
{
    struct jfrf_context *context = w->symbols->context;
    while (w->methods.count < w->symbols->methods.count) {
        unsigned traits =
            jfrf_method_traits(w->symbols, (uint32_t)w->methods.count, w->request, &w->scratch);
        if (!JFRF_PUSH(context, w->methods, (struct jfrf_walked_method){.traits = traits & 0xFFFF}))
            return false;
    }
    return JFRF_EXTEND(context, w->types, jfrf_type_table_count(&w->symbols->types)) &&
           JFRF_EXTEND(context, w->levels, depth + 1) &&
           JFRF_EXTEND(context, w->depths, 2 * depth + 2);
}

void jfrf_walk_on(struct jfrf_walk *w, const struct jfrf_stack_change *change)
{
    if (!make_room(w, change->kept + change->frames.count)) {
        leave_levels(w, 0);
        return;
    }
    leave_levels(w, change->kept);
    enter_levels(w, change->frames.items, change->frames.count);
    for (size_t depth = change->kept + 1; w->has_own_rows && depth <= w->depth; depth++)
        enter_row(w, &w->levels.items[depth]);
    w->is_truncated = change->is_truncated && w->depth;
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

    struct jfrf_walked_method *method = &w->methods.items[leaf->frame.method];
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
    if (leaf->row != JFRF_NONE) {
        struct row_key row = w->rows.items[leaf->row].key;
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
    for (uint32_t i = 0; i < w->methods.count; i++) {
        struct jfrf_walked_method *method = &w->methods.items[i];
        book(w, JFRF_METHOD_SELF, i, 0, method->self_type, &method->self);
        book(w, JFRF_METHOD_TOTAL, i, 0, 0, &method->total);
    }
    JFRF_EACH(row, w->rows)
        book(w, JFRF_ROW_TOTAL, row->key.method, row->key.line, 0, &row->total);
}

void jfrf_walk_frames(struct jfrf_walk *w, jfrf_ids *ids)
{
    ids->count = JFRF_RESERVE(w->symbols->context, *ids, w->depth) ? w->depth : 0;
    for (size_t i = 0; i < ids->count; i++)
        ids->items[i] = id_of(w, &w->levels.items[w->depth - i]);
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
