/* Sorts a finished tally into the rows that the public accessors hand out. */
#include "base/quantity.h"
#include "profile/profile.h"
#include "request/classify.h"

/* Adds the books that follow from the threads' names. */
static void derive_from_threads(struct jfrf_profile *p)
{
    struct jfrf_context *context = &p->context;
    struct jfrf_symbols *symbols = &p->symbols;
    struct jfrf_buffer text = {.context = context};
    for (size_t i = 0, count = p->samples.entries.count; i < count; i++) {
        struct jfrf_count e = p->samples.entries.items[i];
        if (e.key.book != JFRF_THREADS)
            continue;
        const char *thread = jfrf_name_at(symbols, e.key.symbol);
        const char *work =
            jfrf_work_name(jfrf_work_of_thread(thread, (enum jfrf_work)e.key.number));
        jfrf_put_pool_name(jfrf_buffer_reset(&text), thread);
        uint32_t pool = jfrf_add_name(symbols, jfrf_buffer_span(&text));
        jfrf_sample_counts_add(context, &p->samples, JFRF_POOLS, pool, 0, e.key.type, e.amount);
        jfrf_sample_counts_add(context, &p->samples, JFRF_WORK,
                               jfrf_add_name(symbols, jfrf_span_of(work)), 0, e.key.type, e.amount);
        if (p->request.by == JFRF_BY_THREAD || p->request.by == JFRF_BY_POOL)
            jfrf_sample_counts_add(context, &p->samples, JFRF_NAMED_ROWS,
                                   p->request.by == JFRF_BY_POOL ? pool : e.key.symbol, 0,
                                   e.key.type, e.amount);
    }
    jfrf_buffer_release(&text);
}

/* Of a jfrf_type_amount or a jfrf_type_share, which both open with their type. */
static int by_type(const void *a, const void *b)
{
    return jfrf_frame_type_order(*(const jfrf_frame_type *const *)a,
                                 *(const jfrf_frame_type *const *)b);
}

/* The entries of a book that differ only in their type. */
struct group {
    struct group_key {
        int64_t symbol, number;
    } key;
    jfrf_amount self, total;
    jfrf_type_amount *types;
    size_t type_count;
};

typedef JFRF_TABLE(struct group) groups;

struct share {
    const struct jfrf_count *entry;
    size_t group;
};

static struct group *group_of(struct jfrf_profile *p, groups *all, const struct jfrf_count *entry)
{
    struct group_key key = {(uint32_t)entry->key.symbol, entry->key.number};
    uint32_t id = JFRF_FIND_OR_ADD(&p->context, *all, &key);
    return id == JFRF_NONE ? NULL : &all->items[id];
}

/* Where there is no book of totals, `total_book` is the same as `self_book`. */
static groups group_entries(struct jfrf_profile *p, enum jfrf_count_table self_book,
                            enum jfrf_count_table total_book)
{
    groups all = {0};
    JFRF_ARRAY(struct share) shares = {0};
    if (self_book != total_book)
        JFRF_TABLE_EXPECT(&p->context, all, p->symbols.methods.count);
    JFRF_EACH(entry, p->samples.entries) {
        struct group *group = entry->key.book == self_book || entry->key.book == total_book
                                  ? group_of(p, &all, entry)
                                  : NULL;
        if (group && entry->key.book == total_book)
            jfrf_amount_add(&group->total, entry->amount);
        if (group && entry->key.book == self_book) {
            jfrf_amount_add(&group->self, entry->amount);
            group->type_count++;
            (void)JFRF_PUSH(&p->context, shares,
                            (struct share){entry, (size_t)(group - all.items)});
        }
    }
    jfrf_type_amount *next =
        jfrf_arena_take(&p->context, &p->view.arena, shares.count * sizeof *next);
    if (jfrf_stopped(&p->context))
        all.count = shares.count = 0;
    JFRF_EACH(group, all) {
        group->types = next;
        next += group->type_count;
        group->type_count = 0;
    }
    JFRF_EACH(share, shares) {
        struct group *group = &all.items[share->group];
        group->types[group->type_count++] = (jfrf_type_amount){
            jfrf_type_table_at(&p->symbols.types, share->entry->key.type), share->entry->amount};
    }
    JFRF_RELEASE(&p->context, shares);
    JFRF_EACH(group, all)
        if (group->type_count > 1)
            qsort(group->types, group->type_count, sizeof *group->types, by_type);
    return all;
}

static int by_amount(jfrf_amount a, jfrf_amount b)
{
    return a.weight != b.weight ? JFRF_ORDER(b.weight, a.weight) : JFRF_ORDER(b.count, a.count);
}

int jfrf_row_order(const jfrf_row *a, const jfrf_row *b)
{
    int order = a->class_name == b->class_name ? 0 : strcmp(a->class_name, b->class_name);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->descriptor, b->descriptor);
    return order ? order : JFRF_ORDER(a->line, b->line);
}

static int hottest_first(const void *a, const void *b)
{
    const jfrf_row *x = a, *y = b;
    int order = by_amount(x->self, y->self);
    order = order ? order : by_amount(x->total, y->total);
    return order ? order : jfrf_row_order(x, y);
}

static void build_table(struct jfrf_profile *p, jfrf_table table, enum jfrf_count_table self_book,
                        enum jfrf_count_table total_book)
{
    const struct jfrf_symbols *symbols = &p->symbols;
    groups all = group_entries(p, self_book, total_book);
    (void)JFRF_RESERVE(&p->context, p->view.tables[table], all.count);
    JFRF_EACH(group, all) {
        struct jfrf_method_key names = {.name = (uint32_t)group->key.symbol};
        if (jfrf_count_layouts[self_book].symbol == JFRF_METHOD_COLUMN)
            names = *jfrf_method_at(symbols, (uint32_t)group->key.symbol);
        (void)JFRF_PUSH(
            &p->context, p->view.tables[table],
            (jfrf_row){jfrf_name_at(symbols, names.class_name), jfrf_name_at(symbols, names.name),
                       jfrf_name_at(symbols, names.descriptor), (int32_t)group->key.number,
                       group->self, group->total, group->types, group->type_count});
    }
    JFRF_TABLE_RELEASE(&p->context, all);
    JFRF_SORT(p->view.tables[table], hottest_first);
}

static int by_start(const void *a, const void *b)
{
    return JFRF_ORDER(((const jfrf_bucket *)a)->start_ms, ((const jfrf_bucket *)b)->start_ms);
}

static void build_timeline(struct jfrf_profile *p)
{
    groups all = group_entries(p, JFRF_TIMELINE, JFRF_TIMELINE);
    JFRF_EACH(group, all)
        (void)JFRF_PUSH(&p->context, p->view.timeline,
                        (jfrf_bucket){jfrf_bucket_start_ms(&p->samples, group->key.number,
                                                           p->request.interval_ns),
                                      group->self, group->types, group->type_count});
    JFRF_TABLE_RELEASE(&p->context, all);
    JFRF_SORT(p->view.timeline, by_start);
}

static void build_frame_types(struct jfrf_profile *p)
{
    struct jfrf_tables *view = &p->view;
    size_t count = jfrf_type_table_count(&p->symbols.types);
    if (!JFRF_EXTEND(&p->context, view->frame_types, count))
        return;
    jfrf_type_share *shares = view->frame_types.items;
    JFRF_EACH(entry, p->samples.entries) {
        if (entry->key.book == JFRF_METHOD_SELF)
            jfrf_amount_add(&shares[entry->key.type].self, entry->amount);
        else if (entry->key.book == JFRF_TYPE_FRAMES)
            shares[entry->key.type].frames = entry->amount;
    }
    view->frame_types.count = 0;
    for (size_t i = 0; i < count; i++) {
        shares[i].type = jfrf_type_table_at(&p->symbols.types, i);
        if (i < JFRF_FRAME_KINDS || shares[i].frames.count) /* not those of a sampler passed over */
            shares[view->frame_types.count++] = shares[i];
    }
    JFRF_SORT(view->frame_types, by_type);
}

static int used_first(const void *a, const void *b)
{
    const jfrf_sampler *x = a, *y = b;
    int order = JFRF_ORDER(y->is_used, x->is_used);
    order = order ? order : JFRF_ORDER(x->profile, y->profile);
    order = order ? order : strcmp(x->event, y->event);
    order = order ? order : JFRF_ORDER(y->is_profiler, x->is_profiler);
    return order ? order : JFRF_ORDER(x->period_ns, y->period_ns);
}

static int by_event_type(const void *a, const void *b)
{
    return strcmp(((const jfrf_event_count *)a)->type, ((const jfrf_event_count *)b)->type);
}

static void build_event_lists(struct jfrf_profile *p)
{
    JFRF_EACH(entry, p->fact_books.entries) {
        if (entry->key.book == JFRF_EVENTS) {
            (void)JFRF_PUSH(&p->context, p->view.events,
                            (jfrf_event_count){jfrf_name_at(&p->symbols, entry->key.symbol),
                                               entry->amount.count, entry->amount.weight});
        } else if (entry->key.book == JFRF_SAMPLERS) {
            unsigned bits = entry->key.type;
            jfrf_profile_kind kind = (jfrf_profile_kind)(bits & JFRF_SAMPLER_KIND);
            bool is_used =
                bits & JFRF_SAMPLER_USED && (p->request.event || kind == p->measure->kind);
            (void)JFRF_PUSH(&p->context, p->view.samplers,
                            (jfrf_sampler){jfrf_name_at(&p->symbols, entry->key.symbol), kind,
                                           bits & JFRF_BY_PROFILER, is_used, entry->key.number,
                                           entry->amount.count});
        }
    }
    JFRF_SORT(p->view.events, by_event_type);
    JFRF_SORT(p->view.samplers, used_first);
}

static jfrf_amount total(const struct jfrf_profile *p, enum jfrf_total which)
{
    return jfrf_sample_counts_get(&p->context, &p->samples, JFRF_TOTALS, 0, which, 0);
}

static const char *all_filters(struct jfrf_profile *p)
{
    struct jfrf_buffer *text = jfrf_buffer_reset(&p->symbols.scratch);
    jfrf_putf(text, "%s%s%s", jfrf_name_at(&p->symbols, p->saved_filters),
              p->saved_filters && *p->request.filters ? " " : "", p->request.filters);
    return jfrf_arena_copy(&p->context, &p->view.arena, text->items, text->count);
}

static void build_summary(struct jfrf_profile *p)
{
    const struct jfrf_sampler_type *measure =
        p->measure ? p->measure : jfrf_first_source(&p->request);
    p->view.recording = jfrf_inputs_describe(p->inputs.items, p->inputs.count);
    jfrf_summary *summary = &p->view.summary;
    *summary = (jfrf_summary){
        .profile = measure->kind,
        .unit = measure->unit,
        .by = p->request.by,
        .recording = &p->view.recording,
        .input_count = p->inputs.count,
        .samples = total(p, JFRF_ALL),
        .without_stack = total(p, JFRF_WITHOUT_STACK),
        .truncated = total(p, JFRF_TRUNCATED_STACKS),
        .unfiltered = total(p, JFRF_UNFILTERED),
        .sees_jvm_threads = p->measure && measure->kind <= JFRF_PROFILE_WALL,
        .filters = all_filters(p),
        .bucket_ms = jfrf_bucket_start_ms(&p->samples, 1, p->request.interval_ns),
    };
    JFRF_EACH(input, p->inputs)
        summary->sees_jvm_threads &= input->is_profiler || !input->is_in_profile;
    JFRF_EACH(row, p->view.tables[JFRF_TABLE_RUNNING_METHODS])
        jfrf_amount_add(&summary->running, row->self);
}

void jfrf_tables_build(struct jfrf_profile *p)
{
    derive_from_threads(p);
    build_table(p, JFRF_TABLE_METHODS, JFRF_METHOD_SELF, JFRF_METHOD_TOTAL);
    if (p->request.by >= JFRF_BY_THREAD)
        build_table(p, JFRF_TABLE_ROWS, JFRF_NAMED_ROWS, JFRF_NAMED_ROWS);
    else if (p->request.by != JFRF_BY_METHOD)
        build_table(p, JFRF_TABLE_ROWS, JFRF_ROW_SELF, JFRF_ROW_TOTAL);
    if (p->measure && p->measure->kind == JFRF_PROFILE_WALL)
        build_table(p, JFRF_TABLE_RUNNING_METHODS, JFRF_RUNNING, JFRF_RUNNING);
    build_table(p, JFRF_TABLE_APPLICATION_LINES, JFRF_APP_LINES, JFRF_APP_LINES);
    build_table(p, JFRF_TABLE_WORK, JFRF_WORK, JFRF_WORK);
    build_table(p, JFRF_TABLE_POOLS, JFRF_POOLS, JFRF_POOLS);
    build_table(p, JFRF_TABLE_STATES, JFRF_STATES, JFRF_STATES);
    build_table(p, JFRF_TABLE_CLASSES, JFRF_CLASSES, JFRF_CLASSES);
    build_timeline(p);
    build_frame_types(p);
    build_event_lists(p);
    build_summary(p);
}

void jfrf_tables_release(struct jfrf_context *context, struct jfrf_tables *view)
{
    for (size_t i = 0; i < JFRF_TABLES; i++)
        JFRF_RELEASE(context, view->tables[i]);
    JFRF_RELEASE(context, view->frame_types);
    JFRF_RELEASE(context, view->timeline);
    JFRF_RELEASE(context, view->samplers);
    JFRF_RELEASE(context, view->events);
    jfrf_arena_release(context, &view->arena);
}
